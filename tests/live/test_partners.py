"""Live play of a cooperative game."""

import pytest

from humanness.arena.games import GAMES, set_up
from live import outcomes
from renderer.live.person import Person
from tests import making

KITCHEN = GAMES["kitchen-v1"]


@pytest.mark.parametrize("game", GAMES.values(), ids=list(GAMES))
def test_every_game_labels_its_score(game):
    assert game.score_label


@pytest.mark.parametrize(("busy", "still", "is_idle"), [(3, 4, False), (10, 100, False), (1, 600, True)])
def test_a_cook_who_pauses_or_waits_for_a_partner_is_not_idle(busy, still, is_idle):
    """The second waits for 15 s at a time, and the third for a minute and a half."""
    play, person = KITCHEN.start(set_up(KITCHEN, 2, 1, KITCHEN.seconds)), Person(KITCHEN)
    person.sit(play, 0)
    while not play.over:
        for down in (True, False) if play.tick % (busy + still) < busy else ():
            person.hear({"type": "key", "code": "Space", "down": down})
        play.advance({0: person.act(play, 0), 1: {}})
    assert (person.report()["idle"] > outcomes.MAX_IDLE) == is_idle


@pytest.mark.django_db
@pytest.mark.parametrize(("game", "explains"), [("kitchen-v1", True), ("planets-v1", False)])
def test_an_instruments_opponent_is_explained_as_the_partner(game, explains):
    player = making.Judge(making.study('bots = ["control"]\ninstruments = ["olofsson-andersson"]', game=game))
    player.participant.responses.create(instrument="olofsson-andersson", version=1, moment="intake")
    making.trial(player.participant, "control", revealed=False)
    page = player.send("play/", {"share": "no"}).text
    assert "How good was your opponent" in page
    assert ("it means your partner" in page) == ("My partner was" in page) == explains
