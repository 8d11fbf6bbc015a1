"""Sends a job's file from the event loop, so that a slow reader holds no page thread. Django says who may have it."""

import logging
from collections.abc import Awaitable, Callable

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message

from humanness_site.pages.downloads import STORED_FILE
from humanness_site.web.videos import stored_file

log = logging.getLogger(__name__)


def handing_over(pages: ASGIApp) -> Callable[[Request], Awaitable[Response]]:
    async def download(request: Request) -> Response:
        said: list[Message] = []

        async def nothing() -> Message:
            return {"type": "http.request"}

        async def note(message: Message) -> None:
            said.append(message)

        await pages(request.scope, nothing, note)
        headers = Headers(raw=said[0]["headers"]).mutablecopy()
        if not (name := headers.get(STORED_FILE)):
            return Response(b"".join(each.get("body", b"") for each in said), said[0]["status"], headers)
        del headers[STORED_FILE], headers["Content-Length"]
        try:
            return await stored_file(request, name, dict(headers), headers["Content-Type"])
        except FileNotFoundError:
            return PlainTextResponse("This file is no longer kept. Ask for it again.", 404)
        except OSError as error:
            log.warning("Could not read a job's file: %s", error)
            return PlainTextResponse("The file cannot be read just now. Try again in a moment.", 503)

    return download
