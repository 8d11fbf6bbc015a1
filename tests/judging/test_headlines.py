"""What the standings and the leaderboard say first. Every vote here is made up."""

import html
import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judging.headlines import headlines, turnout
from judging.presentation import lay_out
from judging.publishing import as_folder
from tests import making
from tests.judging.outcomes import everything, one_visitor, people, picked, results, store, votes

ACE, BOB, FEW = votes("ace", 0.8), votes("bob", 0.2), {"count": 4, "judges": 4, "matches": 2}
RAILS = votes("rails", 0.05, kind="control")
RELEASE = Path(__file__).parents[1] / "releases/0.1.0"


def text(page):
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", page)).split())


LEADS = {
    "no bots": (results, "No votes have been counted.", "gets its score"),
    "no votes": (
        lambda: results(waiting=["ace"], weight=0.5),
        "No votes have been counted.",
        "gets its score",
    ),
    "only people": (lambda: results(people(), waiting=["ace"]), "No bot has been judged.", "all on people"),
    "one visitor": (
        one_visitor,
        "Too little evidence to say.",
        "“ace” has the highest score, 60.0% on clips.*These scores are provisional.*“cy” has no score",
    ),
    "provisional tie": (
        lambda: results(votes("ace", 0.5, **FEW), votes("bob", 0.5, **FEW)),
        "Too little evidence to say.",
        "“ace” and “bob” share the highest score, 50.0%",
    ),
    "clear": (lambda: results(ACE, BOB), "“ace” leads.", "80.0%, a lead too large"),
    "unsupported": (
        lambda: results(ACE, votes("cy", 0.78), BOB),
        "Too close to call.",
        "“ace” is ahead with 80.0%, but that could be luck. “cy” could also be first",
    ),
    "tie": (lambda: results(ACE, votes("cy", 0.8), BOB), "“ace” and “cy” are level.", "Each scores 80.0%"),
    "nobody has played": (
        lambda: results(ACE, BOB, weight=0.5),
        "“ace” leads on clips.",
        "overall score also needs votes from live play",
    ),
    "one has played": (
        lambda: results(ACE, BOB, votes("bob", 1, on="fpa", count=1), weight=0.5),
        "“ace” leads on clips.",
        "80.0% on clips",
    ),
    "nobody has watched": (
        lambda: results(votes("ace", 0.8, on="fpa"), votes("bob", 0.2, on="fpa"), weight=0.5),
        "“ace” leads in live play.",
        "also needs votes on clips",
    ),
    "play without weight": (
        lambda: results(votes("ace", 0.5, **FEW), votes("bob", 0.25, **FEW), votes("bob", 0.9, on="fpa")),
        "Too little evidence to say.",
        "“ace” has the highest score, 50.0%. ",
    ),
    "only play, without weight": (
        lambda: results(votes("ace", 0.8, on="fpa")),
        "Only “ace” has a score.",
        "live play do not count",
    ),
    "a better build without a rank": (
        lambda: results(ACE, BOB, votes("cy", 0.95), flags={"cy": "unreliable"}),
        "“ace” leads among the ranked bots.",
        "“cy” failed in too many matches",
    ),
    "no build has a rank": (
        lambda: results(ACE, BOB, flags=dict.fromkeys(["ace", "bob"], "incomplete_mix")),
        "No bot has a rank.",
        "“ace” and “bob” need votes on more kinds of clip",
    ),
    "one rank": (
        lambda: results(BOB, votes("cy", 1, **FEW)),
        "Only “bob” has a rank.",
        "“cy” has too few judges or matches",
    ),
    "only a control": (lambda: results(RAILS), "Only “rails” (a control) has a score.", "easy to spot"),
    "no picks": (lambda: results(picks=picked()), "No picks have been counted.", "pick one"),
    "few picks": (
        lambda: results(picks=picked("bob")),
        "No bot stands out.",
        "“bob” was picked 1 of 1 time,",
    ),
    "people are picked": (lambda: results(picks=picked(*["human"] * 20)), "No bot stands out.", "0 of 20"),
    "many picks": (
        lambda: results(picks=picked(*["bob"] * 9)),
        "“bob” was picked more often than luck explains.",
        "100.0%, where blind picking would give 33.3%",
    ),
}
UNKNOWN, NONE = "These results cannot say.", "No bot is shown to pass."
PASSES = {
    "no baseline": (lambda: results(ACE, BOB), UNKNOWN, "no human baseline"),
    "nobody has played": (
        lambda: results(ACE, BOB, people(), weight=0.5),
        UNKNOWN,
        "needs votes from live play",
    ),
    "few people": (lambda: results(ACE, BOB, people(number=2)), UNKNOWN, "too few people"),
    "few votes": (lambda: results(votes("ace", 1, **FEW), people()), UNKNOWN, "Only a bot with a rank"),
    "a guessing crowd": (lambda: results(votes("ace", 0.5), people(0.5)), UNKNOWN, "judges who guess"),
    "passes": (
        lambda: results(ACE, RAILS, people()),
        "Yes: “ace” passes.",
        "70.0%.*within 10 points.*saw through a control",
    ),
    "no margin": (
        lambda: results(votes("ace", 1), RAILS, people(), margin=0),
        "Yes: “ace” passes.",
        "higher than",
    ),
    "falls short": (lambda: results(BOB, people()), NONE, "“bob” clearly falls short"),
    "open": (
        lambda: results(votes("ace", 0.6), RAILS, people()),
        NONE,
        "For “ace”, the votes leave that open",
    ),
    "picks": (lambda: results(picks=picked("ace")), "Picks cannot say.", "on offer in 1 of 1 pick"),
}


