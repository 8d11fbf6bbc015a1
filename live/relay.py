"""Carries a player's socket on to the web process that runs their match."""

import asyncio
import json
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

from django.core import signing
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from live.connection import Connection
from live.models import Trial

log = logging.getLogger(__name__)
TICKET = "X-Humanness-Ticket"
TICKET_SECONDS = 60  # with room for clocks that differ
PATIENCE = 5.0
_signer = signing.TimestampSigner(salt="live.relay")


def ticket_holder(ticket: str) -> tuple[int, int] | None:
    """The participant and the number of the trial for which another of our web processes speaks."""
    try:
        participant, number = _signer.unsign_object(ticket, max_age=TICKET_SECONDS)
    except signing.BadSignature:
        return None
    return participant, number


class Relay:
    def __init__(self, trial: Trial, connection: Connection) -> None:
        self._trial, self._connection = trial, connection
        self._heard: asyncio.Queue[dict[str, Any] | None] = asyncio.Queue()

    def hear(self, message: dict[str, Any]) -> None:
        self._heard.put_nowait(message)

    def close(self) -> None:
        self._heard.put_nowait(None)

    async def _send(self, host: ClientConnection) -> None:
        with suppress(ConnectionClosed):
            while message := await self._heard.get():
                await host.send(json.dumps(message, separators=(",", ":")))
        await host.close()

    async def run(self, give_up: Callable[[Trial, Connection], Awaitable[None]]) -> None:
        """`give_up` is called if the host does not answer."""
        trial, connection = self._trial, self._connection
        query = urlencode(
            {"wish": "spare" if connection.wish == "spare" else "resume", "codec": connection.codec}
        )
        try:
            host = await connect(
                f"ws{trial.host.removeprefix('http')}{connection.path}?{query}",
                additional_headers={TICKET: _signer.sign_object([trial.participant_id, trial.number])},
                compression=None,
                open_timeout=PATIENCE,
                proxy=None,
            )
        except (OSError, WebSocketException) as error:
            log.warning(
                "The web process that runs a live match does not answer (%s). If it is up, check its "
                "HUMANNESS_PEER_URL and HUMANNESS_SECRET_KEY.",
                type(error).__name__,
            )
            await give_up(trial, connection)
            return
        sending = asyncio.create_task(self._send(host))
        try:
            with suppress(ConnectionClosed):
                async for message in host:
                    connection.send(message if isinstance(message, bytes) else json.loads(message))
        finally:
            sending.cancel()
            await host.close()
