"""The site as one ASGI app. Pages go to Django through WSGI, which costs a third of its ASGI handler."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from a2wsgi import WSGIMiddleware
from django.core.wsgi import get_wsgi_application
from starlette.applications import Starlette
from starlette.responses import Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "humanness.settings")
_django: Any = get_wsgi_application()

# These use the models, which need Django to be set up.
from humanness_site.upkeep.metrics import watched  # noqa: E402
from humanness_site.web.downloads import handing_over  # noqa: E402
from humanness_site.web.videos import renewed_video, video  # noqa: E402
from humanness_site.web.whole_bodies import with_whole_bodies  # noqa: E402
from live.registry import Registry  # noqa: E402
from live.socket import play_socket  # noqa: E402


class _Static(StaticFiles):
    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        response.headers["Cache-Control"] = "no-cache"  # ask each time, so that an upgrade shows at once
        return response


@asynccontextmanager
async def _lifespan(app: Starlette) -> AsyncIterator[dict[str, Any]]:
    registry = Registry()
    running = asyncio.create_task(registry.run())
    yield {"registry": registry}
    running.cancel()
    await asyncio.wait([running])


_pages: Any = WSGIMiddleware(_django, workers=4)
_uploads: Any = WSGIMiddleware(_django, workers=2)
_routed = Starlette(
    routes=[
        Route("/videos/{name}", video),
        Route("/s/{slug}/videos/{name}", renewed_video),
        Route("/console/jobs/{code}/file", handing_over(_pages)),
        WebSocketRoute("/s/{slug}/play/socket", play_socket),
        Mount(
            "/static", _Static(packages=[(app, "static") for app in ("humanness_site", "judging", "live")])
        ),
        Mount("", with_whole_bodies(_pages, _uploads)),
    ],
    lifespan=_lifespan,
)
application = watched(_routed)
