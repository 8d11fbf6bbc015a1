"""Instruments: questionnaires as versioned TOML files, checked when they are read."""

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

from humanness.nesting import read_toml
from humanness.scoring.errors import InputError, quote, suggest
from humanness.scoring.tables.cells import number
from humanness.scoring.tables.files import text_of

MOMENTS = ("intake", "match", "end")
MAX_TEXT = 10_000
_MAX_POINTS = 101
_MAX_FILE = 1 << 20
_BUILTIN = Path(__file__).with_name("builtin")
_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}")
_EVERY_ITEM = ("id", "kind", "text", "when", "optional", "from_match")
_BY_KIND = {
    "likert": ("low", "high", "labels", "reversed"),
    "choice": ("options",),
    "pick": (),
    "order": (),
    "text": ("max_length",),
}
_REQUIRED: Any = object()


@dataclass(frozen=True)
class Item:
    id: str
    kind: str  # likert, choice, pick (one opponent), order (the opponents) or text.
    text: str
    when: str = "match"
    optional: bool = False
    from_match: int = 1  # Not asked after a person's earlier matches.
    low: int = 1
    high: int = 5
    labels: tuple[str, ...] = ()  # One for each point, or one for each end.
    reversed: bool = False  # In scales only: an item's own mean is of the answers as given.
    options: tuple[str, ...] = ()
    max_length: int = 1000

    @property
    def bounds(self) -> tuple[float, float]:
        """Between which any mean of its answers lies."""
        return (self.low, self.high) if self.kind == "likert" else (-math.inf, math.inf)

    @property
    def points(self) -> list[tuple[int, str]]:
        """A Likert item's values, each with its label or an empty one."""
        values = range(self.low, self.high + 1)
        labelled = values if len(self.labels) == len(values) else (self.low, self.high)
        labels = dict(zip(labelled, self.labels, strict=False))
        return [(value, labels.get(value, "")) for value in values]


@dataclass(frozen=True)
class Scale:
    id: str
    title: str
    items: tuple[str, ...]


@dataclass(frozen=True)
class Instrument:
    name: str
    version: int
    title: str
    items: tuple[Item, ...]
    scales: tuple[Scale, ...] = ()
    adapted_from: str = ""
    believability: str = ""  # The scale that says how human an opponent seemed.
    experience: str = ""  # The item that says how experienced a person is.

    def items_at(self, when: str, match_number: int | None = None) -> list[Item]:
        """What to ask at "intake", after a "match" (a person's first is number 1) or at the "end"."""
        if when not in MOMENTS:
            raise ValueError(f"{when!r} is not one of {MOMENTS}")
        return [
            item
            for item in self.items
            if item.when == when and (match_number is None or match_number >= item.from_match)
        ]

    def as_dict(self) -> dict[str, Any]:
        """Plain JSON, with every default written out, that `parse_instrument` reads back."""

        def plain(record: Item | Scale, keys: Collection[str]) -> dict[str, Any]:
            values = asdict(record)
            return {key: list(values[key]) if isinstance(values[key], tuple) else values[key] for key in keys}

        return {
            "format": 1,
            **{part.name: getattr(self, part.name) for part in fields(self)},
            "items": [plain(item, _EVERY_ITEM + _BY_KIND[item.kind]) for item in self.items],
            "scales": [plain(scale, ("id", "title", "items")) for scale in self.scales],
        }


def builtin_instruments() -> dict[str, Instrument]:
    return {path.stem: _read(path) for path in sorted(_BUILTIN.glob("*.toml"))}


def load_instrument(name_or_path: str | Path) -> Instrument:
    """A built-in instrument by its name, or else a TOML file."""
    builtin = {path.stem: path for path in sorted(_BUILTIN.glob("*.toml"))}
    if isinstance(name_or_path, str) and name_or_path.casefold() in builtin:
        return _read(builtin[name_or_path.casefold()])
    try:
        return _read(Path(name_or_path))
    except FileNotFoundError:
        name = str(name_or_path)
        raise InputError(
            f"There is no instrument or file {quote(name, 200)}.{suggest(name, builtin)} "
            f"Built in: {', '.join(builtin)}."
        ) from None
    except OSError as error:
        raise InputError(f"Cannot read {name_or_path}: {error.strerror}.") from None


def parse_instrument(mapping: Mapping[str, Any], source: str = "The instrument") -> Instrument:
    top = _Section(mapping, source)
    if (version := top.get("format", int)) != 1:
        raise top.error(f"format {version} is unknown. This release reads format = 1.")
    top.allow(["format", "likert", *(part.name for part in fields(Instrument))])
    likert = top.get("likert", dict, {})
    _Section(likert, f"{source}, [likert]").allow(("low", "high", "labels"))
    items = tuple(_item(each, likert) for each in top.sections("items", "item"))
    if not items:
        raise top.error("there are no [[items]].")
    by_id = {item.id: item for item in items}
    scales = tuple(_scale(each, by_id) for each in top.sections("scales", "scale"))
    top.distinct("item id", [item.id for item in items])
    top.distinct("scale id", [scale.id for scale in scales])
    about_opponents = [scale.id for scale in scales if by_id[scale.items[0]].when == "match"]
    about_people = [item.id for item in items if item.kind == "likert" and item.when != "match"]
    name = top.identifier("name")
    return Instrument(
        name=name,
        version=top.get("version", int, 1),
        title=top.get("title", str, name),
        items=items,
        scales=scales,
        adapted_from=top.get("adapted_from", str, ""),
        believability=top.one_of("believability", about_opponents, ""),
        experience=top.one_of("experience", about_people, ""),
    )


