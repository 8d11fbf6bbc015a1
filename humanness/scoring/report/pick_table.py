"""Picks of the human as a table to read."""

from humanness.scoring.report.text_table import TextTable, decimal, p_value, percent, span
from humanness.scoring.votes.document import Picks

EXPLANATION = (
    "Players met several opponents at once, and picked one as the human. Chance is what blind picking would give. "
    "Picks do not enter H."
)


def picks_sentence(picks: Picks) -> str:
    return (
        f"Picks: {picks['picks']}. Players who made them: {picks['judges']}. "
        f"Picks with a person among the opponents: {picks['with_a_person']}."
    )


def pick_table(picks: Picks) -> TextTable:
    header = [
        "Opponent",
        "Offered",
        "Picked",
        "%",
        "95% interval",
        "Chance, %",
        "Holm p",
        "Confidence, 1 to 5",
    ]
    rows = [
        [
            each["name"],
            str(each["offered"]),
            str(each["picked"]),
            percent(each["value"]),
            span(each, 100, 1),
            percent(each["chance"]),
            p_value(each["p_holm"]),
            decimal(each["confidence"], 1),
        ]
        for each in picks["options"]
    ]
    return TextTable("Picked as the human", header, rows, caption=f"{EXPLANATION} {picks_sentence(picks)}")
