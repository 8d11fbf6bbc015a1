import json

import pytest
from typer.testing import CliRunner

from humanness_site.cli.main import app
from tests import making


def command(*options):
    return CliRunner().invoke(app, ["plan", *options])


def page(settings, query=""):
    organiser = making.user("olga", making.study(settings), "organiser")
    return making.signed_in(organiser).get(f"/console/s/test/plan/{query}")


@pytest.mark.django_db
def test_the_page_plans_by_the_studys_own_settings_as_the_command_does():
    shown = page("scoring.reach = 0.85\nclips.players = 1", "?tries=3&decides=running&people=40")
    options = (
        "--bots 3 --clips-per-judge 10 --reach 0.85 --players-per-clip 1 --tries 3 --running --people 40"
    )
    assert shown.context["plan"] == json.loads(command(*options.split(), "--json").stdout)
    assert "to pass 88% of the time" in shown.text and "a reach of 0.85" in shown.text


@pytest.mark.django_db
def test_videos_of_one_player_are_planned_with_clips_of_people():
    study = making.study(game="external")
    making.clip(study, of=making.match(making.study(slug="other"), "casual", "control"), seats=(0,))
    shown = making.signed_in(making.user("olga", study, "organiser")).get("/console/s/test/plan/")
    options = "--bots 2 --clips-per-judge 10 --players-per-clip 1 --json"
    assert shown.context["plan"] == json.loads(command(*options.split()).stdout)
    assert shown.context["passing"]["matches_of_people"]


@pytest.mark.django_db
def test_method_1_plans_no_pass():
    assert "to pass" not in page("scoring.method = 1").text
    assert command("--method", "1").stdout == command().stdout.partition("\nFor a bot")[0]
    refused = command("--method", "1", "--tries", "3")
    assert refused.exit_code and "Leave out --tries" in refused.output


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("question", "query", "more", "words"),
    [
        ("choice", "?decides=running", "--running", "all pairs meet equally often"),
        ("rating", "", "", "It does not size people"),
    ],
)
def test_other_questions_have_plans_of_their_own(question, query, more, words):
    asks = 'judging.instrument = "soni-hingston"' if question == "rating" else ""
    shown = page(f'judging.question = "{question}"\n{asks}', query)
    options = f"--design {question} --bots 3 --clips-per-judge 10 {more} --json"
    assert "no use for --tries" in command(*options.split(), "--tries", "2").output
    assert shown.context["plan"] == json.loads(command(*options.split()).stdout)
    assert words in shown.text and "to pass" not in shown.text and "Builds that an author" not in shown.text