@pytest.mark.parametrize(
    ("question", "case"), [*((0, case) for case in LEADS), *((1, case) for case in PASSES)]
)
def test_the_answer_and_its_grounds(question, case):
    make, answer, grounds = (LEADS, PASSES)[question][case]
    headline = headlines(make())[question]
    assert headline.answer == answer
    assert re.search(grounds, headline.grounds), headline.grounds
    assert headline.is_success == answer.startswith("Yes")


def test_a_leader_that_a_bloc_favours_is_named_as_such():
    made = results(ACE, BOB)
    made["entrants"][0]["flags"] = ["bloc"]
    assert "always to favour “ace”" in headlines(made)[0].grounds


players = st.tuples(
    st.sampled_from(["ace", "bob", "cy", "rails"]),
    st.sampled_from([0, 0.25, 0.5, 0.9, 1]),
    st.sampled_from(["tpa", "fpa"]),
    st.sampled_from([1, 4, 60]),
)


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(st.lists(players, max_size=7), st.sampled_from([0, 0.5, 1]), st.sampled_from([0, 2, 6]))
def test_no_answer_claims_more_than_the_results(tables, weight, persons):
    rows = [
        votes(name, share, kind="control" if name == "rails" else "bot", on=on, count=count)
        for name, share, on, count in {(each[0], each[2]): each for each in tables}.values()
    ]
    made = results(*rows, people(number=persons), people(number=persons, on="fpa"), weight=weight)
    laid_out = lay_out(made, [])
    (lead, passing), main = laid_out["headlines"], laid_out["tables"][0]["id"]
    shares = [bot[main] for bot in made["entrants"] if bot[main]]
    sure = [share for share in shares if share["rank_high"] == 1]
    assert bool(shares) == bool(tables)
    assert (" leads" in lead.answer) == (bool(sure) and sum(bool(share["rank"]) for share in shares) > 1)
    assert passing.is_success == any(bot["passes"] for bot in made["entrants"])


def test_turnout():
    assert turnout(results()) == ""
    assert turnout(results(picks=picked("ace", "bob"))) == "2 picks from 2 players."
    assert (
        turnout(results(BOB, people()))
        == "500 votes from 20 judges. The votes on clips tell people from bots."
    )
    assert "do not clearly tell" in turnout(results(votes("ace", 0.5), people(0.5)))


@pytest.mark.parametrize(
    ("make", "tables"),
    [
        (results, ["humanness"]),
        (one_visitor, ["tpa"]),
        (lambda: results(ACE, BOB), ["humanness"]),
        (lambda: results(votes("ace", 0.5, on="fpa"), weight=1), ["humanness"]),
        (lambda: results(ACE, votes("ace", 0.5, on="fpa")), ["humanness", "fpa"]),
        (everything, ["humanness", "tpa", "fpa"]),
        (lambda: results(picks=picked("ace")), []),
    ],
)
def test_no_table_is_empty_or_repeats_another(make, tables):
    assert [table["id"] for table in lay_out(make(), [])["tables"]] == tables


@pytest.mark.django_db
def test_every_case_opens_both_pages_in_words_that_fit_any_game(client):
    study = making.study()
    for make in [everything, *(case[0] for case in [*LEADS.values(), *PASSES.values()])]:
        board = store(study, made := make())
        for page in (client.get("/s/test/standings/").text, as_folder(board)["index.html"]):
            words = text(page)
            assert all(f"{each.question} {each.answer} {each.grounds}" in words for each in headlines(made))
            assert not re.search(r"opponent|against|\bwins?\b|visitor|played here|\b0 votes|None", words)


@pytest.mark.django_db
def test_weights_are_explained_beside_the_plain_score(client):
    store(making.study(), results(ACE, BOB, people(), weights="attention"))
    words = text(client.get("/s/test/standings/").text)
    assert "plain 80.0%" in words and "Plain. The score if every vote counted the same. Attention" in words


@pytest.mark.django_db
def test_a_leaderboard_of_the_first_release(client):
    document = (RELEASE / "leaderboard.json").read_text()
    making.study().leaderboards.create(number=1, document=document)
    words = text(client.get("/s/test/leaderboard/1/").text)
    assert "Too close to call. “rails” (a control) is ahead with 38.6%" in words
    assert "judges who guess" in words and "d′ = 0.23" in words and "The crowd check (d′) measures" in words
    assert client.get("/s/test/leaderboard/1/leaderboard.json").text == document
    assert "rank 1–2" in client.get("/s/test/leaderboard/1/badges/rails.svg").text
    assert json.loads(document)["notes"][0] in words
