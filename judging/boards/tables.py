"""Strengths and mean ratings, laid out as scores are."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import cast

from humanness.scoring.choices.document import Ranked, Ranking
from humanness.scoring.questionnaires.document import ClipMean
from humanness.scoring.report.explain import RUNNING
from humanness.scoring.report.ranking_tables import gap_table, preferences, wins_table
from humanness.scoring.report.rating_tables import is_provisional
from humanness.scoring.report.result_tables import counted
from humanness.scoring.report.text_table import decimal, span
from humanness.scoring.votes.document import EntrantRow, RatedPlayer, RatedScale, Results, unscored
from judging.boards.marks import TAGS, Bar
from judging.formats import percent, places, signed

PEOPLE = "Real people"
_TOO_FEW = "It comes from fewer than five judges or five matches, so more could move it outside its interval."
_OF_LIVE_PLAY = "empty_lobby"  # a flag that says nothing of clips


@dataclass(frozen=True)
class Row:
    entrant: EntrantRow
    counts: str
    figure: str = ""  # none where it was not judged
    interval: str = ""
    bar: Bar | None = None
    provisional: bool = False
    places: str = ""

    @property
    def tags(self) -> list[tuple[str, ...]]:
        own = {*self.entrant["flags"], self.entrant["kind"], "provisional" * self.provisional} - {
            _OF_LIVE_PLAY
        }
        return [
            (tag, title, _TOO_FEW if tag == "provisional" else meaning, colour)
            for tag, (title, meaning, colour) in TAGS.items()
            if tag in own
        ]


@dataclass(frozen=True)
class Board:
    id: str
    measure: str
    axis: tuple[str, str, str]
    rows: list[Row]
    title: str = ""
    ends: list[str] = field(default_factory=list)  # what the two ends of a scale were called
    chance: float | None = None

    @property
    def band(self) -> Bar | None:
        return next((row.bar for row in self.rows if row.entrant["kind"] == "baseline"), None)

    @property
    def has_ranks(self) -> bool:
        return any(row.places for row in self.rows)

    @property
    def has_ranges(self) -> bool:
        return any("–" in row.places for row in self.rows)

    @property
    def has_builds(self) -> bool:
        return any(row.entrant["build"] for row in self.rows)

    @property
    def key(self) -> list[tuple[str, ...]]:
        return list(dict.fromkeys(tag for row in self.rows for tag in row.tags))


def _finder(results: Results) -> Callable[[Ranked | RatedPlayer], EntrantRow]:
    """Gives a player's build and flags."""
    bots = {each["name"]: each for each in results["entrants"]}

    def find(player: Ranked | RatedPlayer) -> EntrantRow:
        if player["kind"] == "human":
            return unscored(PEOPLE, "baseline")
        return bots.get(player["name"]) or unscored(player["name"], player["kind"] or "bot")

    return find


def _with_the_rest(rows: list[Row], results: Results, lack: str) -> list[Row]:
    shown = {row.entrant["name"] for row in rows if row.entrant["kind"] != "baseline"}
    return rows + [Row(each, lack) for each in results["entrants"] if each["name"] not in shown]


def _bar(value: float, low: float, high: float, start: float, end: float) -> Bar:
    """An interval that is wider than the axis is cut off at its ends."""
    return Bar(*(min(max((each - start) / (end - start), 0), 1) for each in (value, low, high)))


def strength_board(results: Results, entrants: list[Ranked]) -> Board:
    """The axis fits these entrants. A provisional one's interval may be far too wide to draw."""
    find, ranking = _finder(results), results["ranking"]
    firm = [end for each in entrants if not each["provisional"] for end in (each["low"], each["high"])]
    reach = math.ceil(max(map(abs, [1, *firm, *(each["strength"] for each in entrants)])))

    def row(each: Ranked) -> Row:
        source = counted(each["matches"], "match", "matches")
        if each["kind"] == "human":
            source = counted(ranking["people"], "person", "people")
        return Row(
            find(each),
            f"{counted(each['choices'], 'choice')}, {counted(each['judges'], 'judge')}, {source}",
            signed(each["strength"]),
            span(each),
            _bar(each["strength"], each["low"], each["high"], -reach, reach),
            each["provisional"],
            places(each) if each["rank"] else "",
        )

    return Board("strengths", "Strength", (f"−{reach}", "0", f"+{reach}"), list(map(row, entrants)))


