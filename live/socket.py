"""The play page's socket."""

import asyncio
import re
import time

from django.conf import settings
from django.http.request import split_domain_port, validate_host
from starlette.websockets import WebSocket

from live.connection import POLICY_VIOLATION, Line
from live.database import query
from live.messages import WISHES, Reader
from live.registry import Hall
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


async def _listen(socket: WebSocket, line: Line, hall: Hall, trial_id: int) -> None:
    reader = Reader()
    while (event := await socket.receive())["type"] == "websocket.receive":
        try:
            message = reader.read(event.get("text"))
        except ValueError:
            line.close(POLICY_VIOLATION)
            break
        line.heard_at = time.monotonic()
        if message["type"] != "here":
            hall.hear(trial_id, line, message)
    hall.leave(trial_id, line)
    line.close()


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
    hall: Hall = socket.state.hall
    line = Line(socket, codec, wish, is_relayed=TICKET in socket.headers)
    if (trial_id := await hall.enter(participant, number, line)) is None:
        await line.write()
        return
    listening = asyncio.create_task(_listen(socket, line, hall, trial_id))
    try:
        await line.write()
    finally:
        listening.cancel()
        hall.leave(trial_id, line)
