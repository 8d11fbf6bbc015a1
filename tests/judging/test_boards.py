"""The results of forced-choice and rating studies, wherever they are shown. Every answer here is made up."""

import csv
import io
import re
from xml.etree import ElementTree

import pytest

from judging.headlines import headlines, turnout
from judging.publishing import as_csv, as_folder, badge, publish
from judging.standings import refresh
from tests import making
from tests.judging.outcomes import choices, chosen, every_choice, every_rating, ratings, results, store, votes
from tests.judging.test_forced_choice import choice_study
from tests.judging.test_headlines import text
from tests.judging.test_ratings import OWN, rate_all, rated_study

CHOICE = 'judging.question = "choice"'
CLAIMS = re.compile(r"[Hh]umanness|\b[Pp]ass|TPA|None|baseline")
CLEAR, FEW = chosen("ace", "bob", 0.85), {"count": 4, "judges": 2}
CASES = {
    "nothing": (lambda: choices(waiting=["ace"]), "No choices have been counted.", "cannot say"),
    "no people": (lambda: choices(CLEAR), "“ace” leads.", "cannot say"),
    "people first": (
        lambda: choices(CLEAR, chosen("people", "ace", 0.85)),
        "“ace” leads.",
        "No: people are preferred to every bot.",
    ),
    "level with people": (
        lambda: choices(CLEAR, chosen("people", "ace", 0.45)),
        "“ace” leads.",
        "No bot is shown to be.",
    ),
    "second place could be a bot's": (
        lambda: choices(chosen("ace", "bob", 0.55), chosen("ace", "people", 0.9)),
        "Too close to call.",
        "Yes: “ace” and “bob” are.",
    ),
    "level": (lambda: choices(chosen("ace", "bob", 0.5)), "“ace” and “bob” are level.", "cannot say"),
    "few": (
        lambda: choices(chosen("ace", "bob", 0.75, **FEW), chosen("ace", "people", 0.75, **FEW)),
        "Too little evidence to say.",
        "cannot say",
    ),
    "alone": (
        lambda: choices(chosen("ace", "people", 0.2), waiting=["cy"]),
        "Only “ace” has a",
        "ranked bot",
    ),
    "the best is unreliable": (
        lambda: choices(CLEAR, chosen("ace", "people", 0.8), flags={"ace": "unreliable"}),
        "Only “bob” has a rank.",
        "No bot is shown to be.",
    ),
    "no ratings": (lambda: ratings({}, waiting=["ace"]), "No ratings have been counted."),
    "only people": (lambda: ratings({"human": 5}), "No bot has been rated."),
    "one rated": (lambda: ratings({"ace": 5}), "“ace” has a mean of 5.00."),
    "apart": (lambda: ratings({"human": 6, "ace": 5, "bob": 4}), "“ace” is rated highest of the bots."),
    "the best is retired": (
        lambda: ratings({"ace": 6, "bob": 5, "cy": 4}, flags={"ace": "retired"}),
        "“bob” is rated highest of the remaining bots.",
    ),
    "one is left": (lambda: ratings({"ace": 6, "bob": 5}, flags={"ace": "retired"}), "Only “bob” has been"),
    "overlapping": (lambda: ratings({"ace": 5, "bob": 4.5}), "No bot stands apart."),
    "few ratings": (lambda: ratings({"ace": 5, "bob": 2}, few=["ace"]), "Too little evidence"),
}


def main_text(page):
    return text(page.partition("<main")[2].partition("</main>")[0])


def badge_of(made, name):
    [entrant] = [each for each in made["entrants"] if each["name"] == name]
    return ElementTree.fromstring(badge(entrant, made))[0].text.partition(": ")[2]


@pytest.mark.parametrize("case", CASES)
def test_headlines(case):
    make, *answers = CASES[case]
    for headline, answer in zip(headlines(make()), answers, strict=True):
        assert answer in headline.answer and not headline.is_success


@pytest.mark.django_db
def test_no_page_or_file_claims_a_humanness_score_or_a_pass(client):
    study = making.study(CHOICE)
    for make in [every_choice, every_rating, *(case[0] for case in CASES.values())]:
        folder = as_folder(store(study, made := make()))
        pages = [main_text(client.get("/s/test/standings/").text), main_text(folder["index.html"])]
        assert all(each.answer in words for each in headlines(made) for words in pages)
        files = [content for name, content in folder.items() if name.endswith(".csv") or "badges/" in name]
        assert not [found for each in pages + files for found in CLAIMS.findall(each)]


@pytest.mark.django_db
def test_the_standings_of_choices(client):
    store(making.study(CHOICE), choices(CLEAR, chosen("people", "ace", 0.5, ties=10), waiting=["cy"]))
    words = main_text(client.get("/s/test/standings/").text)
    assert "200 choices from 20 judges." in words
    # 85 wins to 15 are log odds of 1.73, which the two that are level share against the third.
    assert re.search(r"3 bob 100 choices, 20 judges, 20 matches −1\.16 −\S+ to −", words)
    assert re.search(r"1–2 Real people 100 choices, 20 judges, 20 people \+0\.58", words)
    assert "unranked cy Not compared with the rest" in words and "bob 15.0%" in words
    assert re.search(r"\. ace (– 45 \(10\)|45 \(10\) –) 85 ", words)


