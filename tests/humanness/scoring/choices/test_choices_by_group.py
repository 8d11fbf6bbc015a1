import numpy as np
import pytest
from scipy.special import logit

from humanness.scoring.choices.by_group import rank_rows_by
from humanness.scoring.choices.ranking import rank
from humanness.scoring.choices.table import choices_from_rows
from tests.humanness.scoring.choices.made_up import STRENGTHS, results, rows


def gaps(table):
    return {gap["entrant"]: gap for gap in rank_rows_by(table, "view")["differences"]}


def width(gap):
    return gap["strength"]["high"] - gap["strength"]["low"]


def test_each_group_is_ranked_alone_and_compared_on_its_lead_over_people():
    near, far = rows(1500, view="a"), rows(1500, 1, strengths=STRENGTHS | {"mirror": -1.6}, view="b")
    by = rank_rows_by(near + far, "view")
    alone = [rank(choices_from_rows(part)) for part in (near, far)]
    assert [group["results"] for group in by["groups"]] == alone
    leads = [
        logit(e["preferred"]["value"]) for each in alone for e in each["entrants"] if e["name"] == "mirror"
    ]
    found = gaps(near + far)
    assert found["mirror"]["strength"]["value"] == pytest.approx(leads[0] - leads[1])
    assert found["mirror"]["strength"]["low"] > 0 and found["mirror"]["against"] == "people"
    assert found["rails"]["strength"]["low"] < 0 < found["rails"]["strength"]["high"]


def test_an_entrant_that_one_group_lacks_moves_no_difference():
    both = results("a>b a>b a<b b>c b<c")
    table = [row | {"view": "x"} for row in both + results("c>d " * 9 + "c<d")]
    found = gaps(table + [row | {"view": "y"} for row in both])
    assert [gap["strength"]["value"] for gap in found.values()] == pytest.approx([0, 0, 0], abs=1e-8)
    assert {gap["against"] for gap in found.values()} == {"mean"}


def test_the_luck_of_clips_that_both_groups_saw_cancels():
    table = [row | {"view": int(row["judge"][1:]) % 2} for row in rows(8000, judges=400, clips=8)]
    renamed = [
        row | {f"{s}_clip": f"{row[f'{s}_clip']} {row['view']}" for s in ("first", "second")} for row in table
    ]
    shared, apart = (np.mean([width(gap) for gap in gaps(each).values()]) for each in (table, renamed))
    assert shared < 0.6 * apart


def test_groups_without_two_entrants_in_common_are_not_compared():
    table = [row | {"view": view} for view, row in zip("xy", results("a=b a=c"), strict=True)]
    by = rank_rows_by(table, "view")
    assert not by["differences"] and "are not compared" in by["notes"][0]
