import json

import pandas as pd
import pytest
from typer.testing import CliRunner

import humanness
from humanness_site.cli.main import app
from tests.humanness.scoring.choices.made_up import results, rows


@pytest.fixture
def run(write):
    def invoke(table, *words):
        path = write(pd.DataFrame(table).to_csv(index=False))
        return CliRunner().invoke(app, ["rank", str(path), *map(str, words)])

    return invoke


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_command_and_the_library_agree(run):
    strengths = humanness.rank(pd.DataFrame(rows()), running=True, unranked="dice")
    assert json.loads(run(rows(), "--json", "--running", "--unranked", "dice").stdout) == strengths.to_dict()
    assert run(rows(), "--running", "--unranked", "dice").stdout.strip() == repr(strengths)
    assert "preferred to a person" in repr(strengths)
    entrants = strengths.entrants.set_index("name")
    assert entrants["preferred_low"].isna().tolist() == [True, False, False, False]
    assert entrants["rank"].isna().tolist() == [False, False, False, True]
    assert len(strengths.differences) == 6
    assert strengths.plot().axes[0].get_yticklabels()[0].get_text() == "human (people)"


def test_bad_input_ends_with_status_2(run):
    apart, stranger = run(results("a>b c>d")), run(rows(), "--unranked", "nobody")
    assert (apart.exit_code, stranger.exit_code) == (2, 2)
    assert "('a' and 'b') and ('c' and 'd')" in apart.stderr and "'nobody'" in stranger.stderr


def test_the_report_has_every_part_and_keeps_names_as_text(run, tmp_path):
    strengths = {"ann": 1, "<b>$x$": 0, **{f"bot{n}": n / 20 for n in range(12)}}
    assert run(rows(strengths=strengths), "--report", tmp_path / "r.html").exit_code == 0
    page = (tmp_path / "r.html").read_text()
    for words in ("Strengths.", "preferred to a person.", "Matrix of wins.", "strongest 12", "Bradley–Terry"):
        assert words in page
    assert "<b>$x$" not in page and "&lt;b&gt;$x$" in page


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_groups_come_from_a_column_or_from_the_participants(run, write, tmp_path):
    skill = {f"j{n}": "high" if n % 2 else "low" for n in range(15)}
    people = write(
        "judge,skill\n" + "".join(f"{who},{level}\n" for who, level in skill.items()), "people.csv"
    )
    table = [row | {"skill": skill[row["judge"]]} for row in rows()]
    strengths = humanness.rank(pd.DataFrame(table), by="skill")
    joined = run(rows(), "--by", "skill", "--participants", people, "--json", "--report", tmp_path / "r.html")
    assert json.loads(joined.stdout) == strengths.to_dict()
    assert strengths.groups["group"].tolist() == ["high"] * 4 + ["low"] * 4
    assert strengths.group_differences["entrant"].tolist() == ["dice", "mirror", "rails"]
    for shown in (repr(strengths), (tmp_path / "r.html").read_text()):
        assert "Differences between groups: Strengths, by skill" in shown
    assert "names no column" in run(rows(), "--by", "skill").stderr
