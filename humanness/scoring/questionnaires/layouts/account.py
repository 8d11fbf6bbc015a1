"""Saying what an answer table was found to hold."""

import pandas as pd

from humanness.scoring.errors import listing, quote
from humanness.scoring.questionnaires.catalogue import NUMBER, Catalogue
from humanness.scoring.questionnaires.layouts.wide import Slot
from humanness.scoring.tables.columns import Column
from humanness.scoring.tables.reader import Table
from humanness.scoring.tables.reading import headings, quoted

_TITLES = {
    "Ratings": (NUMBER, "likert"),
    "Choices": ("choice", "pick"),
    "Orders": ("order",),
    "Free text, which is not analysed": ("text",),
}


def describe(table: Table, placed: list[Slot], frame: pd.DataFrame, catalogue: Catalogue) -> list[str]:
    """`placed` holds the columns of a wide table, and is empty for a long one."""
    roles = [f"{name} from {quote(each.header)}" for name, each in table.named.items() if each.header != name]
    roles = [role for role in roles if not (placed and role.startswith("value "))]
    facts = [f"Columns: {', '.join(roles)}."] if roles else []
    spans = frame.groupby("item", sort=False)["number"].agg(["min", "max"])

    def told(label: str) -> str:
        columns = [slot.column for slot in placed if slot.item == label]
        plain = all(
            label in (each.header, f"{each.header} (column {each.letter})")
            or each.header.startswith(f"{label} [")
            for each in columns
        )
        low, high = spans.loc[label]
        details = [] if plain else [f"from {headings(columns)}"]
        details += [f"{low:g} to {high:g}"] if pd.notna(low) else []
        return quote(label, 120) + (f" ({'; '.join(details)})" if details else "")

    for title, kinds in _TITLES.items():
        labels = [label for label in spans.index if catalogue.items[label].kind in kinds]
        if labels or title == "Ratings":
            facts.append(f"{title}: {listing([told(label) for label in labels], 60) or 'none'}.")
    for slot in placed:
        if slot.item not in spans.index:
            table.reading.leave_out(slot.column, "for want of any answer")
    if not (opponents := sorted(set(frame["opponent"]) - {""})):
        edit = "Opponents: none. If a column names them, head it 'opponent'"
        return [*facts, table.reading.advise(edit, "--column", "HEADING=opponent")]
    columns = dict.fromkeys(slot.opponent for slot in placed if isinstance(slot.opponent, Column))
    sources = [headings(columns)] if columns else [quote(table["opponent"].header)] * ("opponent" in table)
    sources += ["the headings"] * any(slot.opponent and isinstance(slot.opponent, str) for slot in placed)
    return [
        *facts,
        f"{'Players' if 'clip' in table else 'Opponents'}, from {listing(sources)}: {quoted(opponents, 20)}.",
    ]
