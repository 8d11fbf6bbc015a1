"""The kinds of field. Each turns a key's value into what a person sees and types, and back.

What is *typed* is plain JSON: a text, or a list or a table of such. A value of None leaves the key out.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, ClassVar

from django.http import QueryDict

from studies.keys import About

Errors = Mapping[str, str]  # by the name of a field


class Invalid(Exception):
    def __init__(self, name: str, cause: str) -> None:
        self.name, self.cause = name, cause


def dig(values: Any, key: str) -> Any:
    for name in key.split("."):
        values = values.get(name) if isinstance(values, Mapping) else None
    return values


def holds(conditions: Iterable[str], typed: Mapping[str, Any]) -> bool:
    """Each is "KEY=A|B" or "KEY!=A|B". One on a key that is not there holds."""
    for condition in conditions:
        key, _, values = condition.partition("=")
        if (name := key.rstrip("!")) in typed and (typed[name] in values.split("|")) == key.endswith("!"):
            return False
    return True


def _join(name: str, key: object) -> str:
    return f"{name}.{key}" if name else str(key)


def _tidy(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text).strip()


@dataclass
class Bound:
    """A field as one page shows it."""

    field: "Field"
    name: str
    typed: Any
    error: str
    parts: Sequence["Bound"] = ()
    when: str = ""  # for the page's script
    hidden: bool = False

    @property
    def stands_out(self) -> bool:
        """Whether the fold that it lies in starts open."""
        if self.error or any(part.stands_out for part in self.parts):
            return True
        return not isinstance(self.field, Group) and self.typed != self.field.show(None)

    @property
    def usual(self) -> list["Bound"]:
        return [part for part in self.parts if not part.field.about.rare]

    @property
    def rare(self) -> list["Bound"]:
        return [part for part in self.parts if part.field.about.rare]

    @property
    def unfolds(self) -> bool:
        return any(part.stands_out and not part.hidden for part in self.rare)

    @property
    def has_level(self) -> bool:
        return any("@" in each for each in self.typed)

    @property
    def spare(self) -> "Bound":
        """The pattern of a further row."""
        assert isinstance(self.field, Rows)
        return self.field.row.bind(f"{self.name}.NEW", self.field.row.show(None), {})


@dataclass(kw_only=True)
class Field:
    """One line of text."""

    kind: ClassVar[str] = "line"
    key: str
    about: About
    default: Any = None
    when: tuple[str, ...] = ()  # with those of the sections around it

    @property
    def is_several_controls(self) -> bool:
        return isinstance(self, Several | Numbers | Group | Rows)

    @property
    def placeholder(self) -> str:
        return self.about.blank or ("" if self.default in (None, []) else str(self.default))

    @property
    def shows_effect(self) -> bool:
        """It cannot be left blank, so it shows the setting in force, and not what the file says."""
        return False

    def show(self, value: Any) -> Any:
        return "" if value is None else _tidy(str(value))

    def read(self, post: QueryDict, name: str) -> Any:
        return _tidy(post.get(name, ""))

    def value(self, typed: Any, name: str) -> Any:
        return typed or None

    def in_words(self, typed: Any) -> str:
        return str(typed)

    def bind(self, name: str, typed: Any, errors: Errors) -> Bound:
        return Bound(self, name, typed, errors.get(name, ""))


class Paragraphs(Field):
    kind = "paragraphs"


class ParagraphsOrNone(Field):
    """Where an empty text differs from leaving the key out. That is typed as a list."""

    kind = "paragraphs_or_none"

    def show(self, value: Any) -> Any:
        return [] if value == "" else super().show(value)

    def read(self, post: QueryDict, name: str) -> Any:
        return super().read(post, name) or ([] if post.get(f"{name}.none") else "")

    def value(self, typed: Any, name: str) -> Any:
        return "" if typed == [] else typed or None

    def in_words(self, typed: Any) -> str:
        return typed or ""


class Lines(Field):
    kind = "lines"

    def show(self, value: Any) -> str:
        return _tidy("\n".join(value or ()))

    def value(self, typed: str, name: str) -> list[str] | None:
        return [line.strip() for line in typed.split("\n")] if typed else None


class Number(Field):
    kind = "number"

    def show(self, value: Any) -> str:
        return super().show(value).removesuffix(".0")

    def value(self, typed: str, name: str) -> float | None:
        if re.fullmatch(r"[-+]?\d{1,18}", typed := typed.replace("−", "-")):
            return int(typed)
        if re.fullmatch(r"[-+]?(\d{1,18}\.?\d*|\.\d+)(e-\d\d?)?", typed):
            return float(typed)
        if typed:
            raise Invalid(name, "Give a number, without units or commas, such as 20 or 0.5.")
        return None


class Moment(Field):
    """The page's script shows it in the reader's time zone, and sends it with that zone's offset."""

    kind = "moment"

    def show(self, value: Any) -> str:
        return value.isoformat() if isinstance(value, datetime) else super().show(value)

    def value(self, typed: str, name: str) -> datetime | None:
        try:
            return datetime.fromisoformat(typed) if typed else None
        except ValueError:
            raise Invalid(name, "Give a date and a time.") from None


@dataclass(kw_only=True)
class Choice(Field):
    kind = "choice"
    choices: Mapping[str, str]

    @property
    def shows_effect(self) -> bool:
        return not self.about.blank

    def show(self, value: Any) -> Any:
        return super().show(self.default if value is None and self.shows_effect else value)

    def value(self, typed: Any, name: str) -> Any:
        if typed and typed not in self.choices:
            raise Invalid(name, "Choose one from the list.")
        return typed or None

    def in_words(self, typed: Any) -> str:
        return self.choices.get(typed, typed)


