"""Changes keys in a study file, and keeps its comments, its layout and everything else that it sets."""

from collections import Counter
from collections.abc import Mapping
from copy import deepcopy
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, InlineTable, String, StringType, Trivia

from humanness.nesting import comments_in, read_toml


def changed(values: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`changes` goes by dotted keys, and None removes one."""
    result = deepcopy(dict(values))
    for key, value in changes.items():
        *sections, name = key.split(".")
        table = result
        for section in sections:
            table = table.get(section, {}) if value is None else table.setdefault(section, {})
        if value is None:
            table.pop(name, None)
        else:
            table[name] = _with_lists(value)
    return result


def with_values(source: str, changes: Mapping[str, Any]) -> str:
    """The file with those `changes`. A comment whose line has gone moves to the end."""
    wanted = changed(old := read_toml(source), changes)
    text = _in_place(source.replace("\r\n", "\n"), old, wanted) or as_toml(wanted)
    lost = Counter(comments_in(source)) - Counter(comments_in(text))
    return "\n".join([text.strip("\n"), *([""] if lost else []), *lost.elements(), ""])


def as_toml(values: Mapping[str, Any]) -> str:
    return tomlkit.dumps(_writable(values))


def _with_lists(value: Any) -> Any:
    return [_with_lists(each) for each in value] if isinstance(value, list | tuple) else value


def _writable(value: Any) -> Any:
    """tomlkit spells the escape character as only TOML 1.1 does, which Python cannot read."""
    if isinstance(value, Mapping):
        return {key: _writable(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_writable(each) for each in value]
    if isinstance(value, str) and "\x1b" in value:
        spelt = "\\u001b".join(tomlkit.string(part).as_string()[1:-1] for part in value.split("\x1b"))
        return String(StringType.SLB, value, spelt, Trivia())
    return value


def _in_place(source: str, old: dict[str, Any], wanted: dict[str, Any]) -> str:
    """Empty if tomlkit cannot make the change, as with some mixtures of dotted keys and sections."""
    try:
        _update(document := tomlkit.parse(source), old, wanted)
        text = tomlkit.dumps(document)
        return text if _without_empty(read_toml(text)) == _without_empty(wanted) else ""
    except (TOMLKitError, ValueError, LookupError):
        return ""


def _update(table: Any, old: Mapping[str, Any], wanted: Mapping[str, Any]) -> None:
    for name in old.keys() - wanted.keys():
        del table[name]
    for name, value in wanted.items():
        if value == (before := old.get(name)):
            continue
        if isinstance(value, dict) and isinstance(before, dict):
            _update(table[name], before, value)
        elif value and before and isinstance(rows := table[name], AoT):
            for row, was, now in zip(rows, before, value, strict=False):
                _update(row, was, now)
            del rows[len(value) :]
            rows.extend(_writable(value[len(before) :]))
        elif isinstance(value, dict) and isinstance(table, InlineTable):
            _update(inner := tomlkit.inline_table(), {}, value)
            table[name] = inner
        else:
            table[name] = _writable(value)


def _without_empty(values: dict[str, Any]) -> dict[str, Any]:
    inner = {key: _without_empty(each) if isinstance(each, dict) else each for key, each in values.items()}
    return {key: each for key, each in inner.items() if each != {}}
