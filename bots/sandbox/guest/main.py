"""Confines the process, loads the bot, and answers the host until it hangs up.

Questions arrive pickled, since the host is trusted. Each reply is a line of JSON: `["ok", value]` or
`["error", text]`. The first reply, which tells whether the sandbox holds, is sent before any of the bot has run.
"""

import importlib.util
import json
import os
import pickle
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any

from .blame import Misshapen, describe
from .confine import confine
from .loading import bot_class

_SPARE_MEMORY = 8 << 20  # held back, to have some left with which to say that the bot ran out


class Packages:
    """Finds the permitted packages, without opening up the folder in which they lie among others."""

    def __init__(self, folders: dict[str, str]) -> None:
        self._folders = folders

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self._folders:
            return None
        return importlib.util.spec_from_file_location(name, Path(self._folders[name], "__init__.py"))


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays
        return value.tolist()
    raise TypeError(f"a {type(value).__name__} is not a number, text, list or dict")


_encode = json.JSONEncoder(default=_plain).encode


def _load() -> Any:
    if not callable(factory := bot_class(Path.cwd())):
        raise Misshapen("bot.py has no class named Bot.")
    return factory


def _serve(receive: Callable[[], Any], send: Callable[[str], None]) -> None:
    bot = _load()(receive())
    if not callable(getattr(bot, "act", None)):
        raise Misshapen("the class Bot has no method named act.")
    send(_encode(["ok", bool(getattr(bot, "pixels", False))]))
    while True:
        action = bot.act(receive())
        try:
            reply = _encode(["ok", action])
        except (TypeError, ValueError, RecursionError) as error:
            raise Misshapen(f"act returned something that is not an action: {error}.") from error
        send(reply)


def main() -> None:
    # The pipes move aside, so that `input` and `print` cannot disturb them.
    questions, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    log = sys.stdout = sys.stderr  # line-buffered, so that the log of a bot that hangs is complete

    def receive() -> Any:
        try:
            return pickle.load(questions)
        except EOFError:
            os._exit(0)

    def send(reply: str) -> None:
        if not log.closed:
            log.flush()
        replies.write(f"{reply}\n".encode())
        replies.flush()

    settings = receive()
    packages, memory, folder = settings["packages"], settings["memory"], str(Path.cwd())
    sys.path.pop()  # where this package was found
    for name in [name for name in sys.modules if name.partition(".")[0] == __package__]:
        del sys.modules[name]
    try:
        if memory is not None:
            confine(list(packages.values()), memory, settings["parent"])
    except Exception as error:
        send(_encode(["error", str(error)]))
        os._exit(1)
    send(_encode(["ok", None]))
    sys.path.insert(0, folder)
    sys.argv = ["bot.py"]
    sys.meta_path.insert(0, Packages(packages))
    spare = bytes(_SPARE_MEMORY)
    try:
        _serve(receive, send)
    except BaseException as error:
        del spare
        send(_encode(["error", describe(error, folder, list(packages), memory)]))
    os._exit(1)
