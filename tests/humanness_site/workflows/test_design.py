"""Warnings of a design that cannot answer its question."""

import pytest
from typer.testing import CliRunner

from humanness_site.cli.main import app
from humanness_site.workflows import design
from humanness_site.workflows.reporting import report_of
from tests import making

pytestmark = pytest.mark.django_db


def headings(study):
    return [warning.partition(":")[0] for warning in design.warnings(study)]


def test_questions_that_follow_a_live_match_are_never_asked_without_one():
    asks = 'instruments = ["soni-hingston"]'
    assert "Never asked" in headings(making.draft(asks, game="external"))
    assert "Never asked" in headings(making.draft(f"{asks}\nlive.enabled = false", slug="clips"))
    assert "Never asked" not in headings(making.draft(asks, slug="live"))


def test_a_study_of_picks_alone_is_not_warned_about_ranks():
    picks = 'bots = ["control"]\nlive = { matches = 0, pick.matches = 1 }\n'
    assert headings(making.study(picks, game="planets-v1")) == ["No bots"]
    also_clips = making.study(f"{picks}matches.per_pair = 1", slug="clips", game="planets-v1")
    assert "Too few matches" in headings(also_clips)


def test_a_cooperative_bot_needs_no_other_to_have_matches():
    study = making.study('bots = ["planner"]\nmatches.per_pair = 5', game="kitchen-v1")
    assert sorted(study.matches.values_list("map", flat=True)) == sorted(study.protocol.matches.maps)
    assert "Too few matches" not in headings(study)


def test_the_report_of_a_study_of_picks_alone_counts_no_votes():
    study = making.study('bots = ["control"]\nlive = { matches = 0, pick.matches = 1 }', game="planets-v1")
    assert "0 votes" not in report_of(study)
    assert "0 votes" in report_of(making.study(slug="clips"))


def test_paired_ballots_must_not_run_out_of_bots():
    few = making.study(
        'bots = ["control", "planner"]\nmatches.per_pair = 5\njudging.clips = 11', game="kitchen-v1"
    )
    assert "Too few matches of bots" in headings(few)
    enough = making.study(
        'bots = ["control", "planner"]\nmatches.per_pair = 5', slug="enough", game="kitchen-v1"
    )
    assert "Too few matches of bots" not in headings(enough)


@pytest.mark.sqlite_only  # on PostgreSQL the command closes the connection that holds the test's transaction
def test_the_command_warns_while_the_settings_can_still_change(tmp_path):
    (file := tmp_path / "study.toml").write_text(
        making.study_text('instruments = ["soni-hingston"]', game="external")
    )
    assert "Never asked" in CliRunner().invoke(app, ["study", "create", str(file)]).stderr
