"""Tables and interval charts as plain text."""

from collections.abc import Sequence
from typing import Any

from rich.cells import cell_len, set_cell_size

from scoring.grid import Grid, one_line
from scoring.result_grids import crowd_sentence, score_grid, shown_scores, standing

_CHART_WIDTH = 51  # Two points a character.
_LABEL_WIDTH = 26


def grid_text(grid: Grid) -> str:
    """No cell is ever cut or wrapped, so the output can be searched and piped."""
    rows = [[one_line(cell) for cell in row] for row in [grid.header, *grid.rows]]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["─" * width for width in widths])

    def pad(cell: str, column: int) -> str:
        space = " " * (widths[column] - cell_len(cell))
        return cell + space if column < grid.labels else space + cell

    lines = ("  ".join(pad(cell, n) for n, cell in enumerate(row)).rstrip() for row in rows)
    return "\n".join([one_line(grid.title), *lines])


def chart_text(shares: Sequence[tuple[str, dict[str, Any]]]) -> str:
    """One line a share on an axis from 0 to 100%: a dot at its value, and a bar over its interval."""
    width = min(max(cell_len(label) for label, _ in shares), _LABEL_WIDTH)
    lines = []
    for label, share in shares:
        low, value, high = (round(share[key] * (_CHART_WIDTH - 1)) for key in ("low", "value", "high"))
        line = ["─" if low <= n <= high else " " for n in range(_CHART_WIDTH)]
        line[low], line[high] = "├", "┤"
        line[value] = "○" if share["provisional"] else "●"
        lines.append(f"{set_cell_size(one_line(label), width)}  {''.join(line)}".rstrip())
    axis = "".join(f"{tick}%".ljust(10) for tick in range(0, 101, 20)).rstrip()
    return "\n".join([*lines, " " * (width + 2) + axis])


def results_text(results: dict[str, Any]) -> str:
    scores = shown_scores(results)
    blocks = [grid_text(score_grid(results, score)) for score in scores]
    if scores:
        blocks.insert(
            1, chart_text([(label, share) for label, _, share in standing(results, scores[0]) if share])
        )
    return "\n\n".join([*blocks, "\n".join([crowd_sentence(results), *map(one_line, results["notes"])])])
