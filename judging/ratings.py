"""The ratings on a ballot: how they are asked, and what a judge may send."""

from collections.abc import Mapping
from typing import NamedTuple

from humanness.scoring.errors import InputError, quote
from humanness.scoring.questionnaires.instruments import Instrument, Item
from humanness.scoring.questionnaires.responses import validate_answer
from judging.models import Rating


def field_name(position: int, item: str) -> str:
    return f"rating{position}-{item}"


class Point(NamedTuple):
    """One answer that a question offers."""

    value: str
    number: str  # empty unless it is shown
    label: str
    key: str  # the digit that chooses it, if any


class Question(NamedTuple):
    position: int
    item: Item

    @property
    def name(self) -> str:
        return field_name(self.position, self.item.id)

    @property
    def is_numbered(self) -> bool:
        """A scale with words for every point shows only those, as on the pages of questionnaires."""
        return self.item.kind == "likert" and not all(label for _, label in self.item.points)

    @property
    def ends(self) -> tuple[str, ...]:
        """Words that stand under the two ends of a row of numbers."""
        return self.item.labels if self.is_numbered and len(self.item.labels) == 2 else ()

    @property
    def points(self) -> list[Point]:
        """A number that is a digit is its own key. Other answers are counted from 1, if there are digits enough."""
        item = self.item
        if item.kind == "likert":
            answers = [(str(value), "" if self.ends else label) for value, label in item.points]
        else:
            answers = [(option, option) for option in item.options]
        if self.is_numbered and item.low >= 0 and item.high <= 9:
            keys = [value for value, _ in answers]
        else:
            keys = list("1234567890") if len(answers) <= 10 else [""] * len(answers)
        return [
            Point(value, value.replace("-", "−") if self.is_numbered else "", label, key)
            for (value, label), key in zip(answers, keys, strict=False)
        ]


def questions(instrument: Instrument, players: int) -> list[Question]:
    return [Question(n, item) for n in range(1, players + 1) for item in instrument.items_at("match")]


def sole_question(instrument: Instrument) -> Question | None:
    """If one press can rate a player. Not on a longer scale, where typing 10 would send 1."""
    first, *others = questions(instrument, 1)
    return first if not others and not first.item.optional and len(first.points) < 10 else None


def checked_ratings(
    instrument: Instrument, ballot: int, players: int, posted: Mapping[str, str]
) -> list[Rating]:
    ratings = []
    for position, item in questions(instrument, players):
        try:
            cells = validate_answer(item, posted.get(field_name(position, item.id)))
        except InputError as error:
            raise ValueError(f"{quote(item.text, 200)}: {error}") from None
        ratings += [
            Rating(ballot_id=ballot, position=position, item=item.id, value=cell.value) for cell in cells
        ]
    return ratings