def preferred_board(results: Results) -> Board:
    find, people = _finder(results), people_in(results["ranking"])
    rows = [
        Row(
            find(each),
            "",
            percent(share["value"]),
            f"{percent(share['low'])} to {percent(share['high'])}",
            Bar.of(share),
            each["provisional"] or bool(people and people["provisional"]),
        )
        for each, share in preferences(results["ranking"])
    ]
    return Board("preferred", "Preferred", ("0%", "50%", "100%"), rows, chance=0.5)


def people_in(ranking: Ranking) -> Ranked | None:
    return next((each for each in ranking["entrants"] if each["kind"] == "human"), None)


def _matrix(results: Results) -> dict[str, object]:
    ranking, find = results["ranking"], _finder(results)
    table, wins, ties = wins_table(ranking), ranking["wins"], ranking["ties"]
    rows = [
        (
            find(ranking["entrants"][a])["name"],
            [(cell, wins[a][b] > wins[b][a]) for b, cell in enumerate(cells[1:])],
        )
        for a, cells in enumerate(table.rows)
    ]
    return {"rows": rows, "has_ties": any(map(any, ties)), "left_out": len(wins) - len(rows)}


def choice_boards(results: Results) -> dict[str, object] | None:
    if not (ranking := results.get("ranking")):
        return None
    strengths, find = strength_board(results, ranking["entrants"]), _finder(results)
    names = {each["name"]: find(each)["name"] for each in ranking["entrants"]}
    gaps = gap_table(ranking)
    header = ["Player", "Compared with", "Gap in strength", "95% interval", "A clear gap?"]
    rows = [[names[first], names[second], *rest] for first, second, *rest in gaps.rows]
    return {
        "strengths": replace(
            strengths, rows=_with_the_rest(strengths.rows, results, "Not compared with the rest")
        ),
        "preferred": preferred_board(results),
        "matrix": _matrix(results),
        "differences": replace(gaps, header=header, rows=rows, caption=""),
        "running": RUNNING if ranking["running"] else "",
    }


def rating_boards(results: Results) -> list[Board]:
    find = _finder(results)

    def row(scale: RatedScale, player: RatedPlayer) -> Row:
        mean, low, high = player["mean"], player["low"], player["high"]
        bar = _bar(
            mean, mean if low is None else low, mean if high is None else high, scale["low"], scale["high"]
        )
        counts = counted(player["n"], "rating")
        if "clips" in player:
            spread = cast(ClipMean, player)
            counts += f", {counted(spread['judges'], 'judge')}, {counted(spread['clips'], 'clip')}"
        interval = "" if low is None else span(player)
        return Row(find(player), counts, decimal(mean), interval, bar, is_provisional(player))

    def board(number: int, scale: RatedScale) -> Board:
        rows = _with_the_rest([row(scale, each) for each in scale["means"]], results, "No ratings")
        axis = decimal(scale["low"], 0), "", decimal(scale["high"], 0)
        return Board(f"rating{number}", "Mean", axis, rows, scale["title"], scale["labels"])

    scales = results["ratings"]["scales"] if "ratings" in results else []
    return [board(number, scale) for number, scale in enumerate(scales, 1)]


def own_boards(results: Results, name: str, *, sees_others: bool) -> list[Board]:
    """For a bot's own page. Its rank and people's figure come from others' results, which may be unpublished."""

    def narrowed(board: Board) -> Board:
        own = [row for row in board.rows if row.entrant["name"] == name and row.figure]
        people = [row for row in board.rows if row.entrant["kind"] == "baseline" and row not in own]
        rows = own + people if own and sees_others else [replace(row, places="") for row in own]
        # Its flags stand at the top of that page.
        return replace(
            board,
            rows=[replace(row, entrant=unscored(row.entrant["name"], row.entrant["kind"])) for row in rows],
        )

    boards = []
    if ranking := results.get("ranking"):
        shown = [each for each in ranking["entrants"] if sees_others or each["name"] == name]
        boards = [strength_board(results, shown), preferred_board(results)]
    return [board for board in map(narrowed, [*boards, *rating_boards(results)]) if board.rows]
