"""Waits for each request's whole body in the event loop, since a stalled sender would hold one of few threads."""

import asyncio
from contextlib import suppress
from http import HTTPStatus
from tempfile import SpooledTemporaryFile
from typing import Any

from starlette.datastructures import UploadFile
from starlette.responses import JSONResponse, PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from humanness_site.api.errors import error_body
from humanness_site.web.middleware import ANONYMOUS_BYTES, ASKING

STALL_SECONDS = 60  # without a byte. A phone that changes network is back sooner
_IN_MEMORY, _CHUNK = 64 * 1024, 2**20


class _Gone(Exception):
    """The visitor has left, and half a form must not be taken for the whole."""


def with_whole_bodies(pages: ASGIApp, uploads: ASGIApp) -> ASGIApp:
    """`uploads` is the same site on threads of its own, since a large body takes long to unpack."""

    async def waiting(scope: Scope, receive: Receive, send: Send) -> None:
        length = next((value for name, value in scope["headers"] if name == b"content-length"), b"")
        if not length.isdigit() or not int(length):  # Django reads no body whose length it is not told
            return await pages(scope, receive, send)
        is_large = int(length) > ANONYMOUS_BYTES
        if is_large and not await _is_allowed(pages, scope, send):
            return None
        file: Any = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115 (closed below)
        body = UploadFile(file)
        try:
            try:
                await _gather(receive, body)
            except _Gone:
                return None
            except TimeoutError:
                cause = (
                    f"Nothing arrived for {STALL_SECONDS} seconds, so the request was ended. Send it again."
                )
                return await _refuse(scope, receive, send, HTTPStatus.REQUEST_TIMEOUT, cause)
            except OSError as error:
                cause = f"The site cannot store the upload just now ({error.strerror}). Try again later."
                return await _refuse(scope, receive, send, HTTPStatus.INSUFFICIENT_STORAGE, cause)

            async def stored() -> Message:
                chunk = await body.read(_CHUNK)
                return {"type": "http.request", "body": chunk, "more_body": len(chunk) == _CHUNK}

            return await (uploads if is_large else pages)(scope, stored, send)
        finally:
            with suppress(OSError):  # closing writes what a full disk has refused
                await body.close()

    return waiting


async def _gather(receive: Receive, body: UploadFile) -> None:
    more = True
    while more:
        async with asyncio.timeout(STALL_SECONDS):
            message = await receive()
        if message["type"] != "http.request":
            raise _Gone
        await body.write(message.get("body", b""))
        more = message.get("more_body", False)
    await body.seek(0)


async def _is_allowed(pages: ASGIApp, scope: Scope, send: Send) -> bool:
    """Asks the site, by the headers alone, whether this sender may send so much. A refusal goes on to them."""
    allowed = False

    async def nothing() -> Message:
        return {"type": "http.request"}

    async def answer(message: Message) -> None:
        nonlocal allowed
        allowed = allowed or message.get("status") == HTTPStatus.CONTINUE
        if not allowed:
            await send(message)

    await pages({**scope, ASKING: True}, nothing, answer)
    return allowed


async def _refuse(scope: Scope, receive: Receive, send: Send, status: int, cause: str) -> None:
    headers = {"Connection": "close"}
    if scope["path"].startswith("/api/"):
        return await JSONResponse(error_body(status, cause), status, headers)(scope, receive, send)
    return await PlainTextResponse(cause, status, headers)(scope, receive, send)
