"""Puts a bot's exception into words for its author."""

import errno
import traceback
from pathlib import Path

_MAX_CHARACTERS = 4000
_OURS = (str(Path(__file__).parent), "<frozen importlib")


class Misshapen(Exception):
    """The bot does not follow the protocol. There is no traceback worth showing."""


def _hint(error: BaseException, packages: list[str], memory: int | None) -> str:
    if isinstance(error, ModuleNotFoundError):
        if error.name == "onnxruntime":
            return "It comes with Humanness's extra `onnx`, which is not installed here."
        return f"Here a bot can import its own files, the standard library and {' and '.join(packages)}."
    if memory is None:
        return ""
    if isinstance(error, MemoryError) or (isinstance(error, OSError) and error.errno == errno.ENOMEM):
        return f"A bot has {memory >> 20} MB of memory."
    if isinstance(error, PermissionError):
        return "In the sandbox a bot can read its own folder. It cannot write, connect or start programs."
    return ""


def describe(error: BaseException, folder: str, packages: list[str], memory: int | None) -> str:
    """One line, then the traceback. `memory` is None outside the sandbox."""
    if isinstance(error, Misshapen):
        return str(error)[:_MAX_CHARACTERS]
    report = traceback.TracebackException.from_exception(error)
    link: traceback.TracebackException | None = report
    while link:
        link.stack[:] = [frame for frame in link.stack if not frame.filename.startswith(_OURS)]
        link = link.__cause__ or link.__context__
    headline = f"{type(error).__name__}: {error}".splitlines()[0][:300].removesuffix(": ")
    if hint := _hint(error, packages, memory):
        headline = f"{headline}. {hint}"
    return f"{headline}\n\n{''.join(report.format())[-_MAX_CHARACTERS:]}".replace(f"{folder}/", "").rstrip()
