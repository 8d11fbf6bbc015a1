import base64
import io
import json
from contextlib import closing

import numpy as np
from PIL import Image

from bots.sandbox.log import HEAD, Log
from humanness.arena.games import get_game, set_up
from renderer.viewer import journal as journals
from renderer.viewer.journal import Journal, Onlooker, SeatJournal


def looked_on(actions, observe=None):
    game, journal = get_game("bases-v1"), Journal("bases-v1", "lakes", 1, [SeatJournal(), SeatJournal()])
    onlooker = Onlooker(journal)
    with closing(game.start(set_up(game, 2, 1, len(actions), "lakes"))) as play:
        play.observe = observe or play.observe
        for refused in actions:
            onlooker.look(play)
            if refused:
                play.ignore(1, refused)
            play.advance({0: {}, 1: {}})
        onlooker.look(play)
        journal.replay = play.finish()
    return journal


def test_a_refusal_is_noted_at_the_tick_of_its_order_even_the_last():
    journal = looked_on(["", "no gold", "", "no room"])
    assert journal.seats[1].refused == {1: "Ignored at tick 1: no gold", 3: "Ignored at tick 3: no room"}
    assert (journal.seats[0].refused, list(journal.seats[0].observed)) == ({}, [0, 1, 2, 3])
    assert Journal.from_bytes(journal.to_bytes()) == journal


def test_a_large_array_is_a_picture_or_a_description():
    arrays = {"few": np.arange(3), "screen": np.zeros((210, 160, 3), np.uint8), "depth": np.ones((90, 90))}
    observed = json.loads(looked_on([""], lambda seat: arrays).seats[0].observed[0])
    assert (observed["few"], observed["depth"]) == ([0, 1, 2], "90 × 90 of float64, from 1 to 1")
    assert Image.open(io.BytesIO(base64.b64decode(observed["screen"]["$picture"]))).size == (122, 160)


def test_observations_past_the_limit_are_left_out(monkeypatch):
    monkeypatch.setattr(journals, "MAX_OBSERVED", 1)
    assert list(looked_on(["", ""]).seats[0].observed) == [0]


def test_a_ticks_output_is_cut_and_taken_once():
    log = Log()
    for _ in range(3):
        log.add(b"x" * HEAD)
    assert (log.take(), log.take()) == ("x" * HEAD + "\n[more left out]", "")
