"""Serves clips, with byte ranges, and without a header that tells one clip's history from another's."""

import re
from pathlib import Path

from django.conf import settings
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response

_NAME = re.compile(r"[0-9a-z]+\.mp4")
# When a clip was made would say whether it came from a live match.
_NO_DATE = "Sat, 01 Jan 2000 00:00:00 GMT"


async def video(request: Request) -> Response:
    name = request.path_params["name"]
    path = Path(settings.MEDIA_ROOT, "videos", name)
    if len(name) > 64 or not _NAME.fullmatch(name) or not path.is_file():
        return PlainTextResponse("There is no such video.", 404)
    headers = {"ETag": f'"{path.stem}"', "Last-Modified": _NO_DATE, "Cache-Control": "private, max-age=3600"}
    return FileResponse(path, headers=headers, media_type="video/mp4")
