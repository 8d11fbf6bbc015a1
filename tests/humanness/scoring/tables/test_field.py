"""Tables as survey tools write them, through the command."""

import json
import shlex

import pytest
from typer.testing import CliRunner

from humanness_site.cli.main import app

HUMAN = "How human did this opponent seem?"
USUAL = {"mirror": 5.5, "rusher": 2.5}
AGREE = "How far do you agree?"


@pytest.fixture
def run(data, monkeypatch):
    monkeypatch.chdir(data / "field")
    return lambda words: CliRunner().invoke(app, [*shlex.split(words), "--json"], catch_exceptions=False)


def means(result):
    assert result.exit_code == 0, result.stderr
    items = json.loads(result.stdout)["items"]
    return {item: {who: round(each["mean"], 2) for who, each in by.items()} for item, by in items.items()}


@pytest.mark.parametrize(
    ("words", "expected", "answers", "said"),
    [
        ("missing-code/export.csv", {"humanness": {"mirror": 6, "rusher": 2}}, 6, "'-99' in 2 cells"),
        (
            "same-header-twice/sections.csv",
            {f"{HUMAN} (column B)": {"": 5.67}, f"{HUMAN} (column C)": {"": 3.33}},
            6,
            "Columns B and C have the same heading",
        ),
        (
            "same-header-twice/everyone.csv",
            {f"{HUMAN} (column B)": {"": 5.5}, f"{HUMAN} (column C)": {"": 2.5}},
            12,
            f"--column 'B={HUMAN} [NAME]'",
        ),
        (
            "same-header-twice/everyone.csv --column 'B=humanness [mirror]' --column 'C=humanness [rusher]'",
            {"humanness": USUAL},
            12,
            "Opponents, from the headings: 'mirror' and 'rusher'",
        ),
        (
            "grid-rows-as-opponents/form.csv",
            {
                f"{AGREE} [The opponent moved like a person.]": {"": 5.5},
                f"{AGREE} [I would play this opponent again.]": {"": 2.5},
            },
            12,
            "--grid-rows opponents",
        ),
        ("filename-as-number/answers.csv", {"humanness": USUAL}, 12, "Left out as ids: 'clip_id'"),
        ("tool-columns/export.csv", {"humanness": {"mirror": 6, "rusher": 2}}, 6, "Row 10 is left out"),
        ("jspsych-csv/ratings-only.csv", {"humanness": {"mirror": 4.5, "rusher": 1.5}}, 12, "from 0"),
        ("jspsych-csv/trials.csv", {"humanness": {"mirror": 4.5, "rusher": 1.5}}, 12, "from 0"),
        (
            "jspsych-csv/trials.csv --instrument qualtrics-loop/instrument.toml",
            {"humanness": USUAL},
            12,
            "0 is read as the lowest point",
        ),
        (
            "surveymonkey-two-headers/export.csv",
            {"How human did each opponent seem?": USUAL, "How much did you enjoy the games?": {"": 4}},
            18,
            "--grid-rows items",
        ),
        (
            "anchor-before-number/answers.csv",
            {"humanness": USUAL, "enjoyment": {"mirror": 6.5, "rusher": 1.5}},
            24,
            "'Very much 7'",
        ),
        ("anchor-before-number/ends.csv", {"enjoyment": {"mirror": 6.5, "rusher": 1.5}}, 12, "'Very much 7'"),
        ("qualtrics-loop/export.csv", {"Q5": USUAL}, 12, "'1_Q5' and '2_Q5' are a loop"),
        (
            "qualtrics-loop/export.csv --instrument qualtrics-loop/instrument.toml",
            {"humanness": USUAL},
            12,
            "are a loop",
        ),
    ],
)
def test_answers(run, words, expected, answers, said):
    result = run(f"analyse {words}")
    assert means(result) == expected
    analysis = json.loads(result.stdout)
    assert (analysis["people"], analysis["answers"]) == (6, answers)
    assert analysis["opponents"] == sorted({who for by in expected.values() for who in by} - {""})
    assert said in result.stderr


@pytest.mark.parametrize("name", ["batch", "radios"])
def test_votes(run, name):
    result = run(f"score mturk-prefixes/{name}.csv")
    results = json.loads(result.stdout)
    assert (results["crowd"]["votes"], results["crowd"]["judges"]) == (12, 4)
    shares = {each["name"]: each["tpa"]["value"] for each in results["entrants"]}
    assert shares == {"mirror": 0.75, "rusher": 0.25, "Ann": 1}
    assert "clip from 'Input.clip', judge from 'WorkerId'" in result.stderr
    assert "Bots: 'mirror' and 'rusher'" in result.stderr


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("analyse tool-columns/export.csv", "Left out as the timing of a page"),
        ("score mturk-prefixes/batch.csv", "Left out as no part of a vote"),
    ],
)
def test_the_report_says_how_the_table_was_read(run, tmp_path, words, said):
    result = run(f"{words} --report {tmp_path / 'r.html'}")
    assert said in result.stderr and said in (tmp_path / "r.html").read_text()


@pytest.mark.parametrize("words", ["analyse tool-columns/export.csv", "score mturk-prefixes/batch.csv"])
@pytest.mark.parametrize("name", ["r.pdf", "r.DOCX", "r.csv"])
def test_a_report_is_not_named_as_another_format(run, tmp_path, words, name):
    result = run(f"{words} --report {tmp_path / name}")
    assert (result.exit_code, result.stdout, list(tmp_path.iterdir())) == (2, "", [])
    assert str(tmp_path / "r.html") in result.stderr


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--column humanness", "must be HEADING=NAME"),
        ("--column fun=x", "names no column. The table has 'StartDate'"),
        ("--grid-rows bots", "opponents or items"),
    ],
)
def test_a_slip_in_an_option_is_named(run, option, cause):
    result = run(f"analyse missing-code/export.csv {option}")
    assert result.exit_code == 2 and cause in result.stderr


def test_a_code_can_be_kept_as_an_answer(run):
    result = run("analyse missing-code/export.csv --missing none")
    assert means(result) == {"humanness": {"mirror": -20.25, "rusher": -23.25}}
