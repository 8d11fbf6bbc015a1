"""Ratings of clips. Every rating here is made up."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import humanness
from humanness.scoring.questionnaires.answers import answers_from_rows
from humanness.scoring.questionnaires.instruments import load_instrument
from humanness.scoring.questionnaires.scales import scale_means

WORDING = "How natural is <this> $1 movement$?"
INSTRUMENT = f"""format = 1
name = "movement"
[likert]
low = 1
high = 7
labels = ["Not at all", "Completely"]
[[items]]
id = "natural"
text = "{WORDING}"
[[scales]]
id = "natural"
items = ["natural"]
"""


def crossed(levels, judges=6):
    """Every judge gives each of a player's clips its level."""
    rows = [
        (f"j{judge}", f"{player}{n}", player, level)
        for judge in range(judges)
        for player, own in levels.items()
        for n, level in enumerate(own)
    ]
    return pd.DataFrame(rows, columns=["judge", "clip", "opponent", "natural"])


def ends(row):
    return [row["low"], row["high"]]


def student(values):
    return list(stats.ttest_1samp(values, 0).confidence_interval())


@pytest.mark.parametrize("judges", [6, 60])
def test_more_judges_do_not_make_up_for_few_clips(judges):
    mean = humanness.analyse(crossed({"a": [2, 4, 6]}, judges)).items.iloc[0]
    assert ends(mean) == pytest.approx(student([2, 4, 6]))
    assert mean[["judges", "clips", "provisional"]].tolist() == [judges, 3, True]


def test_more_clips_do_not_make_up_for_few_judges():
    table = crossed({"a": [0] * 30}, 3).assign(natural=np.repeat([2, 3, 7], 30))
    assert ends(humanness.analyse(table).items.iloc[0]) == pytest.approx(student([2, 3, 7]))


def test_clips_of_one_match_count_as_one_and_pair_its_players():
    a, b = [2, 2, 3, 3, 6, 6], [1, 1, 3, 3, 4, 4]
    table = crossed({"a": a, "b": b})
    table["match"] = table["clip"].str[1].astype(int) // 2
    ratings = humanness.analyse(table)
    assert ends(ratings.items.iloc[0]) == pytest.approx(student([2, 3, 6]))
    assert ratings.items.loc[0, ["clips", "matches"]].tolist() == [6, 3]
    assert ends(ratings.differences.iloc[0]) == pytest.approx(student([-1, 0, -2]))
    assert ratings.anova.empty and "take the clips as fixed" in ratings.notes[0]


def test_one_clip_gives_an_interval_for_judges_alone_and_says_so():
    ratings = humanness.analyse(crossed({"a": [0]}, 3).assign(natural=[2, 3, 7]))
    assert ends(ratings.items.iloc[0]) == pytest.approx(student([2, 3, 7]))
    assert "of a come from one clip" in ratings.notes[-1]


def test_method_1_and_other_headings_know_no_clips():
    table = crossed({"a": [2, 4, 6], "b": [1, 2, 2]})
    table["natural"] += np.arange(len(table)) % 4
    long = table.rename(columns={"natural": "value"}).assign(item="natural")
    plain = long.drop(columns="clip")
    assert humanness.analyse(long, method=1).to_dict() == humanness.analyse(plain, method=1).to_dict()
    other = humanness.analyse(long.rename(columns={"clip": "video"}))
    assert other.to_dict() == humanness.analyse(plain).to_dict() and "B=clip" in other.reading[0]
    assert humanness.analyse(long).to_dict() == humanness.analyse(table).to_dict()


def test_a_rating_without_a_clip_is_kept():
    table = crossed({"a": [2, 4, 6]})
    table.loc[1, "clip"] = None
    with pytest.warns(UserWarning, match="name no clip, first in row 1"):
        assert humanness.analyse(table).items.loc[0, ["n", "clips"]].tolist() == [18, 4]


def test_an_export_in_which_a_trial_shows_one_entrant_twice(write, tmp_path):
    dice, path = np.random.default_rng(1), write(INSTRUMENT, "movement.toml")
    rows = [
        {
            "judge": f"j{judge}",
            "trial": str(n + 1),
            "opponent": player,
            "clip": f"c{n}",
            "match": f"m{n // 2}",
        }
        | {"position": str(position), "instrument": "movement", "item": "natural", "condition": "long"}
        | {"value": str(dice.integers(1, 8))}
        for judge in range(5)
        for n, player in enumerate(["human", "mirror"] * 5)
        for position in (1, 2)
    ]
    ratings = humanness.analyse(pd.DataFrame(rows), instrument=path, report=tmp_path / "r.html")
    instrument = load_instrument(path)
    stored = scale_means(answers_from_rows(rows, [instrument]), instrument)
    assert {name: means["natural"] for name, means in stored.items()} == ratings.to_dict()["scales"][
        "natural"
    ]
    assert [stored["human"]["natural"][key] for key in ("n", "judges", "clips")] == [50, 5, 5]
    text, html = repr(ratings), (tmp_path / "r.html").read_text()
    assert text.startswith(f"“{WORDING}”\nPlayer") and "from 1 (Not at all) to 7 (Completely)" in text
    assert "“How natural is &lt;this&gt; $1 movement$?”</text>" in html
    assert "opponent" not in text.lower() and "humanness" not in text.lower()
    with pytest.raises(humanness.InputError, match="already has a different answer"):
        humanness.analyse(pd.DataFrame(rows).drop(columns="position"), instrument=path)
