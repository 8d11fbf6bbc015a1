"""What a judge is told and marked on, where the question is a choice or a rating, or the study has conditions."""

import re

import pytest
from django.utils.html import strip_tags

from humanness.scoring.questionnaires.instruments import Item
from humanness_site.workflows.joining import consent_words
from judging import quality
from judging.ratings import Question
from judging.tells import tells_of
from judging.totals import totals
from tests import making
from tests.judging.test_forced_choice import choice_study, side, stock
from tests.making import Judge

pytestmark = pytest.mark.django_db
RATING = (
    'live.enabled = false\njudging.rating = { text = "How <b>smooth</b>?", labels = ["Jerky", "Smooth"] }\n'
)
CONDITIONS = """judging.clips = 10
conditions = [{ name = "brief", instructions = "Go by <feel>." }, { name = "lengthy", seconds = 54 }]"""


def rating_study(settings=""):
    stock(study := making.study(RATING + settings), "control", "person")
    study.clips.update(pool="")
    return study


def rate(judge, value="5"):
    return judge.vote("rated", **{"rating1-rating": value})


def choose(study, judge, chosen, other):
    clips = [making.views(study, who, who, map_name="courtyard")[0] for who in (other, chosen)]
    making.vote(clips[0], "second", judge, second=clips[1])


def test_a_rating_study_never_asks_who_is_human():
    judge = Judge(study := rating_study("quality.checks = 1\njudging.clips = 1"))
    pages = [consent_words(study)[0], *(judge.page(path).text for path in ("", "instructions/", "judge/"))]
    rate(judge)
    pages.append(check := judge.page("judge/").text)
    assert re.findall(r'name="verdict" value="(\w+)"', check) == list("1234567")
    judge.send("judge/check", {"number": 0, "verdict": re.search(r"choose “(\d)”", check)[1]})
    assert judge.participant.checks.get().passed
    pages.append(judge.page("judge/").text)
    assert "Clips rated" in pages[-1] and not any("<b>smooth" in page for page in pages)
    for page in pages:
        words = strip_tags(re.sub(r"(?s)<script.*?</script>", "", page)).replace("Humanness", "")
        assert not re.search(r"human|verdict|pass for|judge|right about", words, re.IGNORECASE)
    assert tells_of(study.entrants.get(name="control")).worst == []


def test_the_consent_of_a_verdict_study_keeps_its_version():
    assert consent_words(making.study())[1] == "328c41ff6eeb"


def test_a_missing_rating_stores_nothing_and_a_report_needs_none():
    judge = Judge(rating_study())
    assert "Please answer" in rate(judge, "").json()["error"]
    assert judge.vote("broken").json()["done"] == 1
    assert (totals(judge.participant).answered, totals(judge.participant).reported) == (0, 1)


@pytest.mark.parametrize(
    ("low", "high", "keys"), [(0, 4, "01234"), (-2, 2, "12345"), (1, 10, "1234567890"), (0, 10, "")]
)
def test_the_digits_of_a_scale(low, high, keys):
    points = Question(1, Item("a", "likert", "A?", low=low, high=high)).points
    assert ("".join(each.key for each in points), len(points)) == (keys, high - low + 1)


def test_a_check_offers_the_choices_of_the_ballot():
    judge = Judge(choice_study("quality.checks = 1\njudging.clips = 1"))
    judge.vote("first")
    check = quality.due_check(judge.participant, 1)
    assert [each.value for each in check.choices] == ["first", "second", "broken"]
    assert check.wanted.value != "broken"


def test_a_choice_is_marked_only_beside_a_person_and_five_pairs_at_a_time():
    judge = making.participant(study := choice_study("quality.max_controls_called_human = 0", players=()))
    for pair in (("person", "casual"), ("casual", "person"), ("person", "control"), ("control", "casual")):
        choose(study, judge, *pair)
        assert (totals(judge).marked, quality.broken_rule(judge)) == (0, "")
    choose(study, judge, "control", "person")
    assert (totals(judge).right, totals(judge).marked, totals(judge).marked_clips) == (2, 4, 5)
    assert quality.broken_rule(judge).startswith("Chose a control over a person")
    worst = tells_of(study.entrants.get(name="control")).worst
    assert [(each.called_human, each.votes) for each in worst] == [(0, 1), (1, 1), (1, 1)]


@pytest.mark.parametrize("other", ["person", "casual"])
def test_only_a_chosen_player_beside_a_person_is_revealed_as_right_or_wrong(other):
    judge = Judge(choice_study("practice = true\njudging.reveal = true", players=("control", other)))
    told = judge.vote("first").json()["reveal"]
    chosen = side(judge.participant.ballots.get(verdict="first").clip)
    assert [each["right"] for each in told["players"]] == [
        chosen == "human" if other == "person" else None,
        None,
    ]
    assert bool(told["score"]) == (other == "person")


def test_a_rating_is_revealed_as_neither_right_nor_wrong():
    told = rate(Judge(rating_study("practice = true\njudging.reveal = true"))).json()["reveal"]
    assert ([each["right"] for each in told["players"]], told["score"]) == ([None], "")


def test_a_participant_gets_their_conditions_words_but_never_its_name(client):
    making.clip(study := making.study(CONDITIONS), "control", "casual")
    assert "About 10 min" in client.get(study.get_absolute_url()).text
    judges = {judge.participant.condition: judge for judge in (Judge(study), Judge(study))}
    assert "Go by &lt;feel&gt;." in judges["brief"].page("instructions/").text
    assert "Go by" not in judges["lengthy"].page("instructions/").text
    for path in ("", "instructions/", "judge/", "debrief/"):
        assert not re.search(r"\bbrief|lengthy|versions", judges["brief"].page(path).text)
    judges["brief"].vote()
    assert "several versions" in judges["brief"].page("debrief/").text


def test_a_member_previews_the_condition_that_they_pick():
    study = making.study(CONDITIONS)
    member = Judge(study, user=making.user("olive", study, "organiser"))
    assert '<option value="lengthy">' in member.get("/console/s/test/").text
    for name in ("brief", "lengthy") * 3:
        member.post("/console/s/test/", {"do": "preview", "condition": name})
        assert f"the condition “{name}”" in member.send("consent/", {"agree": "yes", "adult": "yes"}).text
