"""Imports `bot.py`, so that its own files are found both as under `python bot.py` and as a package's would be."""

import importlib
import importlib.util
import sys
from contextlib import suppress
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

ROOT = (
    "__build__"  # the package that relative imports start from: the name of the author's folder is not kept
)


def _root_package(folder: Path) -> ModuleType:
    """Its `__init__.py` runs only once a name is wanted from it, since it may import what only training has."""
    spec = ModuleSpec(ROOT, None, is_package=True)
    spec.submodule_search_locations = [str(folder)]
    root, start = importlib.util.module_from_spec(spec), folder / "__init__.py"

    def from_init(name: str) -> Any:
        if name.startswith("__") or importlib.util.find_spec(f"{ROOT}.{name}"):
            raise AttributeError(name)
        del vars(root)["__getattr__"]
        SourceFileLoader(ROOT, str(start)).exec_module(root)
        return getattr(root, name)

    if start.is_file():
        vars(root)["__getattr__"] = from_init
    return root


def bot_class(folder: Path) -> Any:
    """What the build calls `Bot`, or None."""
    sys.modules[ROOT] = _root_package(folder)
    file, namesake = folder / "bot.py", folder / "bot"
    is_hidden = (namesake / "__init__.py").is_file()  # `import bot` then means that package
    if is_hidden and b"Bot" not in file.read_bytes():
        with suppress(AttributeError):
            return importlib.import_module("bot").Bot
    spec = importlib.util.spec_from_file_location(f"{ROOT}.{'__bot__' if is_hidden else 'bot'}", file)
    assert spec
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    if not is_hidden:
        module.__name__ = "bot"
        sys.modules["bot"] = module
        if namesake.is_dir():
            module.__path__ = [str(namesake)]
    SourceFileLoader(module.__name__, str(file)).exec_module(module)
    return getattr(module, "Bot", None)
