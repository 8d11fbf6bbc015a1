"""The pages between matches: intake, verdicts, questionnaires and the debrief."""

import pytest

from judging import standings
from live.models import Guess, Trial
from surveys.models import Answer, Response
from tests import making

pytestmark = pytest.mark.django_db

INSTRUMENT = """format = 1
name = "own"
version = 2
items = [
  { id = "hours", text = "Hours?", when = "intake", low = 0, high = 10 },
  { id = "fun", text = "Fun <b>?", low = -2, high = 2, labels = ["No", "Yes"] },
  { id = "dull", text = "Dull?", low = -2, high = 2, reversed = true },
  { id = "why", kind = "text", text = "Why?", optional = true },
  { id = "best", kind = "pick", text = "Best?" },
  { id = "rank", kind = "order", text = "Order them" },
]
scales = [{ id = "joy", items = ["fun", "dull"] }]
"""


@pytest.fixture
def player(tmp_path):
    (tmp_path / "own.toml").write_text(INSTRUMENT)
    player = making.Judge(making.study(f'instruments = ["{tmp_path}/own.toml"]'))
    assert "Hours?" in player.page("play/").text
    player.send("play/", {"step": "intake", "q0-hours": "7"})
    making.trial(player.participant, "casual", revealed=False, tags=[[3, "bot"], [9, "human"]])
    making.trial(player.participant, "person", revealed=False)
    player.send("play/", {"share": "yes"})
    return player


def verdict(number, **fields):
    return {
        "step": f"verdict-{number}",
        "verdict": "bot",
        "confidence": 4,
        "q0-fun": 2,
        "q0-dull": -1,
    } | fields


def test_the_last_tag_fills_in_the_form(player):
    page = player.page("play/").text
    assert 'value="human" checked' in page
    assert "Fun &lt;b&gt;?" in page


def test_a_bad_answer_stores_nothing_and_keeps_the_others(player):
    page = player.send("play/", verdict(1, **{"q0-fun": 9, "q0-why": "it hid"})).text
    assert "off the scale" in page
    assert "it hid" in page
    assert 'value="4" checked' in page
    assert not Guess.objects.exists()


def test_an_old_form_is_not_taken_for_the_next_opponent(player):
    player.send("play/", verdict(1))
    player.send("play/", verdict(1, verdict="human"))
    assert list(Guess.objects.values_list("seat__entrant__name", "verdict")) == [("casual", "bot")]


def test_opponents_stay_hidden_until_the_last_answer(player):
    pages = [player.page("play/"), player.send("play/", verdict(1)), player.send("play/", verdict(2))]
    pages.append(player.page("debrief/"))
    assert not any("casual" in page.text or "A person" in page.text for page in pages)
    last = {"step": "end", "q0-best": "Amber (1)", "q0-rank": ["Birch (2)", "Amber (1)"]}
    debrief = player.send("play/", last).text
    assert "The bot “casual”" in debrief
    assert "A person" in debrief
    assert list(Answer.objects.filter(response__moment="end").values_list("item", "opponent", "value")) == [
        ("best", "", "casual"),
        ("rank", "human", "1"),
        ("rank", "casual", "2"),
    ]
    assert set(Response.objects.values_list("version", flat=True)) == {2}
    results = standings.refresh(player.participant.study).results
    assert (
        results["entrants"][0]["scales"]["joy"]["mean"] == results["baseline"]["scales"]["joy"]["mean"] == 1.5
    )
    assert "1.50" in player.page("standings/").text


@pytest.mark.parametrize(("practice", "trials"), [("true", 7), ("false", 4)])
def test_only_a_practice_study_can_be_played_again(practice, trials):
    player = making.Judge(making.study(f"practice = {practice}"))
    assert "Practice round" in player.send("play/", {"share": "no"}).text
    seat = making.match(player.participant.study, player.participant, "casual").seats.first()
    Trial.objects.filter(number=1).update(state=Trial.State.VOID, seat=seat)
    assert "Whom you played" in player.send("play/stop").text
    player.send("play/again")
    assert Trial.objects.count() == trials


def test_stopping_before_the_first_opponent_gives_nothing_up():
    player = making.Judge(making.study())
    player.send("play/", {"share": "no"})
    Trial.objects.filter(number=0).update(state=Trial.State.WAITING)
    assert "Play a hidden opponent" in player.send("play/stop").text
    assert set(Trial.objects.values_list("state", "revealed")) == {("planned", False)}
    assert "Practice round" in player.page("play/").text


def test_judging_is_offered_only_where_there_is_something_to_judge(client):
    player = making.Judge(study := making.study())
    own = making.trial(player.participant, "casual", "bot").seat.match
    assert "Start judging" not in client.get("/s/test/").text
    making.clip(study, of=own)
    assert "Start judging" in client.get("/s/test/").text
    assert "Judge clips" not in player.page("debrief/").text
    making.clip(study, "person", "casual")
    assert "Judge clips" in player.page("debrief/").text
