"""Reads a study file, and says in plain words what is wrong with one."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from humanness.nesting import read_toml
from humanness.scoring.errors import InputError, quote, suggest
from humanness.scoring.questionnaires.instruments import Instrument, builtin_instruments, load_instrument
from humanness.scoring.tables.files import text_of
from studies.protocol import Protocol

MAX_BYTES = 1_000_000
_PATTERNS = {
    "slug": "lower-case letters, digits, - and _",
    "language": "a language code, such as es or pt-br",
    "conditions": "letters, digits, spaces, -, _ and . in a name, and no control characters",
    "recruitment": "letters, digits, -, _ and . only",
}
Instruments = dict[str, dict[str, Any]]


@dataclass(frozen=True)
class StudyFile:
    source: str
    protocol: Protocol
    instruments: Instruments = field(default_factory=dict)  # by the name or path that the file gives
    replaces: str = ""  # the `Study.version` that it was edited from, where no later one may be overwritten


def read_study_file(path: Path) -> StudyFile:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}.") from error
    return parse_study(content, path.name, lambda reference: load_instrument(path.parent / reference))


def parse_toml(content: bytes, name: str) -> tuple[str, dict[str, Any]]:
    """The text, in whatever encoding an editor saved it, and its values."""
    if len(content) > MAX_BYTES:
        raise InputError(f"{name} is larger than the limit of {MAX_BYTES // 1_000_000} MB.")
    source = text_of(content)
    try:
        return source, read_toml(source)
    except ValueError as error:
        raise InputError(f"{name} is not valid TOML: {error}.{_pasted(source, str(error))}") from error


def _pasted(source: str, error: str) -> str:
    """Names what a word processor or a web page puts into a line, which looks right and is not."""
    place = re.search(r"at line (\d+), column (\d+)", error)
    found = source.split("\n")[int(place[1]) - 1][int(place[2]) - 1 :][:1] if place else ""
    if found in ("“", "”", "‘", "’", "„"):
        return ' That is a curly quotation mark: type a straight one, ".'
    return " That is a no-break space: type an ordinary one." if found in ("\xa0", "\u202f") else ""


def parse_study(content: bytes, name: str, own_instrument: Callable[[str], Instrument]) -> StudyFile:
    """`own_instrument` fetches an instrument that the study names by its file."""
    source, values = parse_toml(content, name)
    try:
        protocol = Protocol.model_validate(values)
    except ValidationError as error:
        raise InputError(f"{name}: {' '.join(_explain(each) for each in error.errors()[:5])}") from error
    instruments = {
        reference: _builtin(reference)
        if not reference.lower().endswith(".toml")
        else own_instrument(reference)
        for reference in [*protocol.instruments, *filter(None, [protocol.judging.instrument])]
    }
    _check_instruments(name, protocol, [instruments[each] for each in dict.fromkeys(protocol.instruments)])
    if (on_clips := instruments.get(protocol.judging.instrument)) and not any(
        item.kind == "likert" for item in on_clips.items_at("match")
    ):
        raise InputError(
            f"{name}: judging.instrument is {quote(on_clips.name)}, which has nothing to rate a player on. "
            'It needs a Likert item with when = "match".'
        )
    return StudyFile(source, protocol, {reference: each.as_dict() for reference, each in instruments.items()})


def _builtin(name: str) -> Instrument:
    builtin = builtin_instruments()
    if name.lower() not in builtin:
        raise InputError(
            f"There is no built-in instrument {quote(name)}.{suggest(name, builtin)} "
            f"Choose from {', '.join(builtin)}, or name a .toml file."
        )
    return builtin[name.lower()]


def _check_instruments(name: str, protocol: Protocol, instruments: list[Instrument]) -> None:
    if len({each.name for each in instruments}) < len(protocol.instruments):
        raise InputError(f"{name}: two of the instruments have the same name.")
    numeric = [item.id for each in instruments for item in each.items_at("intake") if item.kind == "likert"]
    if (item := protocol.scoring.baseline.item) and item not in numeric:
        raise InputError(
            f"{name}: scoring.baseline.item is {quote(item)}, but no instrument asks that on a scale at "
            f"intake.{suggest(item, numeric)}"
        )


def _keys(section: type[BaseModel], prefix: str = "") -> list[str]:
    keys = []
    for name, info in section.model_fields.items():
        keys.append(prefix + name)
        for kind in (info.annotation, *get_args(info.annotation)):
            if isinstance(kind, type) and issubclass(kind, BaseModel):
                keys += _keys(kind, f"{prefix}{name}.")
    return keys


def wanted_pattern(problem: ErrorDetails) -> str:
    return _PATTERNS.get(str(problem["loc"][0]), "no control characters")


def _explain(problem: ErrorDetails) -> str:
    key = ".".join(part for part in problem["loc"] if isinstance(part, str))
    if problem["type"] == "extra_forbidden":
        known = _keys(Protocol)
        # TOML puts a key in the last [section] above it, so a right key often lands in a wrong place.
        misplaced = [each for each in known if each.rpartition(".")[2] == str(problem["loc"][-1]).casefold()]
        return f"Unknown key {quote(key)}.{suggest(key, misplaced) or suggest(key, known)}"
    if problem["type"] == "missing":
        return f"The key {quote(key)} is missing."
    if problem["type"] == "value_error":
        cause = str(problem["ctx"]["error"]).rstrip(".")
        return f"{key}: {cause}." if key else f"{cause}."
    if problem["type"] == "string_pattern_mismatch":
        return f"{key} is {quote(str(problem['input']))}, but must hold {wanted_pattern(problem)}."
    if key == "format" and problem["input"] == "1":
        return "format is a number: write format = 1, without quotation marks."
    if key == "conditions" and problem["type"] in ("list_type", "model_type"):
        return "Each condition is a section of its own, written [[conditions]], with a name."
    if problem["type"] == "model_type":
        return f"{key} must be a section, written [{key}]."
    return f"{key} is {quote(str(problem['input']))}, but {problem['msg'].partition(' ')[2]}."
