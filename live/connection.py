"""One browser's socket, with a queue that keeps a slow client from holding anyone else up."""

import asyncio
import time
from contextlib import suppress
from typing import Any

from starlette.websockets import WebSocket, WebSocketDisconnect

from live.messages import Wish

# The match sends no frames to a client that is behind. This catches one that confirms what it has not read.
MAX_QUEUED = 100
POLICY_VIOLATION = 1008
SILENCE = 3.0  # seconds. A page confirms each frame, and answers each message of the lobby


class Connection:
    def __init__(self, socket: WebSocket, codec: str, wish: Wish, is_relayed: bool = False) -> None:
        self.codec, self.wish, self.path = codec, wish, socket.scope["path"]
        self.is_relayed = is_relayed  # another web process holds the browser's own socket
        self._socket = socket
        self._queue: asyncio.Queue[bytes | dict[str, Any] | int] = asyncio.Queue()
        self._closing = False
        self.heard_at: float | None = None

    @property
    def is_silent(self) -> bool:
        """Whether it has spoken, and stopped. A network can die without closing a socket."""
        return self.heard_at is not None and time.monotonic() - self.heard_at > SILENCE

    @property
    def reached_at(self) -> str:
        """Our end of the connection: where the proxy in front finds this web process."""
        host, port = self._socket.scope["server"]
        return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"

    def send(self, message: bytes | dict[str, Any]) -> None:
        if self._queue.qsize() >= MAX_QUEUED:
            self.close(POLICY_VIOLATION)
        if not self._closing:
            self._queue.put_nowait(message)

    def close(self, code: int = 1000) -> None:
        """After whatever is still to be sent."""
        if not self._closing:
            self._closing = True
            self._queue.put_nowait(code)

    def end(self, message: dict[str, Any]) -> None:
        self.send(message)
        self.close()

    async def write(self) -> None:
        """Runs until the connection is closed, from either end."""
        with suppress(WebSocketDisconnect, RuntimeError):
            while not isinstance(message := await self._queue.get(), int):
                if isinstance(message, bytes):
                    await self._socket.send_bytes(message)
                else:
                    await self._socket.send_json(message)
            await self._socket.close(message)
