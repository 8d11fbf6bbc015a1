"""The duel's measures, on replays small enough to work by hand, and on one real match."""

from dataclasses import replace

import pytest

from humanness.arena.duel.game import GAME
from humanness.arena.duel.track import Step
from humanness.arena.errors import ReplayError
from humanness.arena.replay import Replay
from tests.humanness.arena import scenes
from tests.humanness.arena.apart import apart

START = Step(x=100, y=0, angle=0, health=100, armour=0, weapons=0, ammunition=50, damage=0)
OPPONENT = START._replace(x=1000, angle=180)
FIRE, HIDE, SHOW = {"fire": True}, {"contact": 0}, {"contact": 1}
TICK_MS, TICKS_A_MINUTE = 1000 / 35, 35 * 60


def replay_of(*ticks, seat=0):
    """After tick 0, each holds an action and what has changed by its end. The opponent stands due east."""
    step, seen, track, contact, actions = START, 1, [], [], []
    for tick in ({}, *ticks):
        step = step._replace(**{name: tick[name] for name in Step._fields if name in tick})
        seen = tick.get("contact", seen)
        track.append(list(step))
        contact.append(int(seen and step.health > 0))
        actions.append([{name: tick[name] for name in ("fire", "turn") if name in tick}, {}][:: 1 - 2 * seat])
    tracks = [track, [list(OPPONENT)] * len(track)][:: 1 - 2 * seat]
    return Replay("duel-v1", "none", 0, "courtyard", actions, contact, [0, 0], None, {"tracks": tracks})


def measured(*ticks):
    own = GAME.measure(replay_of(*ticks))[0]
    assert GAME.measure(replay_of(*ticks, seat=1))[1] == own
    return own


def test_four_steps_forward_two_back_one_aside_and_three_at_rest():
    own = measured(*({"x": x} for x in (110, 120, 130, 140, 130, 120)), {"y": 10}, {}, {}, {})
    assert [own[key] for key in ("advancing", "retreating", "standing")] == [0.4, 0.2, 0.3]
    assert (own["sidestepping"], own["ground"]) == (1 / 7, 2)


def test_only_an_opponent_on_the_screen_is_approached():
    seen, behind_a_wall = [{"x": 110}, {"x": 110} | HIDE], [{"x": 120}, {"x": 130, "angle": 54} | SHOW]
    assert measured(*seen, *behind_a_wall, {"x": 140})["advancing"] == 1 / 2
    assert measured({"angle": 307}, {"x": 110})["advancing"] == 1 / 2  # 53° off, and so just in view


def test_the_trigger_in_two_seconds_of_three():
    rest = [{}] * 34
    own = measured(FIRE, FIRE | {"x": 400}, *rest, FIRE, *rest, {})
    assert (own["attacking"], own["range"]) == (2 / 3, (900 + 900 + 600) / 3)


def test_pickups_count_and_a_new_life_does_not():
    first_life = [{"health": 40}, {"health": 65}, {"armour": 100}, {"weapons": 1}, {"weapons": 2}]
    reborn = {"health": 100, "armour": 0, "weapons": 0, "ammunition": 20, "x": 700}
    own = measured(*first_life, {"health": 0}, {}, reborn, {"weapons": 1})
    assert own["supplies"] == pytest.approx(2 / 6 * TICKS_A_MINUTE)
    assert own["weapons"] == pytest.approx(3 / 6 * TICKS_A_MINUTE)
    assert (own["standing"], own["accuracy"]) == (1, None)


def test_reaction_is_the_median_from_sight_to_trigger():
    def meeting(delay):
        return [HIDE, *[{}] * 20, SHOW, *[{}] * delay, FIRE, {}, FIRE]

    assert measured(*meeting(2), *meeting(30), *meeting(7))["reaction"] == pytest.approx(7 * TICK_MS)
    assert measured(*meeting(0))["reaction"] == 0
    glimpses = [*meeting(9), HIDE, {}, SHOW, FIRE]  # too soon to be a surprise
    assert measured(*glimpses)["reaction"] == pytest.approx(9 * TICK_MS)
    assert measured(HIDE, *[{}] * 20, SHOW | FIRE, FIRE, {}, FIRE)["reaction"] is None


@pytest.mark.parametrize(
    ("turns", "smoothness"),
    [([45, 0, -10], 0), ([5, 5, 5, 5], 0.75), ([1, 2, 3, 2, 1], 1 - 6 / 18), ([4, -4, 4], 0), ([0], None)],
)
def test_smoothness(turns, smoothness):
    assert measured(*({"turn": turn} for turn in turns))["smoothness"] == pytest.approx(smoothness)


def test_accuracy_counts_a_rocket_that_lands_later():
    shots = [{"ammunition": 49, "damage": 10}, {"ammunition": 48}, {"ammunition": 47}, {"ammunition": 46}]
    assert measured(*shots, {"ammunition": 90}, {"damage": 90})["accuracy"] == 2 / 4
    assert measured(shots[0], {"damage": 20})["accuracy"] == 1


def test_what_had_no_occasion_is_none():
    assert set(measured({"health": 0}, {}).values()) == {None}
    lacking = [key for key, value in measured({}).items() if value is None]
    assert lacking == ["range", "sidestepping", "reaction", "smoothness", "accuracy"]


def test_a_replay_without_tracks_says_so():
    with pytest.raises(ReplayError, match="no tracks"):
        GAME.measure(replace(replay_of(), data={}))


def test_a_real_match_measures_the_same_from_peoples_seats():
    replay = apart(scenes.logged_match, "duel-v1", ("control", "casual"), 1, 10, "courtyard").replay
    control, casual = GAME.measure(replay)
    assert control["reaction"] < 100 < casual["reaction"]
    assert control["smoothness"] < casual["smoothness"]
    again, _ = apart(scenes.repeat_with_people, replay, frozenset({0, 1}))
    assert GAME.measure(again) == [control, casual]
