import csv
import io
import json
import shlex

import pytest
from typer.testing import CliRunner

from humanness_site.cli.main import app
from humanness_site.workflows.design import warnings
from humanness_site.workflows.export import export
from humanness_site.workflows.lifecycle import close_study
from judging.imports import import_votes
from judging.publishing import as_csv, publish
from studies.models import Entrant
from tests import making

pytestmark = pytest.mark.django_db


def competition(settings=""):
    """Of Ada's three accepted builds one has votes. Another was rejected."""
    study = making.study(f"scoring.fpa_weight = 0\n{settings}")
    ada, bob = (making.user(name, study) for name in ("ada", "bob"))
    own = [making.build(study, ada, name=f"a{n}") for n in range(4)]
    Entrant.objects.filter(pk=own[3].pk).update(admitted=False)
    other, judges = making.build(study, bob, name="b"), [making.participant(study) for _ in range(5)]
    for n, bot in enumerate(["control", own[0].name, other.name] * 5):
        clip = making.clip(study, bot, "person")
        for m, judge in enumerate(judges):
            making.vote(clip, "both" if bot != "control" and (n + m) % 4 else "player2", judge)
    return study


def pass_tests(results):
    return {each["name"]: test for each in results["entrants"] if (test := each.get("pass_test"))}


def exported(study, folder, monkeypatch):
    export(study, folder)
    monkeypatch.chdir(folder)
    [command] = [line for line in (folder / "codebook.md").read_text().splitlines() if "score votes" in line]
    printed = CliRunner().invoke(app, shlex.split(command)[1:]).stdout
    assert printed == (folder / "results.json").read_text()
    return command, json.loads(printed)


def test_the_site_and_its_export_count_each_authors_accepted_builds(tmp_path, monkeypatch):
    study = competition("scoring.reach = 0.7")
    for is_running in (True, False):
        command, results = exported(study, tmp_path, monkeypatch)
        assert ("--running" in command, "--tries=tries.csv" in command) == (is_running, True)
        board = publish(study).results
        assert pass_tests(board) == pass_tests(results)
        assert sorted(test["tries"] for test in pass_tests(board).values()) == [1, 1, 3]
        study = close_study(study) if is_running else study
    assert (tmp_path / "tries.csv").read_text().split() == ["author,builds", "author-1,3", "author-2,1"]

    rows = {row["name"]: row for row in csv.DictReader(io.StringIO(as_csv(board)))}
    best = board["entrants"][0]
    assert list(rows[best["name"]].items())[-1] == ("outcome", best["pass_test"]["outcome"])
    assert float(rows[best["name"]]["tpa_adjusted_low"]) == best["tpa"]["adjusted"]["low"]
    assert rows["Human baseline"]["tpa_undecided"] == "0.0"

    elsewhere = making.study(slug="elsewhere")
    assert "authors are not imported" in str(import_votes(elsewhere, tmp_path / "votes.csv").warnings)


def test_method_1_counts_none_and_says_so(tmp_path, monkeypatch):
    study = competition("scoring.method = 1")
    command, results = exported(study, tmp_path, monkeypatch)
    assert ("--tries" in command, "--running" in command, results["method"]["version"]) == (False, False, 1)
    assert "scored by method 1" in (tmp_path / "codebook.md").read_text()
    assert "outcome" not in as_csv(publish(study).results)


@pytest.mark.parametrize("method", [1, 2])
def test_a_study_without_a_control_is_told_what_its_floor_is(method):
    study = making.draft(f'bots = ["casual"]\nscoring.method = {method}')
    [warning] = [each for each in warnings(study) if each.startswith("No control")]
    assert ("floor" in warning) == (method == 2)
