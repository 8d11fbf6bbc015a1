"""What the CSV and the badges of a leaderboard of forced choices or ratings hold."""

from collections.abc import Mapping

from humanness.scoring.choices.document import Ranked
from humanness.scoring.report.rating_tables import is_provisional
from humanness.scoring.report.text_table import decimal, one_line, span
from humanness.scoring.votes.document import EntrantRow, RatedPlayer, RatedScale, Results
from judging.boards.headlines import scale_words
from judging.formats import places, signed

Cells = list[tuple[str, object]]
_COUNTS = ("rank", "rank_low", "rank_high", "provisional", "choices", "judges", "matches")
_LONGEST_QUESTION = 48  # letters on a badge


def _is(player: Ranked | RatedPlayer, entrant: EntrantRow) -> bool:
    return player["kind"] == "human" if entrant["kind"] == "human" else player["name"] == entrant["name"]


def _ranked(results: Results, entrant: EntrantRow) -> Ranked | None:
    return next((each for each in results["ranking"]["entrants"] if _is(each, entrant)), None)


def _rated(scale: RatedScale, entrant: EntrantRow) -> RatedPlayer | None:
    return next((each for each in scale["means"] if _is(each, entrant)), None)


def _cells(name: str, source: Mapping[str, object] | None, value: str, *more: str) -> Cells:
    figures = source or {}
    return [
        (name, figures.get(value)),
        *((f"{name}_{key}", figures.get(key)) for key in ("low", "high", *more)),
    ]


def figures_of(results: Results, entrant: EntrantRow) -> Cells:
    """Each with the heading of its column, which is the same for every entrant."""
    cells: Cells = []
    if "ranking" in results:
        own = _ranked(results, entrant)
        cells += _cells("strength", own, "strength", *_COUNTS)
        cells += _cells("preferred", own and own["preferred"], "value")
    for scale in results["ratings"]["scales"] if "ratings" in results else ():
        name = f"mean_{scale['id']}"
        cells += _cells(name, _rated(scale, entrant), "mean", "provisional", "n", "judges", "clips")
        cells += [(f"{name}_question", scale["title"]), (f"{name}_scale", scale_words(scale))]
    return cells


def badge_text(results: Results, entrant: EntrantRow) -> str:
    """A rating's is of the first question."""
    if results["question"] == "choice":
        if not (own := _ranked(results, entrant)):
            return "not compared"
        rank = f"rank {places(own)}" if own["rank"] else "provisional" if own["provisional"] else "unranked"
        return f"strength {signed(own['strength'])} ({span(own)}), {rank}"
    scales = results["ratings"]["scales"] if "ratings" in results else []
    if not (scales and (mean := _rated(scale := scales[0], entrant))):
        return "not rated"
    question = one_line(scale["title"])
    question = question if len(question) <= _LONGEST_QUESTION else f"{question[: _LONGEST_QUESTION - 1]}…"
    interval = "" if mean["low"] is None else f" ({span(mean)})"
    doubts = ", provisional" * is_provisional(mean) + "".join(
        f", {flag}" for flag in ("retired", "unreliable") if flag in entrant["flags"]
    )
    return f"{question} {decimal(mean['mean'])}{interval} on {scale_words({**scale, 'labels': []})}{doubts}"
