"""Reads TOML and JSON that users bring, and refuses what is nested more deeply than any real file is."""

import json
import re
import tomllib
from itertools import accumulate
from typing import Any

MAX_DEPTH = 32  # The deepest file that we write, a replay, has under 10 levels.

_TEXTS = re.compile(
    r'"""(?:[^"\\]|\\.?|"(?!""))*+"{0,5}'
    r"|'''(?:[^']|'(?!''))*+'{0,5}"
    r'|"(?:[^"\\\n]|\\.?)*+"?'
    r"|'[^'\n]*+'?"
    r"|#[^\n]*+",
    re.DOTALL,
)
_LONG_KEY = re.compile(rf"(?:\.[ \t]*+[\w-]++[ \t]*+){{{MAX_DEPTH}}}")


class TooDeep(ValueError):
    def __init__(self) -> None:
        super().__init__(f"it is nested more than {MAX_DEPTH} levels deep")


def read_toml(text: str) -> dict[str, Any]:
    """The text is looked at first, since tomllib's time and memory grow with the square of a dotted key's parts."""
    bare = _TEXTS.sub("x", text)
    depths = accumulate(1 if bracket in "[{" else -1 for bracket in re.findall(r"[][{}]", bare))
    if _LONG_KEY.search(bare) or max(depths, default=0) > MAX_DEPTH:
        raise TooDeep
    check_depth(values := tomllib.loads(text))
    return values


def comments_in(toml: str) -> list[str]:
    return [each.rstrip() for each in _TEXTS.findall(toml) if each.startswith("#")]


def read_json(text: str | bytes) -> Any:
    try:
        check_depth(value := json.loads(text))
    except RecursionError:
        raise TooDeep from None
    return value


def check_depth(value: object) -> None:
    """A parser may take more than the code that then walks the value can."""
    level: list[Any] = [value] if type(value) in (dict, list) else []
    for _ in range(MAX_DEPTH):
        inside = (each.values() if type(each) is dict else each for each in level)
        if not (level := [each for values in inside for each in values if type(each) in (dict, list)]):
            return
    raise TooDeep