@pytest.mark.django_db
def test_live_play_keeps_its_own_table_and_columns(client):
    store(making.study(CHOICE), made := choices(CLEAR, live=votes("ace", 0.8, on="fpa")))
    words = main_text(client.get("/s/test/standings/").text)
    assert "(FPA)" in words and "80.0%" in words and not CLAIMS.search(words)
    assert turnout(made).endswith("100 votes from 20 judges in live play.")
    assert next(csv.DictReader(io.StringIO(as_csv(made))))["fpa_value"] == "0.8"
    assert badge_of(made, "ace").startswith("strength +0.87")


def test_the_files_of_choices():
    made = every_choice()
    rows = {row["name"]: row for row in csv.DictReader(io.StringIO(as_csv(made)))}
    for each in made["ranking"]["entrants"]:
        row = rows["Real people" if each["kind"] == "human" else each["name"]]
        assert [float(row[f"strength{end}"]) for end in ("", "_low")] == [each["strength"], each["low"]]
        assert row["preferred"] == str(each["preferred"]["value"] if each["preferred"] else "")
    assert [rows["crashy"][key] for key in ("flags", "strength_rank")] == ["unreliable", ""]
    assert re.fullmatch(r"strength \+\d\.\d\d \(\S+ to \S+\), rank 1–2", badge_of(made, "ace"))
    endings = [badge_of(made, name).rpartition(", ")[2] for name in ("crashy", "new", "unseen")]
    assert endings == ["unranked", "provisional", "not compared"]


@pytest.mark.django_db
def test_ratings_keep_the_organisers_words_as_text(client):
    title = "=How <b>natural</b>?"
    store(making.study(OWN), made := ratings({"ace": 5.2}, title=title, flags={"ace": "unreliable"}))
    page = client.get("/s/test/leaderboard/1/").text
    assert "<b>natural" not in page
    assert all(each in text(page) for each in (title, "Robotic Natural", "5.20 4.90 to 5.50", "Unreliable"))
    assert badge_of(made, "ace") == f"{title} 5.20 (4.90 to 5.50) on 1 to 7, unreliable"
    row = next(csv.DictReader(io.StringIO(as_csv(made))))
    assert [row[f"mean_rating{end}"] for end in ("", "_question", "_scale")] == [
        "5.2",
        f"'{title}",
        "1 (Robotic) to 7 (Natural)",
    ]


@pytest.mark.django_db
def test_ratings_beside_verdicts_add_a_table_and_change_no_file(client):
    plain = results(votes("ace", 0.8))
    store(making.study(), made := plain | {"ratings": ratings({"ace": 5})["ratings"]})
    words = text(client.get("/s/test/standings/").text)
    assert words.index("Humanness (H)") < words.index("Ratings change no score")
    assert (as_csv(made), badge_of(made, "ace")) == (as_csv(plain), badge_of(plain, "ace"))


@pytest.mark.django_db
@pytest.mark.parametrize("public", ["true", "false"])
def test_an_author_sees_a_rank_and_people_only_in_public_standings(public):
    study = making.study(f"{CHOICE}\nstandings.public = {public}")
    build = making.build(study, author := making.user("ann", study))
    client = making.signed_in(author)
    assert "No results yet" in client.get(build.get_absolute_url()).text
    made = choices(chosen(build.name, "people", 0.2), chosen(build.name, "rival", 0.8))
    store(study, made | {"ratings": ratings({"human": 6, build.name: 5.2})["ratings"]})
    words = main_text(client.get(build.get_absolute_url()).text).partition("Playstyle")[0]
    assert all(each in words for each in ("Strength", "20.0%", "5.20")) and not CLAIMS.search(words)
    assert "rival" not in words and ("Real people" in words) == ("Rank" in words) == (public == "true")


@pytest.mark.django_db
def test_the_api_serves_what_judges_chose(client):
    study = choice_study()
    for _ in range(2):
        making.Judge(study).vote("first")
    refresh(study)
    publish(study)
    for address in ("standings", "leaderboard"):
        served = client.get(f"/api/v1/studies/test/{address}").json()
        assert (served["question"], served["ranking"]["choices"]) == ("choice", 2)
        assert not any(each["humanness"] or each["tpa"] or each["passes"] for each in served["entrants"])
        assert "2 choices from 2 judges." in client.get(f"/s/test/{address}/").text


@pytest.mark.django_db
def test_judges_ratings_reach_the_leaderboard():
    rate_all(study := rated_study(), (2, 4))
    folder = as_folder(publish(study))
    assert "scripted Provisional 6 ratings, 2 judges, 3 clips 3.00" in main_text(folder["index.html"])
    assert "How natural is it? 3.00" in folder["badges/scripted.svg"]
