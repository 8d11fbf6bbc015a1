"""The shape of a game's observations and actions, for judging what a bot returns and for training."""

import math
from dataclasses import dataclass
from difflib import get_close_matches
from reprlib import repr as brief

from humanness.arena.cleaning import flat


@dataclass(frozen=True)
class Number:
    low: float = -math.inf
    high: float = math.inf
    whole: bool = False


@dataclass(frozen=True)
class Steps:
    """One of a few whole numbers, from `low` to `high` inclusive."""

    low: int
    high: int


@dataclass(frozen=True)
class Choice:
    options: tuple[str | None, ...]


@dataclass(frozen=True)
class Listing:
    item: "Space"


@dataclass(frozen=True)
class Record:
    fields: "dict[str, Space]"
    optional: tuple[str, ...] = ()


@dataclass(frozen=True)
class Picture:
    width: int
    height: int


@dataclass(frozen=True)
class Numbers:
    """A number, or lists of them however nested, of one of these counts in all."""

    counts: tuple[int, ...]


@dataclass(frozen=True)
class Anything:
    pass


Space = Number | Steps | Choice | Listing | Record | Picture | Numbers | Anything
FLAG = Steps(0, 1)


def objection(space: Space, value: object, name: str = "the action") -> str:
    """Why plain data is nonsense in that space, or nothing. A number that is only out of range is not."""
    match space, value:
        case Number() | Steps(), int() | float() as number:
            finite = isinstance(number, int) or math.isfinite(number)
            return "" if finite else f"{name} is {'NaN' if math.isnan(number) else 'infinite'}."
        case Number() | Steps(), _:
            wanted = "a number"
        case Anything(), _:
            return ""
        case Numbers(counts), _:
            if len(flat(value) or ()) in counts:
                return ""
            wanted = " or ".join(
                f"a list of {n} finite numbers" if n > 1 else "a finite number" for n in counts
            )
        case Choice(options), _:
            if value in options:
                return ""
            wanted = f"one of {', '.join(map(str, options))}"
        case Listing(item), list() as items:
            return next(filter(None, (objection(item, each, f"an item of {name}") for each in items)), "")
        case Record() as record, dict() as fields:
            return _objection_to_fields(record, fields, name)
        case Record(), _:
            wanted = "a dict"
        case _:
            wanted = "a list"
    return f"{name} must be {wanted}, not {brief(value)}."


def _objection_to_fields(record: Record, fields: dict[str, object], name: str) -> str:
    for key, value in fields.items():
        if key not in record.fields:
            near = get_close_matches(key[:40], record.fields, n=1)
            hint = f"Did you mean {near[0]!r}?" if near else f"The keys are {', '.join(record.fields)}."
            return f"{name} has the unknown key {brief(key)}. {hint}"
        if found := objection(record.fields[key], value, repr(key)):
            return found
    missing = [key for key in record.fields if key not in fields and key not in record.optional]
    return f"{name} has no {missing[0]!r}." if missing else ""
