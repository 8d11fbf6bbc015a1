"""The training environment's line to its child.

This runs in a researcher's process, where `bots` and `renderer` may be the researcher's own, so it imports neither.
"""

import json
import pickle
import weakref
from typing import Any

from humanness.process.supervisor import Child, MatchFailed

PATIENCE = 60  # seconds


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    raise ValueError(f"an action cannot hold a {type(value).__name__}.")


class Link:
    """The child and its engines end with `close`, with this object, or with this process, however it dies."""

    def __init__(self) -> None:
        self._child = Child("humanness.rl.session", {})
        self.close = weakref.finalize(self, self._child.close)

    @property
    def open(self) -> bool:
        return self.close.alive

    def call(self, name: str, **arguments: Any) -> Any:
        """ValueError for a request that is refused. After any other error the link is closed."""
        request = json.dumps(arguments, default=_plain).encode()
        try:
            self._child.send({"call": name}, request)
            header, body = self._child.receive(PATIENCE)
            if header["type"] == "error":
                raise MatchFailed(f"the game failed: {header['cause']}")
        except BaseException:  # an interrupt too, since the reply would be taken for that of the next call
            self.close()
            raise
        if header["type"] == "refused":
            raise ValueError(header["cause"])
        return pickle.loads(body)
