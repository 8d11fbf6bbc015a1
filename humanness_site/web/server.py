"""Runs the site, and a worker of its own, until it is told to stop."""

import errno
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import uvicorn
from django.conf import settings

from humanness_site.backends.storage import keep_tidy
from humanness_site.environment import SiteError

_INCLUDING_LOOPBACK = ("127.0.0.1", "localhost", "::1", "0.0.0.0", "::", "")


def listen(host: str, port: int) -> socket.socket:
    if host not in _INCLUDING_LOOPBACK and not settings.SITE_URL:  # every request would be refused
        raise SiteError(f"to listen on {host}, set HUMANNESS_URL to the address that visitors will use.")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise SiteError(f"port {port} is in use. Choose another with --port.") from error
        raise SiteError(f"cannot listen on {host}, port {port}: {error.strerror}.") from error
    # Connections inherit this. asyncio sets it only on listeners that it made itself.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address(listener: socket.socket) -> str:
    host = "[::1]" if listener.family == socket.AF_INET6 else "127.0.0.1"
    return str(settings.SITE_URL or f"http://{host}:{listener.getsockname()[1]}")


class EmbeddedWorker:
    """A worker process that is started again if it dies, and ends with this process."""

    def __init__(self) -> None:
        self._start()

    def _start(self) -> None:
        self._started = time.monotonic()
        # In a session of its own, so that Ctrl-C reaches us alone, and we stop it in good order.
        self._process = subprocess.Popen(
            [sys.executable, "-I", "-m", "humanness", "worker", "--embedded"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            start_new_session=True,
        )

    def keep_alive(self) -> None:
        if self._process.poll() is not None and time.monotonic() - self._started > 5:
            self.stop()
            self._start()

    def stop(self) -> None:
        assert self._process.stdin
        self._process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(8)
        self._process.kill()
        self._process.wait()


def serve(
    listener: socket.socket, worker: EmbeddedWorker | None, watch: Callable[[], None] = lambda: None
) -> None:
    """Serve until SIGINT, SIGTERM or SIGHUP, calling `watch` twice a second. Then stop the worker."""
    config = uvicorn.Config(
        "humanness_site.web.asgi:application",
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=3,
        ws="websockets-sansio",
        ws_max_size=4096,
        ws_per_message_deflate=False,
    )
    config.load()
    server = uvicorn.Server(config)
    stop = threading.Event()
    hang_up = [] if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN else [signal.SIGHUP]  # as under nohup
    for number in (signal.SIGINT, signal.SIGTERM, *hang_up):
        signal.signal(number, lambda *_: stop.set())
    web = threading.Thread(target=server.run, args=([listener],))
    keep_tidy()
    web.start()
    try:
        while web.is_alive() and not stop.wait(0.5):
            if worker:
                worker.keep_alive()
            watch()
    finally:
        server.should_exit = True
        if worker:
            worker.stop()
        web.join()