def _read(path: Path) -> Instrument:
    with path.open("rb") as file:
        data = file.read(_MAX_FILE + 1)
    if len(data) > _MAX_FILE:
        raise InputError(f"{path} is too large for an instrument: the limit is 1 MB.")
    text = text_of(data)
    try:
        values = read_toml(text)
    except ValueError as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from None
    return parse_instrument(values, str(path))


def _item(section: "_Section", likert: Mapping[str, Any]) -> Item:
    section.allow([*_EVERY_ITEM, *(key for keys in _BY_KIND.values() for key in keys)])
    kind = section.one_of("kind", _BY_KIND, "likert")
    if misplaced := sorted(set(section.values) - {*_EVERY_ITEM, *_BY_KIND[kind]}):
        raise section.error(f"a {kind} item has no {quote(misplaced[0])}.")
    if kind == "likert":
        own_range = "low" in section.values or "high" in section.values
        shared = {key: value for key, value in likert.items() if not (own_range and key == "labels")}
        section = _Section({**shared, **section.values}, section.place)
    compares = kind in ("pick", "order")
    item = Item(
        id=section.identifier("id"),
        kind=kind,
        text=section.get("text", str),
        when=section.one_of("when", ("end",) if compares else MOMENTS, "end" if compares else "match"),
        optional=section.get("optional", bool, False),
        from_match=section.get("from_match", int, 1),
        low=section.get("low", int, Item.low),
        high=section.get("high", int, Item.high),
        labels=section.texts("labels"),
        reversed=section.get("reversed", bool, False),
        options=section.texts("options"),
        max_length=section.get("max_length", int, Item.max_length),
    )
    points = item.high - item.low + 1
    for wrong, cause in (
        (not item.text, "the text is empty."),
        (not 2 <= points <= _MAX_POINTS, f"high must lie above low, by at most {_MAX_POINTS - 1}."),
        (len(item.labels) not in (0, 2, points), f"give {points} labels, one a point, or 2 for the ends."),
        (
            kind == "choice" and (len(item.options) < 2 or "" in item.options),
            "give two or more options, none empty.",
        ),
        (not 1 <= item.max_length <= MAX_TEXT, f"max_length must lie between 1 and {MAX_TEXT}."),
        (item.from_match < 1, "from_match counts from 1."),
        (item.from_match > 1 and item.when != "match", 'from_match needs when = "match".'),
    ):
        if wrong:
            raise section.error(cause)
    section.distinct("option", item.options)
    section.distinct("label", [label for label in item.labels if label])
    if any(number(label) not in (None, value) for value, label in item.points):
        raise section.error(
            "a label that is a number must be its own point's, or answers would be ambiguous."
        )
    return item


def _scale(section: "_Section", items: Mapping[str, Item]) -> Scale:
    section.allow(("id", "title", "items"))
    members = section.texts("items")
    section.distinct("item", members)
    for member in members:
        if member not in items:
            raise section.error(f"there is no item {quote(member)}.{suggest(member, items)}")
    shapes = {(items[each].kind, items[each].when, items[each].low, items[each].high) for each in members}
    if len(shapes) != 1 or items[members[0]].kind != "likert":
        raise section.error("a scale needs Likert items that have one range and are asked at one moment.")
    name = section.identifier("id")
    return Scale(name, section.get("title", str, name), members)


class _Section:
    """One TOML table, which knows its place for error messages."""

    def __init__(self, values: Mapping[str, Any], place: str) -> None:
        self.values, self.place = values, place
        if not isinstance(values, Mapping):
            raise self.error("this must be a table of keys and values.")

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.place}: {cause}")

    def allow(self, keys: Collection[str]) -> None:
        for key in self.values:
            if key not in keys:
                raise self.error(
                    f"unknown key {quote(key)}." + (suggest(key, keys) or f" Use {', '.join(keys)}.")
                )

    def get(self, key: str, expected: type, default: Any = _REQUIRED) -> Any:
        if key not in self.values:
            if default is _REQUIRED:
                raise self.error(f"{quote(key)} is missing.")
            return default
        value = self.values[key]
        if type(value) is not expected:
            forms = {str: "text in quotes", int: "a whole number", bool: "true or false", list: "a list"}
            raise self.error(f"{quote(key)} must be {forms.get(expected, 'a table')}, not {value!r:.60}.")
        return value.strip() if isinstance(value, str) else value

    def identifier(self, key: str) -> str:
        if not _ID.fullmatch(value := self.get(key, str)):
            raise self.error(
                f"the {key} {quote(value)} must be 1 to 64 letters, digits, dots, dashes or underscores."
            )
        return value

    def one_of(self, key: str, known: Collection[str], default: str) -> str:
        value = self.get(key, str, default)
        if value != default and value not in known:
            raise self.error(
                f"{key} cannot be {quote(value)}. It can be: {', '.join(known) or 'nothing here'}."
            )
        return value

    def texts(self, key: str) -> tuple[str, ...]:
        values = self.get(key, list, [])
        if not all(isinstance(value, str) for value in values):
            raise self.error(f"{quote(key)} must be a list of texts in quotes.")
        return tuple(value.strip() for value in values)

    def sections(self, key: str, noun: str) -> list["_Section"]:
        return [
            _Section(each, f"{self.place}, {noun} {n}")
            for n, each in enumerate(self.get(key, list, []), start=1)
        ]

    def distinct(self, noun: str, texts: Collection[str]) -> None:
        """Tables are read without regard to case, so two texts may not differ by case alone."""
        seen = set()
        for text in texts:
            if text.casefold() in seen:
                raise self.error(f"the {noun} {quote(text)} occurs twice.")
            seen.add(text.casefold())
