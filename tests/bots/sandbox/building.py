"""Small bots for tests, and what the tests need of the machine."""

import importlib.util
import os
import textwrap

import pytest

from bots.builds import read_build
from bots.sandbox import why_unavailable


def _missing(reason):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def need_sandbox():
    if reason := why_unavailable():
        _missing(reason)


def need_package(name, extra):
    if not importlib.util.find_spec(name):
        _missing(f"{name} is not installed. In Humanness's folder: pip install '.[{extra}]'")


def write_bot(folder, act="return {}", top="", files=None):
    """`act` is the body of `act(self, seen)`, and `top` runs when the bot is imported."""
    source = (
        f"import ctypes, os, sys, time\n{top}\n"
        "class Bot:\n"
        "    def __init__(self, info): self.info = info\n"
        f"    def act(self, seen):\n{textwrap.indent(act, ' ' * 8)}\n"
    )
    manifest = 'protocol = 1\nname = "Test"\ngame = "duel-v1"\n'
    for name, text in ({"bot.toml": manifest, "bot.py": source} | (files or {})).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def make_build(folder, act="return {}", top=""):
    return read_build(write_bot(folder, act, top))
