"""Ratings of clips as tables to read: one for each question, under its own wording."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, cast

from humanness.scoring.errors import listing
from humanness.scoring.questionnaires.document import Analysis, ClipMean, Coefficient, Question
from humanness.scoring.report.result_tables import counted
from humanness.scoring.report.text_table import TextTable, decimal, p_value, span
from humanness.scoring.votes.document import Mean

EVERYONE = "(all)"


@dataclass(frozen=True)
class Asked:
    """A scale or an item that has means."""

    of: Literal["scale", "item"]
    label: str
    title: str
    means: Mapping[str, Mean]  # By opponent, in the order to show.
    question: Question | None  # Only ratings of clips record it.
    in_scale: bool = False

    @property
    def range(self) -> str:
        """Such as "from 1 (Not at all) to 7 (Completely)"."""
        if not self.question or self.question["low"] is None:
            return ""
        low, high = (f" ({end})" if end else "" for end in self.question["ends"] or ["", ""])
        return f"from {self.question['low']}{low} to {self.question['high']}{high}"


def asked(analysis: Analysis) -> list[Asked]:
    """Scales, then items. Where a scale only repeats its one item, they are shown once, in the item's words."""
    clips, order = analysis.get("clip_ratings"), [*analysis["opponents"], ""]
    found: list[Asked] = []
    repeated, in_scales = set[str](), set[str]()

    def ordered(means: Mapping[str, Mean]) -> dict[str, Mean]:
        return {name: means[name] for name in order if name in means}

    for label, means in analysis["scales"].items():
        question = clips["scales"][label] if clips else None
        members = question["items"] if question else [label]
        in_scales.update(members)
        if len(members) == 1 and analysis["items"].get(members[0]) == means:
            repeated.add(members[0])
            question = clips["items"][members[0]] if clips else None
        found.append(Asked("scale", label, _title(label, question), ordered(means), question))
    for label, means in analysis["items"].items():
        if label not in repeated:
            question = clips["items"][label] if clips else None
            found.append(
                Asked("item", label, _title(label, question), ordered(means), question, label in in_scales)
            )
    return sorted(found, key=lambda each: each.in_scale)


def _title(label: str, question: Question | None) -> str:
    if not question:
        return label
    return question["text"] if "items" in question else f"“{question['text']}”"


def ratings_sentence(analysis: Analysis) -> str:
    clips = analysis["clip_ratings"]
    source = (
        f" from {counted(clips['matches'], 'match', 'matches')}" if clips["matches"] < clips["clips"] else ""
    )
    return (
        f"{counted(analysis['people'], 'judge')} gave {counted(analysis['answers'], 'answer')} on "
        f"{counted(clips['clips'], 'clip')}{source}."
    )


def rating_tables(analysis: Analysis) -> Iterator[TextTable]:
    clips = analysis["clip_ratings"]
    differences = dict(clips["differences"])
    for each in asked(analysis):
        rows = [[name or EVERYONE, *mean_cells(mean)] for name, mean in each.means.items()]
        caption = f"Mean {each.range}." if each.range else "Mean."
        if each.question and (members := each.question.get("items")):
            caption += f" Of {listing([f'“{_wording(analysis, item)}”' for item in members], 20)}, after any reversal."
            if (alpha := analysis["alpha"].get(each.label)) is not None:
                caption += f" Cronbach's α is {decimal(alpha)}."
        caption += " As answered, before any reversal." * each.in_scale
        header = ["Player", *mean_header(each.means)]
        yield TextTable(each.title, header, rows, 1, f"{caption} {allowing(each.means)}")
        if gaps := differences.pop(each.label, None):
            yield TextTable(
                f"Differences between players: {each.title}",
                ["First", "Second", *GAP_HEADER, "Holm p"],
                [[gap["first"], gap["second"], *gap_cells(gap), p_value(gap["p_holm"])] for gap in gaps],
                2,
                "First less second. Each interval stands alone; Holm's p allows for there being many.",
            )


def _wording(analysis: Analysis, label: str) -> str:
    """An item's wording, or its label if nobody answered it."""
    question = analysis["clip_ratings"]["items"].get(label)
    return question["text"] if question else label


def of_clips(means: Mapping[str, Mean]) -> bool:
    return any("clips" in mean for mean in means.values())


def is_provisional(mean: Mean) -> bool:
    return "clips" in mean and cast(ClipMean, mean)["provisional"]


def allowing(means: Mapping[str, Mean]) -> str:
    if not of_clips(means):
        return "Intervals are clustered by person."
    few = " A provisional mean has fewer than five judges or matches." * any(
        map(is_provisional, means.values())
    )
    return f"Intervals allow for judges and clips.{few}"


def mean_header(means: Mapping[str, Mean]) -> list[str]:
    return ["Mean", "95% interval", *(["Ratings", "Judges", "Clips"] if of_clips(means) else ["n"])]


def mean_cells(mean: Mean) -> list[str]:
    counts = [mean["n"]]
    if "clips" in mean:
        counts += [cast(ClipMean, mean)["judges"], cast(ClipMean, mean)["clips"]]
    return [decimal(mean["mean"]), span(mean) + " (provisional)" * is_provisional(mean), *map(str, counts)]


GAP_HEADER = ["Difference", "95% interval", "p"]


def gap_cells(gap: Coefficient) -> list[str]:
    return [decimal(gap["estimate"]), span(gap), p_value(gap["p"])]
