"""What a bot prints, cut to a size and made safe to store and show."""

import re

HEAD, TAIL = 8_000, 24_000
_COLOURS_AND_RETURNS = re.compile(r"\x1b\[[0-9;]*m|\r(?=\n)")


def printable(text: str) -> str:
    """Without what a terminal would obey, or a database refuse."""
    text = _COLOURS_AND_RETURNS.sub("", text).replace("\r", "\n")
    return "".join(each if each.isprintable() or each in "\n\t" else "\ufffd" for each in text)


class Log:
    """Keeps the start and the end."""

    def __init__(self) -> None:
        self._kept = bytearray()
        self._dropped = 0
        self._fresh = b""

    def take(self) -> str:
        """The start of what has been added since the last call."""
        fresh, self._fresh = self._fresh, b""
        return printable(fresh[:HEAD].decode(errors="replace")) + "\n[more left out]" * (len(fresh) > HEAD)

    def add(self, output: bytes) -> None:
        self._fresh += output[: HEAD + 1 - len(self._fresh)]
        self._kept += output
        if (excess := len(self._kept) - HEAD - TAIL) > 0:
            del self._kept[HEAD : HEAD + excess]
            self._dropped += excess

    def text(self) -> str:
        gap = f"\n[{self._dropped:,} bytes left out]\n".encode() if self._dropped else b""
        return printable((self._kept[:HEAD] + gap + self._kept[HEAD:]).decode(errors="replace"))
