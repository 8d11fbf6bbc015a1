"""The questions that an organiser writes in the form, which become an instrument, and previews of instruments."""

from collections.abc import Iterable, Mapping
from itertools import count
from typing import Annotated, Any, Literal

from pydantic import Field

from humanness.scoring.questionnaires.instruments import (
    Instrument,
    Item,
    builtin_instruments,
    parse_instrument,
)
from studies.keys import Line, Section, Text, key
from surveys.forms import Question

OWN, OWN_TITLE = (
    "questions.toml",
    "Your own questions",
)  # what the study file calls them, and what the form does
MOMENTS = {"intake": "At the start", "match": "After each match or clip", "end": "At the end"}
SCALE = "kind=likert"


class OwnItem(Section):
    text: Annotated[Text, Field(min_length=1)] = key(..., "Question", "As participants will read it.")
    kind: Literal["likert", "choice", "text", "pick", "order"] = key(
        "likert",
        "Kind of answer",
        "Opponents are compared at the end of live play.",
        choices={
            "likert": "A point on a scale",
            "choice": "One of several answers",
            "text": "Their own words",
            "pick": "One of their opponents",
            "order": "Their opponents, in order",
        },
    )
    when: Literal["intake", "match", "end"] = key(
        "end",
        "When it is asked",
        "To ask after each clip, also choose these questions under Judging.",
        choices=MOMENTS,
        when="kind=likert|choice|text",
    )
    low: int = key(Item.low, "Lowest point", "The number at one end of the scale.", when=SCALE)
    high: int = key(Item.high, "Highest point", "The number at the other end.", when=SCALE)
    labels: list[Line] = key(
        [], "Labels", "One on each line: two for the ends, or one for every point.", when=SCALE
    )
    options: list[Line] = key([], "Answers", "Two or more, one on each line.", when="kind=choice")
    optional: bool = key(False, "It may be skipped", "Otherwise it needs an answer.")
    id: Line = key(
        "", "Name in tables", "Letters, digits, -, _ and . only.", rare=True, blank="q1, q2 and so on"
    )
    reversed: bool = key(
        False, "Reversed", "A high answer counts as low in an average.", rare=True, when=SCALE
    )
    from_match: int = key(
        1, "First match after which it is asked", "Counted from 1.", rare=True, when="when=match"
    )
    max_length: int = key(Item.max_length, "Longest answer", "In characters.", rare=True, when="kind=text")


class OwnScale(Section):
    id: Line = key(..., "Name in tables", "Letters, digits, -, _ and . only.")
    title: Line = key("", "Title", "Reports show it.", blank="Its name")
    items: list[Line] = key(..., "Questions in it", "Their names in tables, one on each line.")


class Own(Section):
    items: list[OwnItem] = key(
        [], "Questions", "Once saved, they join the list of questionnaires.", each="question"
    )
    title: Line = key("", "Title of your questions", "Reports show it.", rare=True, blank=OWN_TITLE)
    version: int = key(1, "Version", "Raise it when the wording changes.", rare=True)
    adapted_from: Line = key("", "Adapted from", "Participants and reports show this credit.", rare=True)
    scales: list[OwnScale] = key(
        [],
        "Averages",
        "Each is over questions that have one scale and one moment.",
        rare=True,
        each="average",
    )
    believability: Line = key("", "Average that says how human", "Its name in tables.", rare=True)
    experience: Line = key("", "Question on experience", "Its name in tables.", rare=True)


class Written(Section):
    """What the form holds beside the study file's keys."""

    own: Own = key(Own(), OWN_TITLE, "Ask whatever the questionnaires do not.")


def on_offer(kept: Mapping[str, Mapping[str, Any]]) -> dict[str, Instrument]:
    """The built-in instruments, and a study's own copies."""
    return builtin_instruments() | {name: parse_instrument(each) for name, each in kept.items()}


def written(values: Mapping[str, Any]) -> Instrument:
    """From what was typed under `own`. It raises pydantic's error or ours."""
    Written.model_validate({"own": {name: values[name] for name in Own.model_fields if name in values}})
    taken = {item.get("id", "").casefold() for item in values["items"]}
    free = (f"q{n}" for n in count(1) if f"q{n}" not in taken)
    items = [item if "id" in item else {"id": next(free), **item} for item in values["items"]]
    return parse_instrument({"format": 1, "name": "own", "title": OWN_TITLE, **values, "items": items}, "own")


def preview(instrument: Instrument, name: str, moments: Iterable[str] = MOMENTS) -> list[dict[str, Any]]:
    """For each moment, what `surveys/questions.html` needs. `name` keeps its fields apart from the page's others."""
    opponents = ("An opponent", "Another opponent")
    return [
        {
            "moment": MOMENTS[moment],
            "questions": [
                Question(instrument, item, f"{name}-{item.id}", code_names=opponents) for item in items
            ],
            "credits": {instrument.adapted_from} - {""},
        }
        for moment in moments
        if (items := instrument.items_at(moment))
    ]
