"""Puts a bot's exception into words for its author."""

import errno
import re
import traceback
from pathlib import Path

from .loading import ROOT

_MAX_CHARACTERS = 4000
_OURS = (str(Path(__file__).parent), "<frozen importlib")


class Misshapen(Exception):
    """The bot does not follow the protocol. There is no traceback worth showing."""


def _folder_advice(error: ModuleNotFoundError, folder: str) -> str:
    """For an import of the build's own files through a name that only the author's machine gives their folder."""
    frames = [each for each in traceback.extract_tb(error.__traceback__) if each.filename.startswith(folder)]
    line = (frames[-1].line or "") if frames else ""
    if not (error.name and error.name.isidentifier() and error.name in line):
        return ""
    own = {path.name.removesuffix(".py") for path in Path(folder).iterdir()}
    named = [word for word in re.findall(r"\w+", line.partition(error.name)[2]) if word in own]
    if not named and not line.endswith("("):
        return ""
    module = named[0] if named else "MODULE"
    return (
        f" If {error.name} is the build's own folder, leave its name out, since a site does not keep it: "
        f"write `import {module}`, or `from .{module} import ...`."
    )


def _hint(error: BaseException, folder: str, packages: list[str], memory: int | None) -> str:
    if isinstance(error, ModuleNotFoundError):
        if error.name == "onnxruntime":
            return "It comes with Humanness's extra `onnx`, which is not installed here."
        known = f"Here a bot can import its own files, the standard library and {' and '.join(packages)}."
        return known + _folder_advice(error, folder)
    if isinstance(error, ImportError) and "attempted relative import" in str(error):
        return (
            "A relative import reaches only the build's own files. To use one between files at its top level, "
            "import those files with a dot too."
        )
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
    if hint := _hint(error, folder, packages, memory):
        headline = f"{headline}. {hint}"
    text = f"{headline}\n\n{''.join(report.format())[-_MAX_CHARACTERS:]}"
    return text.replace(f"{folder}/", "").replace(f"{ROOT}.", ".").replace(ROOT, ".").rstrip()
