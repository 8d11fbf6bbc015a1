"""A Ranking as tables and sentences, and as the terminal shows it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import cast

from humanness.scoring.choices.by_group import RankingBy
from humanness.scoring.choices.document import Ranked, Ranking
from humanness.scoring.errors import listing
from humanness.scoring.report.result_tables import counted
from humanness.scoring.report.terminal import chart_text, table_text
from humanness.scoring.report.text_table import NOTHING, TextTable, decimal, one_line, percent, span
from humanness.scoring.votes.document import Estimate, Share

PREFERRED = "How often each bot is preferred to a person"
MOST_IN_A_TABLE = 12  # A matrix of more entrants, or a list of their pairs, fits no page.


def label(entrant: Ranked) -> str:
    return entrant["name"] + {"control": " (control)", "human": " (people)"}.get(entrant["kind"] or "", "")


def with_intervals(ranking: Ranking) -> str:
    return f"with {'running ' if ranking['running'] else ''}95% intervals"


def preferences(ranking: Ranking) -> list[tuple[Ranked, Estimate]]:
    return [(each, share) for each in ranking["entrants"] if (share := each["preferred"])]


def separated(gap: Estimate) -> str:
    return "yes" if gap["low"] > 0 or gap["high"] < 0 else "no"


def strength_table(ranking: Ranking) -> TextTable:
    clusters = ranking["clusters"]
    header = ["Entrant", "Rank", "Strength", "95% interval", "Choices", "Judges"]
    header += [clusters.title()] if clusters else []
    rows = [
        [label(each), _rank(each), decimal(each["strength"]), span(each)]
        + [str(count) for count in (each["choices"], each["judges"], each["matches"])]
        for each in ranking["entrants"]
    ]
    caption = f"Natural-log odds with mean 0, {with_intervals(ranking)}. The rank range is in brackets."
    return TextTable("Strengths", header, [row[: len(header)] for row in rows], 1, caption)


def preferred_table(ranking: Ranking) -> TextTable:
    rows = [
        [label(each), percent(share["value"]), span(share, 100, 1)] for each, share in preferences(ranking)
    ]
    caption = "From the model, so choices against other bots count too. A tie is half, and 50% is level with people."
    return TextTable(PREFERRED, ["Entrant", "Preferred %", "95% interval"], rows, 1, caption)


def wins_table(ranking: Ranking) -> TextTable:
    entrants, wins, ties = ranking["entrants"][:MOST_IN_A_TABLE], ranking["wins"], ranking["ties"]
    places = range(len(entrants))

    def cell(a: int, b: int) -> str:
        if not wins[a][b] + wins[b][a] + ties[a][b]:
            return NOTHING
        return f"{wins[a][b]} ({ties[a][b]})" if ties[a][b] else str(wins[a][b])

    rows = [[f"{a + 1}. {label(entrants[a])}", *(cell(a, b) for b in places)] for a in places]
    caption = "How often the row was chosen over the column, which has the same number. Ties are in brackets."
    header = ["Entrant", *(str(n + 1) for n in places)]
    return TextTable("Wins", header, rows, 1, caption + _only_the_strongest(ranking))


def gap_table(ranking: Ranking) -> TextTable:
    shown = {each["name"] for each in ranking["entrants"][:MOST_IN_A_TABLE]}
    rows = [
        [gap["first"], gap["second"], decimal(gap["value"]), span(gap), separated(gap)]
        for gap in ranking["differences"]
        if gap["second"] in shown
    ]
    caption = "First less second. Each interval stands alone; rank ranges allow for there being many."
    header = ["First", "Second", "Difference", "95% interval", "Separated"]
    return TextTable("Differences in strength", header, rows, 2, caption + _only_the_strongest(ranking))


def choices_sentence(ranking: Ranking) -> str:
    text = f"{counted(ranking['choices'], 'choice')} from {counted(ranking['judges'], 'judge')}."
    if side := ranking["side"]:
        text += f" Being first adds {decimal(side['value'])} to a strength ({span(side)})."
    elif ranking["entrants"]:
        text += " A bias to one side cannot be measured, because the order follows from who is shown."
    return text


def ranking_text(ranking: Ranking) -> str:
    blocks = []
    if ranking["entrants"]:
        strengths = strength_table(ranking)
        blocks.append(f"{table_text(strengths)}\n{strengths.caption}")
    if shares := preferences(ranking):
        bars = [
            (label(each), cast(Share, {**share, "provisional": each["provisional"]}))
            for each, share in shares
        ]
        blocks += [table_text(preferred_table(ranking)), chart_text(bars)]
    return "\n\n".join([*blocks, "\n".join([choices_sentence(ranking), *map(one_line, ranking["notes"])])])


def by_entrant(by: RankingBy) -> dict[str, dict[str, Ranked]]:
    """By each entrant's label, and then by group."""
    found: dict[str, dict[str, Ranked]] = defaultdict(dict)
    for group in by["groups"]:
        for each in group["results"]["entrants"]:
            found[label(each)][group["name"]] = each
    return found


def ranking_group_tables(by: RankingBy) -> Iterator[TextTable]:
    column = by["column"]
    every = [(name, group, each) for name, groups in by_entrant(by).items() for group, each in groups.items()]
    rows = [
        [
            name,
            group,
            _rank(each),
            decimal(each["strength"]),
            span(each),
            str(each["choices"]),
            str(each["judges"]),
        ]
        for name, group, each in every
    ]
    header = ["Entrant", column, "Rank", "Strength", "95% interval", "Choices", "Judges"]
    caption = "Each group is fitted on its own, and its strengths have mean 0 over its own entrants."
    yield TextTable(f"Strengths, by {column}", header, rows, 2, caption)
    rows = [
        [name, group, percent(share["value"]), span(share, 100, 1)]
        for name, group, each in every
        if (share := each["preferred"])
    ]
    if rows:
        yield TextTable(
            f"{PREFERRED}, by {column}", ["Entrant", column, "Preferred %", "95% interval"], rows, 2
        )
    rows = [
        [
            gap["entrant"],
            gap["first"],
            gap["second"],
            gap["against"],
            decimal(lead["value"]),
            span(lead),
            "provisional" if lead["provisional"] else separated(lead),
        ]
        for gap in sorted(by["differences"], key=lambda each: each["entrant"])
        for lead in [gap["strength"]]
    ]
    if rows:
        header = ["Entrant", "First", "Second", "Against", "Difference", "95% interval", "Separated"]
        caption = (
            "The entrant's lead in strength, over people or over the mean of the entrants in both groups: first "
            "group less second. Each interval stands alone, so among many, one in twenty may miss by chance."
        )
        yield TextTable(f"Differences between groups: Strengths, by {column}", header, rows, 3, caption)


def group_notes(by: RankingBy) -> list[str]:
    """The notes on the grouping, then each group's own."""
    having = defaultdict(list)
    for group in by["groups"]:
        for note in group["results"]["notes"]:
            having[note].append(f"“{group['name']}”")
    return by["notes"] + [f"In {listing(groups, len(groups))}: {note}" for note, groups in having.items()]


def _only_the_strongest(ranking: Ranking) -> str:
    return (
        f" The strongest {MOST_IN_A_TABLE} are shown." if len(ranking["entrants"]) > MOST_IN_A_TABLE else ""
    )


def _rank(entrant: Ranked) -> str:
    if entrant["rank"] is None:
        return "provisional" if entrant["provisional"] else NOTHING
    if entrant["rank_low"] == entrant["rank_high"]:
        return str(entrant["rank"])
    return f"{entrant['rank']} ({entrant['rank_low']}–{entrant['rank_high']})"
