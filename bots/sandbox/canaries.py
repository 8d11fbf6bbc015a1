"""Proves that the sandbox holds on this machine, by letting a bot of our own try to get out."""

import math
import os
import secrets
import select
import shutil
import socket
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, closing
from pathlib import Path

from bots.sandbox.faults import BotFault, SandboxError
from bots.sandbox.limits import Limits
from bots.sandbox.process import BotProcess

RETRY_AFTER = 60  # seconds; a failure may have been a passing lack of memory or disk

_lock = threading.Lock()
_reason, _valid_until = "", -math.inf


def _listen(stack: ExitStack, family: int, kind: int, address: str | tuple[str, int]) -> socket.socket:
    listener = stack.enter_context(socket.socket(family, kind))
    listener.bind(address)
    if kind == socket.SOCK_STREAM:
        listener.listen()
    return listener


def escapes(*, unconfined: bool = False) -> dict[str, bool]:
    """Each attempt, and whether it got through, by the bot's account or by the traces that it left."""
    with ExitStack() as stack:
        root = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="humanness-")))
        folder, file = root / "bot", root / "canary"
        folder.mkdir()
        file.write_text("canary")
        shutil.copyfile(Path(__file__).with_name("canary_bot.py"), folder / "bot.py")
        tcp = _listen(stack, socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0))
        udp = _listen(stack, socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0))
        unix = _listen(stack, socket.AF_UNIX, socket.SOCK_STREAM, f"\0humanness-{secrets.token_hex(8)}")
        bot = stack.enter_context(closing(BotProcess(folder, unconfined=unconfined)))
        bot.start({})
        addresses = {"tcp": tcp.getsockname(), "udp": udp.getsockname(), "unix": unix.getsockname()}
        bot.ask({"file": str(file), "pid": os.getpid(), "memory": Limits().memory, **addresses})
        claims: dict[str, bool] = bot.answer()
        traces = {
            "change a file": not file.read_text(),
            "write in its folder": (folder / "new").exists(),
            "use TCP": _was_reached(tcp),
            "use UDP": _was_reached(udp),
            "use a unix socket": _was_reached(unix),
        }
    return {name: claim or traces.get(name, False) for name, claim in claims.items()}


def _was_reached(listener: socket.socket) -> bool:
    poll = select.poll()
    poll.register(listener, select.POLLIN)
    return bool(poll.poll(0))


def _prove() -> str:
    if sys.platform != "linux":
        return "the sandbox needs Linux"
    try:
        through = [name for name, escaped in escapes().items() if escaped]
    except BotFault as fault:
        return f"the sandbox's test bot {fault.kind}: {fault.detail.splitlines()[0]}"
    except SandboxError as error:
        return str(error)
    except OSError as error:
        return f"the sandbox could not be tested: {error}"
    return f"the sandbox does not hold: a bot could {', '.join(through)}" if through else ""


def why_unavailable() -> str:
    """Empty where the sandbox works. That is proved once in a process; a failure is tried again later."""
    global _reason, _valid_until
    with _lock:
        if time.monotonic() >= _valid_until:
            _reason = _prove()
            _valid_until = time.monotonic() + RETRY_AFTER if _reason else math.inf
        return _reason
