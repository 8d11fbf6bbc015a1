"""Small tables for the tests of layouts, and what was read from them."""

import csv
import io
import json

from humanness.scoring.questionnaires.instruments import parse_instrument

A, B = [6, 5, 7], [2, 3, 1]
USUAL = {"ada": 6, "bo": 2}
WORDING = "How human was it?"


def instrument(low=1, high=7):
    item = {"id": "fun", "text": WORDING, "low": low, "high": high}
    return parse_instrument({"format": 1, "name": "mine", "items": [item]})


def text(*columns):
    """A table from its columns, each with its header rows first."""
    out = io.StringIO()
    csv.writer(out).writerows(zip(*columns, strict=True))
    return out.getvalue()


def plain(*more, fun=A + B):
    return text(["judge", *"pqrpqr"], ["opponent", *["ada"] * 3, *["bo"] * 3], ["fun", *fun], *more)


def qualtrics(*columns, ids=True, status=(0, 0, 0)):
    """Each column is its header, wording, import id and three cells."""
    own = [
        ["StartDate", "Startdatum", "startDate", *["2026-01-01 10:00:00"] * 3],
        ["Status", "Antworttyp", "status", *status],
        ["Progress", "Fortschritt", "progress", 100, 40, 7],
        ["ResponseId", "Antwort-ID", "_recordId", "R_1", "R_2", "R_3"],
    ]
    return text(*([*c[:2], *[json.dumps({"ImportId": c[2]})] * ids, *c[3:]] for c in [*own, *columns]))


def means(answers):
    found = {}
    for (item, opponent), mean in (
        answers.frame.groupby(["item", "opponent"])["number"].mean().dropna().items()
    ):
        found.setdefault(item, {})[opponent] = round(mean, 2)
    return found


def said(answers):
    return " ".join(answers.warnings + answers.reading.sentences())