@dataclass(kw_only=True)
class YesOrNo(Choice):
    """A list of three where it may be left to the other settings."""

    choices: Mapping[str, str] = field(default_factory=lambda: {"true": "Yes", "false": "No"})

    def show(self, value: Any) -> str:
        return super().show(value).lower()

    def value(self, typed: str, name: str) -> bool | None:
        return typed == "true" if super().value(typed, name) else None


class Tick(YesOrNo):
    kind = "tick"

    def read(self, post: QueryDict, name: str) -> str:
        return "true" if post.get(name) else "false"


class Several(Choice):
    kind = "several"

    @property
    def levels(self) -> dict[str, str]:
        """Bots at a set level of skill, which are many, and so are folded away."""
        return {value: words for value, words in self.choices.items() if "@" in value}

    @property
    def usual(self) -> dict[str, str]:
        return {value: words for value, words in self.choices.items() if "@" not in value}

    def show(self, value: Any) -> list[str]:
        return sorted(set(value or ()))

    def read(self, post: QueryDict, name: str) -> list[str]:
        return self.show(post.getlist(name))

    def value(self, typed: list[str], name: str) -> list[str]:
        if set(typed) - self.choices.keys():
            raise Invalid(name, "Choose from the list.")
        return [each for each in self.choices if each in typed]

    def in_words(self, typed: list[str]) -> str:
        return ", ".join(self.choices.get(each, each) for each in typed)


@dataclass(kw_only=True)
class Instruments(Several):
    kind = "instruments"
    previews: Mapping[str, Any]

    @property
    def listed(self) -> list[tuple[str, str, Any]]:
        return [(name, words, self.previews[name]) for name, words in self.choices.items()]


@dataclass(kw_only=True)
class Numbers(Field):
    """A tuple, such as a size or a region."""

    kind = "numbers"
    parts: list[Number]

    def show(self, value: Any) -> list[str]:
        return [part.show(value[n] if value else None) for n, part in enumerate(self.parts)]

    def read(self, post: QueryDict, name: str) -> list[str]:
        return [part.read(post, _join(name, part.key)) for part in self.parts]

    def value(self, typed: list[str], name: str) -> list[Any] | None:
        if any(typed) and not all(typed):
            raise Invalid(name, f"Give all {len(typed)} numbers, or none.")
        return [part.value(each, name) for part, each in zip(self.parts, typed, strict=True) if each] or None

    def in_words(self, typed: list[str]) -> str:
        return ", ".join(filter(None, typed))

    def bind(self, name: str, typed: list[str], errors: Errors) -> Bound:
        parts = [part.bind(_join(name, n), typed[n], errors) for n, part in enumerate(self.parts)]
        return Bound(self, name, typed, errors.get(name, ""), parts)


@dataclass(kw_only=True)
class Group(Field):
    """A section. What is typed in it is one flat table, by the keys of its leaves."""

    kind = "group"
    members: list[Field]

    def walk(self) -> Iterator[Field]:
        for member in self.members:
            yield member
            yield from member.walk() if isinstance(member, Group) else ()

    @property
    def leaves(self) -> list[Field]:
        return [each for each in self.walk() if not isinstance(each, Group)]

    def show(self, value: Any) -> dict[str, Any]:
        return {leaf.key: leaf.show(dig(value, leaf.key)) for leaf in self.leaves}

    def read(self, post: QueryDict, name: str) -> dict[str, Any]:
        return {leaf.key: leaf.read(post, _join(name, leaf.key)) for leaf in self.leaves}

    def value(self, typed: dict[str, Any], name: str) -> dict[str, Any]:
        asked = [leaf for leaf in self.leaves if holds(leaf.when, typed)]
        values = {leaf.key: leaf.value(typed[leaf.key], _join(name, leaf.key)) for leaf in asked}
        return {key: each for key, each in values.items() if each is not None}

    def in_words(self, typed: dict[str, Any]) -> str:
        given = [leaf for leaf in self.leaves if typed[leaf.key] != leaf.show(None)]
        return ", ".join(f"{leaf.about.label}: {leaf.in_words(typed[leaf.key])}" for leaf in given)

    def bind(self, name: str, typed: dict[str, Any], errors: Errors) -> Bound:
        """`name` is that of the row that it is in, if any."""
        parts = []
        for member in self.members:
            if isinstance(member, Group):
                parts.append(member.bind(name, typed, errors))
                continue
            parts.append(part := member.bind(_join(name, member.key), typed[member.key], errors))
            if not part.error:
                part.when = " ".join(_join(name, each) for each in member.when)
                part.hidden = not holds(member.when, typed)
        own = name or self.key
        return Bound(self, own, typed, errors.get(own, ""), parts, hidden=all(part.hidden for part in parts))


@dataclass(kw_only=True)
class Rows(Field):
    """A list that grows. The form names its rows under the list's own name, and blank ones are dropped."""

    kind = "rows"
    row: Field

    def show(self, value: Any) -> list[Any]:
        return [self.row.show(each) for each in value or ()]

    def read(self, post: QueryDict, name: str) -> list[Any]:
        rows = [self.row.read(post, row) for row in post.getlist(name)]
        return [row for row in rows if row != self.row.show(None)]

    def value(self, typed: list[Any], name: str) -> list[Any] | None:
        return [self.row.value(row, _join(name, n)) for n, row in enumerate(typed)] or None

    def in_words(self, typed: list[Any]) -> str:
        return "\n".join(map(self.row.in_words, typed))

    def bind(self, name: str, typed: list[Any], errors: Errors) -> Bound:
        rows = [self.row.bind(_join(name, n), row, errors) for n, row in enumerate(typed)]
        return Bound(self, name, typed, errors.get(name, ""), rows)
