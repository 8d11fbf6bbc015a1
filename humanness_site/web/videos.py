"""Serves clips by signed links, with byte ranges, and without a header that tells one clip's history from another's.

A bucket's own links would show when each file was written, so its videos pass through here too.
"""

import asyncio
import logging
import re
import time
from collections.abc import AsyncIterator, Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Any, TypeVar

from django.core.files.storage import FileSystemStorage, storages
from django.db import connection
from django.db.models import Q
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, RedirectResponse, Response, StreamingResponse

from clips.files import read_link, video_url
from clips.models import Clip
from studies.visitors import find_participant

log = logging.getLogger(__name__)
Result = TypeVar("Result")

CACHE_SECONDS = 3600  # a cache asks again after this, so an erased video is gone from it within the hour
# When a clip was made would say whether it came from a live match.
_NO_DATE = "Sat, 01 Jan 2000 00:00:00 GMT"
_ONE_RANGE = re.compile(r"bytes=(?:([0-9]{1,15})-([0-9]{0,15})|-([0-9]{1,15}))")
_CHUNK = 256 * 1024
_UNCACHED = {"Cache-Control": "no-store"}
_threads = ThreadPoolExecutor(16, "videos")  # their own, so that a slow bucket holds nothing else up


async def _aside(function: Callable[..., Result], *arguments: Any) -> Result:
    return await asyncio.get_running_loop().run_in_executor(_threads, function, *arguments)


def _refuse(status: int, cause: str) -> Response:
    return PlainTextResponse(cause, status, _UNCACHED)


def _span(header: str, size: int) -> range | None:
    """The bytes that a Range header asks for. None for all of them, the answer to any but a single range."""
    if not (found := _ONE_RANGE.fullmatch(header)):
        return None
    first, last, tail = found.groups()
    if tail:
        return range(max(0, size - int(tail)), size)
    return range(int(first), min(int(last) + 1, size) if last else size)


async def _chunks(body: Any) -> AsyncIterator[bytes]:
    with closing(body):
        while chunk := await _aside(body.read, _CHUNK):
            yield chunk


async def _from_bucket(
    request: Request, bucket: Any, name: str, size: int, headers: dict[str, str], media_type: str
) -> Response:
    status, span = 200, range(size)
    if (asked := _span(request.headers.get("Range", ""), size)) is not None:
        if not asked:
            return Response(None, 416, {"Content-Range": f"bytes */{size}", **_UNCACHED})
        status, span = 206, asked
        headers["Content-Range"] = f"bytes {span[0]}-{span[-1]}/{size}"
    headers |= {"Accept-Ranges": "bytes", "Content-Length": str(len(span))}
    if request.method == "HEAD" or not span:
        return Response(None, status, headers, media_type)
    return StreamingResponse(_chunks(await _aside(bucket.stream, name, span)), status, headers, media_type)


async def stored_file(request: Request, name: str, headers: dict[str, str], media_type: str) -> Response:
    storage = storages["default"]
    on_disk = isinstance(storage, FileSystemStorage)
    size = storage.size(name) if on_disk else await _aside(storage.size, name)
    if "ETag" in headers and headers["ETag"] in request.headers.get("If-None-Match", ""):
        return Response(None, 304, headers)
    if on_disk:
        return FileResponse(storage.path(name), headers=headers, media_type=media_type)
    return await _from_bucket(request, storage, name, size, headers, media_type)


async def _send(request: Request, name: str, seconds_left: int) -> Response:
    headers = {
        "ETag": f'"{Path(name).stem}"',
        "Last-Modified": _NO_DATE,
        "Cache-Control": f"public, no-transform, max-age={min(CACHE_SECONDS, seconds_left)}",
        "X-Content-Type-Options": "nosniff",
    }
    return await stored_file(request, name, headers, "video/mp4")


async def video(request: Request) -> Response:
    if not (link := read_link(request.path_params["name"])):
        return _refuse(404, "There is no such video.")
    name, until = link
    if (seconds_left := until - int(time.time())) <= 0:
        # Browsers send a participant's cookie only to their study's own addresses.
        if slug := await _aside(_study_showing, name):
            return RedirectResponse(f"/s/{slug}/videos/{request.path_params['name']}", headers=_UNCACHED)
        return _refuse(410, "This link has expired. Load the page again.")
    try:
        return await _send(request, name, seconds_left)
    except FileNotFoundError:
        return _refuse(404, "There is no such video.")
    except OSError as error:
        log.warning("Could not read a video: %s", error)
        return _refuse(503, "The video cannot be read just now. Try again in a moment.")


async def renewed_video(request: Request) -> Response:
    """A new link for an old one, for the judge who left a tab open with this video on their ballot."""
    if link := read_link(request.path_params["name"]):
        is_judging = await _aside(_is_judging, request.path_params["slug"], request.cookies, link[0])
        if is_judging:
            return RedirectResponse(video_url(link[0]), headers=_UNCACHED)
    return _refuse(410, "This link has expired. Load the page again.")


def _study_showing(name: str) -> str | None:
    with closing(connection):
        return Clip.objects.filter(video=name).values_list("study__slug", flat=True).first()


def _is_judging(slug: str, cookies: Mapping[str, str], name: str) -> bool:
    with closing(connection):
        judge = find_participant(slug, cookies)
        return bool(
            judge and judge.ballots.filter(Q(clip__video=name) | Q(second__video=name), cast_at=None).exists()
        )
