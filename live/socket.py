"""The play page's socket."""

import asyncio
import re
import time

from django.conf import settings
from django.http.request import split_domain_port, validate_host
from starlette.websockets import WebSocket

from live.connection import POLICY_VIOLATION, Connection
from live.database import query
from live.messages import WISHES, Reader
from live.registry import Registry
from live.relay import TICKET, ticket_holder
from studies.models import Participant
from studies.visitors import find_participant


def _from_our_page(socket: WebSocket) -> bool:
    """Browsers send cookies with a socket that any site opens, so the cookie alone proves nothing."""
    origin, host = socket.headers.get("origin", ""), socket.headers.get("host", "")
    if settings.SITE_URL and origin == settings.SITE_URL:
        return True
    ours = validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
    return ours and origin in (f"http://{host}", f"https://{host}")


async def _listen(socket: WebSocket, connection: Connection, registry: Registry, trial_id: int) -> None:
    reader = Reader()
    while (event := await socket.receive())["type"] == "websocket.receive":
        try:
            message = reader.read(event.get("text"))
        except ValueError:
            connection.close(POLICY_VIOLATION)
            break
        connection.heard_at = time.monotonic()
        if message["type"] != "here":
            registry.hear(trial_id, connection, message)
    registry.leave(trial_id, connection)
    connection.close()


async def _caller(socket: WebSocket) -> tuple[Participant | None, int | None]:
    """Who is calling, and the number of the trial that their page shows."""
    if TICKET in socket.headers:
        participant, number = ticket_holder(socket.headers[TICKET]) or (0, None)
        return await query(Participant.objects.filter(pk=participant).first), number
    if not _from_our_page(socket):
        return None, None
    shown = socket.query_params.get("trial", "")
    number = int(shown) if re.fullmatch(r"[0-9]{1,4}", shown) else None
    return await query(find_participant, socket.path_params["slug"], socket.cookies), number


async def play_socket(socket: WebSocket) -> None:
    codec = socket.query_params.get("codec", "")
    wish = WISHES.get(socket.query_params.get("wish", "join"))
    participant, number = await _caller(socket)
    if participant is None or wish is None or codec not in ("h264", "jpeg"):
        await socket.close(POLICY_VIOLATION)
        return
    await socket.accept()
    registry: Registry = socket.state.registry
    connection = Connection(socket, codec, wish, is_relayed=TICKET in socket.headers)
    if (trial_id := await registry.enter(participant, number, connection)) is None:
        await connection.write()
        return
    listening = asyncio.create_task(_listen(socket, connection, registry, trial_id))
    try:
        await connection.write()
    finally:
        listening.cancel()
        registry.leave(trial_id, connection)
