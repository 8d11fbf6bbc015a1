"""A network between a browser and our own test site, which can die without closing anything."""

import socket
import threading
from contextlib import suppress
from urllib.parse import urlsplit


class Network:
    """Requests for pages go on once it is back. A play socket that it has cut never carries anything again."""

    def __init__(self, site):
        self._site = ("127.0.0.1", urlsplit(site.url).port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._ends, self._up = [self._listener], threading.Event()
        self._up.set()
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def die(self):
        self._up.clear()

    def come_back(self):
        self._up.set()

    def close(self):
        self.come_back()
        for end in self._ends:
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
            end.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                near, far, state = self._listener.accept()[0], socket.create_connection(self._site), set()
                self._ends += [near, far]
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=self._carry, args=(*ends, state), daemon=True).start()

    def _carry(self, source, sink, state):
        with suppress(OSError):
            while True:
                data = source.recv(65536)
                if b"/play/socket?" in data:
                    state.add("play")
                if "play" in state and not self._up.is_set():
                    state.add("cut")
                if "cut" in state:
                    return None
                self._up.wait()
                if not data:
                    return sink.shutdown(socket.SHUT_WR)
                sink.sendall(data)
