"""The embedded broker: kombu's folder of messages, made safe for a reader and a writer at once.

Each queue has a folder, which is listed only when its last listing is used up. So taking a message costs the same
however many wait, in that queue or in another.
"""

import json
import os
import time
import uuid
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps


class Channel(filesystem.Channel):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._listed: dict[str, list[str]] = defaultdict(list)  # by queue, with the oldest last
        Path(self.data_folder_in).mkdir(exist_ok=True)
        for left in Path(self.data_folder_in).glob("*.msg"):  # by release 0.1.0. Their rows are sent again
            left.unlink(missing_ok=True)

    def _folder(self, queue: str) -> Path:
        return Path(self.data_folder_in, queue)

    def _waiting(self, queue: str) -> list[str]:
        with suppress(FileNotFoundError):
            return [name for name in os.listdir(self._folder(queue)) if name.endswith(".msg")]  # noqa: PTH208
        return []

    def _put(self, queue: str, payload: Any, **kwargs: Any) -> None:  # type: ignore[override]
        # kombu writes in place, and its worker dies on a message that it reads half written.
        self._folder(queue).mkdir(exist_ok=True)
        draft = self._folder(queue) / f"{time.time_ns()}_{uuid.uuid4()}.draft"
        draft.write_text(dumps(payload))
        draft.rename(draft.with_suffix(".msg"))

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        if not (listed := self._listed[queue]):
            listed += sorted(self._waiting(queue), reverse=True)
        while listed:
            message = self._folder(queue) / listed.pop()
            # Whoever removes the file owns it. One left empty by a power cut is dropped: its row is sent again.
            with suppress(FileNotFoundError, ValueError):
                content = message.read_bytes()
                message.unlink()
                return json.loads(content)
        raise Empty

    def _purge(self, queue: str) -> int:
        for name in (waiting := self._waiting(queue)):
            (self._folder(queue) / name).unlink(missing_ok=True)
        return len(waiting)

    def _size(self, queue: str) -> int:
        return len(self._waiting(queue))


class Transport(filesystem.Transport):
    Channel = Channel
