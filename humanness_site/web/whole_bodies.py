"""Waits for a form in the event loop. Pages have few threads, and a phone on a poor network would hold one."""

from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BYTES = 64 * 1024  # an upload is passed on as it comes


def with_whole_bodies(app: ASGIApp) -> ASGIApp:
    async def waiting(scope: Scope, receive: Receive, send: Send) -> None:
        length = next((value for name, value in scope["headers"] if name == b"content-length"), b"")
        if not length.isdigit() or len(length) > 9 or not 0 < int(length) <= MAX_BYTES:
            return await app(scope, receive, send)
        body = bytearray()
        while (message := await receive())["type"] == "http.request":
            body += message.get("body", b"")
            if not message.get("more_body"):
                break
        else:
            return None  # the visitor has gone, and half a form must not be taken for the whole
        whole: list[Message] = [{"type": "http.request", "body": bytes(body)}]

        async def again() -> Message:
            return whole.pop() if whole else await receive()

        return await app(scope, again, send)

    return waiting
