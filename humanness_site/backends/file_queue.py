"""The embedded broker: kombu's folder of messages, made safe for a reader and a writer at once."""

import json
import time
import uuid
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps


class Channel(filesystem.Channel):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        Path(self.data_folder_in).mkdir(exist_ok=True)

    def _put(self, queue: str, payload: Any, **kwargs: Any) -> None:  # type: ignore[override]
        # kombu writes in place, and its worker dies on a message that it reads half written.
        path = Path(self.data_folder_out, f"{time.time_ns()}_{uuid.uuid4()}.{queue}.msg")
        draft = path.with_suffix(".draft")
        draft.write_text(dumps(payload))
        draft.rename(path)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for message in sorted(Path(self.data_folder_in).glob(f"*.{queue}.msg")):
            # Whoever removes the file owns it. One left empty by a power cut is dropped: its row is sent again.
            with suppress(FileNotFoundError, ValueError):
                content = message.read_bytes()
                message.unlink()
                return json.loads(content)
        raise Empty


class Transport(filesystem.Transport):
    Channel = Channel
