"""Tables and interval charts as plain text."""

from collections.abc import Iterable, Sequence
from textwrap import fill, indent

from rich.cells import cell_len, set_cell_size

from humanness.scoring.errors import listing
from humanness.scoring.planning.document import Effort, Passing, Plan
from humanness.scoring.questionnaires.document import Analysis
from humanness.scoring.report.analysis_tables import analysis_tables, design_sentence
from humanness.scoring.report.group_tables import analysis_group_tables
from humanness.scoring.report.reasons import grouped_reasons, the_line
from humanness.scoring.report.result_tables import (
    counted,
    crowd_sentence,
    score_table,
    shown_scores,
    standing,
)
from humanness.scoring.report.text_table import TextTable, one_line
from humanness.scoring.votes.document import Results, Share

_CHART_WIDTH = 51  # Two points a character.
_LABEL_WIDTH = 26
_PROSE_WIDTH = 80


def table_text(table: TextTable) -> str:
    """No cell is ever cut or wrapped, so the output can be searched and piped."""
    rows = [[one_line(cell) for cell in row] for row in [table.header, *table.rows]]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["─" * width for width in widths])

    def pad(cell: str, column: int) -> str:
        space = " " * (widths[column] - cell_len(cell))
        return cell + space if column < table.labels else space + cell

    lines = ("  ".join(pad(cell, n) for n, cell in enumerate(row)).rstrip() for row in rows)
    return "\n".join([one_line(table.title), *lines])


def chart_text(shares: Sequence[tuple[str, Share]]) -> str:
    """One line a share on an axis from 0 to 100%: a dot at its value, and a bar over its interval."""
    width = min(max(cell_len(label) for label, _ in shares), _LABEL_WIDTH)
    lines = []
    for label, share in shares:
        low, value, high = (
            round(x * (_CHART_WIDTH - 1)) for x in (share["low"], share["value"], share["high"])
        )
        line = ["─" if low <= n <= high else " " for n in range(_CHART_WIDTH)]
        line[low], line[high] = "├", "┤"
        line[value] = "○" if share["provisional"] else "●"
        lines.append(f"{set_cell_size(one_line(label), width)}  {''.join(line)}".rstrip())
    axis = "".join(f"{tick}%".ljust(10) for tick in range(0, 101, 20)).rstrip()
    return "\n".join([*lines, " " * (width + 2) + axis])


def results_text(results: Results) -> str:
    scores = shown_scores(results)
    blocks = [table_text(score_table(results, score)) for score in scores]
    if scores:
        blocks.insert(
            1, chart_text([(label, share) for label, _, share in standing(results, scores[0]) if share])
        )
    blocks += _reasons_text(results)
    return "\n\n".join([*blocks, "\n".join([crowd_sentence(results), *map(one_line, results["notes"])])])


def _reasons_text(results: Results) -> list[str]:
    """Bots with the same reason, such as the lack of a baseline, share one block."""
    blocks = [fill(one_line(line), _PROSE_WIDTH)] if (line := the_line(results)) else []
    for bots, reason in grouped_reasons(results):
        heading = f"{reason.title}: {listing([bot['name'] for bot in bots], len(bots))}. {reason.gist}."
        paragraphs = [reason.why, *([f"{reason.remedy_title}: {reason.remedy}"] if reason.remedy else [])]
        wrapped = (indent(fill(one_line(each), _PROSE_WIDTH - 2), "  ") for each in paragraphs)
        blocks.append("\n".join([one_line(heading), *wrapped]))
    return blocks


def analysis_text(analysis: Analysis) -> str:
    blocks = [_captioned(table) for table in analysis_tables(analysis)]
    blocks.append("\n".join([design_sentence(analysis), *map(one_line, analysis["notes"])]))
    if by := analysis.get("by"):
        blocks.append(groups_text(analysis_group_tables(by), by["notes"]))
    return "\n\n".join(blocks)


def groups_text(tables: Iterable[TextTable], notes: Sequence[str]) -> str:
    return "\n\n".join([*map(_captioned, tables), *map(one_line, notes)])


def _captioned(table: TextTable) -> str:
    return "\n".join(filter(None, [table_text(table), one_line(table.caption)]))


def _effort_lines(effort: Effort, *more: tuple[str, str, str]) -> list[str]:
    rows = [
        (
            "Matches",
            f"{effort['matches']:,}",
            f"{effort['matches_per_bot']:,} a bot, with one clip from each",
        ),
        *more,
        ("Votes", f"{effort['votes']:,}", f"{effort['votes_per_bot']:,} a bot"),
        ("Judges", f"{effort['judges']:,}", f"{counted(effort['clips_per_judge'], 'clip')} each"),
        ("Minutes", f"{effort['minutes']:,}", f"{effort['minutes_per_judge']:g} a judge"),
        ("Cost", f"{effort['cost']:,.2f}", "in the currency of the hourly pay"),
    ]
    return ["", *(f"  {name:8}{amount:>10}   {detail}" for name, amount, detail in rows), ""]


def passing_assumptions(passing: Passing) -> str:
    return (
        f"This assumes that one of the {passing['bots']} bots is a control at {passing['floor']:.2f}, people at "
        f"{passing['baseline']:.2f}, a margin of {passing['margin']:g}, a reach of {passing['reach']:g}, and "
        f"{counted(passing['tries'], 'build')} tried by the bot's author. Careless judges bring people and the "
        "control closer, which takes a larger study."
    )


def plan_text(plan: Plan) -> str:
    bots, when = counted(plan["bots"], "bot"), ", with running intervals" if plan.get("running") else ""
    if plan["precision"] is not None:
        goal = f"To score {bots} to within ±{100 * plan['precision']:g} points{when}:"
    else:
        gap = 100 * (plan["difference"] or 0)
        goal = f"To find a gap of {gap:g} points, four times in five, among {bots}{when}:"
    assumed = (
        f"This assumes a share of {plan['share']:.2f}, and correlations of {plan['rho_match']:.3f} "
        f"within a match and {plan['rho_judge']:.3f} within a judge."
    )
    lines = [goal, *_effort_lines(plan), assumed, *plan["notes"]]
    if passing := plan.get("passing"):
        own = passing["matches_of_people"]
        where = (
            f"who play {own:,} of those matches, without bots"
            if own
            else "who play the bots in those matches"
        )
        lines += [
            "",
            f"For a bot that is level with people to pass {passing['chance']:.0%} of the time{when}:",
            *_effort_lines(passing, ("People", f"{passing['people']:,}", where)),
            passing_assumptions(passing),
        ]
    return "\n".join(lines)
