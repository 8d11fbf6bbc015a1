import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from humanness_site.cli.main import app


def run(*words):
    return CliRunner().invoke(app, [str(word) for word in words])


def test_score_prints_a_table_and_a_chart(data):
    lines = run("score", data / "mora-constructed-votes.csv").stdout.splitlines()
    row, bar = (line for line in lines if line.startswith("NizorBot"))
    assert "46.72" in row and "37.9 to 55.8" in row
    assert bar.index("├") < bar.index("○") < bar.index("┤")


def test_json_stands_alone_on_stdout(data, write, tmp_path):
    text = (data / "mora-constructed-votes.csv").read_text()
    result = run("score", write(text + text.splitlines()[1]), "--json", "--report", tmp_path / "r.html")
    assert json.loads(result.stdout)["crowd"]["votes"] == 427
    assert "Row 429 repeats" in result.stderr
    assert "Row 429 repeats" in (tmp_path / "r.html").read_text()


@pytest.mark.parametrize("row", ["m9,ann", "m1,anne", "m2,ann", "m1,rails"])
def test_play_outside_the_baseline_that_fits_no_person_is_named(tmp_path, row):
    votes, outside = tmp_path / "votes.csv", tmp_path / "outside.csv"
    votes.write_text(
        "player1,player1_kind,player2,player2_kind,verdict,clip\n"
        "ann,human,rails,bot,player1,m1\nbo,human,rails,bot,neither,m2\n"
    )
    outside.write_text("match,player\nm2,bo\n")
    sound = run("score", votes, "--outside-baseline", outside, "--json")
    assert json.loads(sound.stdout)["baseline"]["tpa"]["value"] == 1 and "baseline" not in sound.stderr
    outside.write_text(f"match,player\nm2,bo\n{row}\n")
    stray = run("score", votes, "--outside-baseline", outside, "--json")
    assert stray.stdout == sound.stdout
    assert "change nothing: 1." in stray.stderr and all(cell in stray.stderr for cell in row.split(","))


def test_analyse(data, tmp_path):
    words = ["analyse", data / "olofsson-answers.csv", "--participants", data / "olofsson-participants.csv"]
    assert "−1.556" in run(*words).stdout and "−1.467" in run(*words, "--method", "1").stdout
    result = run(
        *words,
        "--instrument",
        "olofsson-andersson",
        "--finished-only",
        "--json",
        "--report",
        tmp_path / "r.html",
    )
    assert json.loads(result.stdout)["items"]["humanness"]["human"]["n"] == 24
    assert "Did not finish" in (tmp_path / "r.html").read_text()


def test_plan(data):
    assert "70 a bot" in run("plan").stdout
    result = run(
        "plan",
        "--difference",
        0.1,
        "--pilot",
        data / "mora-constructed-votes.csv",
        "--hourly-pay",
        0,
        "--json",
    )
    assert json.loads(result.stdout)["cost"] == 0


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("score nowhere.csv", "Cannot read nowhere.csv"),
        ("score v.csv --fpa-weight 2", "between 0 and 1"),
        ("score v.csv --report v.csv", "overwrite its own input"),
        ("score v.csv --report no/r.html", "Cannot write"),
        ("analyse v.csv --instrument soni", "Built in: bunting"),
        ("plan --bots 0", "number of bots"),
    ],
)
def test_bad_input_ends_with_status_2(write, tmp_path, monkeypatch, words, cause):
    write("clip,judge,player1,player1_kind,verdict\nc,j,a,bot,bot\n", "v.csv")
    monkeypatch.chdir(tmp_path)
    result = run(*words.split(), "--json")
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_standings_load_no_heavy_library():
    modules = ("votes.results", "questionnaires.scales", "planning.allocation")
    code = f"import sys, {', '.join('humanness.scoring.' + name for name in modules)}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "humanness.scoring.votes.results" in loaded and not {"scipy.stats", "matplotlib", "django"} & set(
        loaded
    )
