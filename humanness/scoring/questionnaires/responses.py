"""One answer to one item: checking it, whether it came from our form or from a cell of a table."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from humanness.scoring.errors import InputError, quote
from humanness.scoring.questionnaires.instruments import Item
from humanness.scoring.tables.cells import is_file_name, keyword, number

NEUTRAL = "neitheragreenordisagree"
_SAME_LABEL = {
    "neutral": NEUTRAL,
    "undecided": NEUTRAL,
    "neither": NEUTRAL,
    "neitherdisagreenoragree": NEUTRAL,
    "slightlyagree": "somewhatagree",
    "slightlydisagree": "somewhatdisagree",
}
_NUMBER_FIRST = re.compile(r"\(?(?P<number>[+−-]?\d+)[\s).:=(–-]+(?P<label>[^\W\d].*)", re.DOTALL)
_RANGE = re.compile(r"\d+ (to|bis|à|a|tot|até) \d", re.IGNORECASE)
_NUMBER_LAST = re.compile(r"(?P<label>[^\W\d][^(]*)\((?P<number>[+−-]?\d+)\)")
_ANCHOR = re.compile(r"(?P<label>[^\W\d_]\D*?)(?P<gap>[\s:=,.\[–-]*?)(?P<sign>[+−–-]?)(?P<number>\d{1,3})]?")
_ANCHOR_AFTER = re.compile(r"(?P<gap>)(?P<sign>[+−-]?)(?P<number>\d{1,3})(?P<label>[^\W\da-z_]\D{2,})")
_LONGEST_ANCHOR = 100


class Cell(NamedTuple):
    """The `opponent` and `value` of one row of the long answer table."""

    opponent: str
    value: str


def validate_answer(
    item: Item,
    raw: str | Sequence[str] | None,
    *,
    opponent: str = "",
    opponents: Sequence[str] | Mapping[str, str] = (),
) -> list[Cell]:
    """Check a submitted answer, and give the rows to store for it: none where an optional item was skipped.

    `opponent` is whom a "match" item is about. `opponents` are those that a pick or order item offers: their
    names, or code names mapped to real ones. An order is submitted as a list, best first, and becomes one row
    an opponent with its place as the value. The error's message is fit to show beside the item.
    """
    given = [text.strip() for text in ([raw] if isinstance(raw, str) else raw or []) if text.strip()]
    if not given:
        if item.optional:
            return []
        raise InputError("Please answer this question.")
    names = dict(opponents) if isinstance(opponents, Mapping) else {name: name for name in opponents}
    if item.kind == "order":
        if sorted(given) != sorted(names):
            raise InputError("Give each opponent exactly one place.")
        return [Cell(names[code], str(place)) for place, code in enumerate(given, start=1)]
    if len(given) > 1:
        raise InputError("Give one answer only.")
    if item.kind == "pick":
        if given[0] not in names:
            raise InputError("Choose one of the opponents.")
        return [Cell("", names[given[0]])]
    return [Cell(opponent if item.when == "match" else "", read_value(item, given[0]))]


def read_value(item: Item, text: str) -> str:
    """The standard form of a Likert, choice or text answer: "Agree" on a scale from −2 to 2 is "1"."""
    if item.kind == "likert":
        return str(_point(item, text))
    if item.kind == "choice":
        for form in (str, str.casefold, keyword):
            if len(fits := [option for option in item.options if form(option) == form(text)]) == 1:
                return fits[0]
        raise InputError(f"{quote(text)} is not one of the options: {', '.join(item.options)}.")
    text = text.replace("\r\n", "\n").replace("\x00", "")
    if len(text) > item.max_length:
        raise InputError(f"The answer has {len(text):,} characters, and the limit is {item.max_length:,}.")
    return text


def label_key(text: str) -> str:
    return _SAME_LABEL.get(keyword(text), keyword(text))


def split_label(text: str) -> tuple[float | None, str]:
    """The number and the label in "5", "Agree", "5 - Agree" or "Agree (5)"."""
    if (value := number(text)) is not None:
        return value, ""
    if is_file_name(text) or _RANGE.match(text):
        return None, text
    both = _NUMBER_FIRST.fullmatch(text) or _NUMBER_LAST.fullmatch(text)
    return (number(both["number"]), both["label"]) if both else (None, text)


def split_anchor(text: str, signed: bool) -> tuple[float, str] | None:
    """The number and the words in "Very much 7". Whether it is a rating or a name like "Player 1" is left open.

    Exports drop the line break between the two, so the dash in "Not at all-3" is a minus only if `signed`.
    """
    found = len(text) <= _LONGEST_ANCHOR and (_ANCHOR.fullmatch(text) or _ANCHOR_AFTER.fullmatch(text))
    if not found or is_file_name(text) or (len(found["label"]) < 3 and found["label"].isascii()):
        return None
    minus = found["sign"] not in ("", "+") and (
        signed or found["gap"] or found["sign"] == "−" or text.startswith("-")
    )
    return float(found["number"]) * (-1 if minus else 1), found["label"]


def _point(item: Item, text: str) -> int:
    value, label = split_label(text)
    if value is None and (anchor := split_anchor(text, item.low < 0)):
        value, label = anchor
    # A label outranks a number beside it, since survey tools number every scale from 1.
    for form, given in ((str.casefold, text), (label_key, label)):
        fits = [point for point, known in item.points if form(known) and form(known) == form(given)]
        if len(fits) == 1:
            return fits[0]
    scale = f"{item.low} to {item.high}"
    if value is None:
        labels = "".join(f", {known}" for known in item.labels if known)
        raise InputError(f"{quote(text)} is not on the scale of {quote(item.id)}: {scale}{labels}.")
    if not (value.is_integer() and item.low <= value <= item.high):
        raise InputError(
            f"{quote(text)} is off the scale of {quote(item.id)}, which has the whole numbers {scale}."
        )
    return int(value)
