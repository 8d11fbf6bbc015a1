import math

from pytest import approx

from humanness.arena.planets.game import GAME
from humanness.arena.planets.measures import measure
from tests.humanness.arena.planets.staging import hand, start


def test_a_replay_worked_by_hand():
    """Half a minute on `crossroads`, in which seat 1 does nothing."""
    play = start(ticks=150)
    script = {
        0: {"order": "upgrade", "planet": 0, "upgrade": "military"},
        10: {"order": "send", "planet": 0, "target": 4, "percent": 50},
        20: {"order": "send", "planet": 0, "target": 4, "percent": 50},
        120: {"order": "research", "topic": "ships"},
    }
    while not play.over:
        play.advance({0: script.get(play.tick, {}), 1: {}})
    active, idle = GAME.measure(play.finish())
    # Planet 4 lies 226 from home, of a possible 1200. It falls on tick 33, so is held after 118 of the 150 ticks.
    # The pauses are 10, 10 and 100 ticks: a mean of 40, and deviations of 30, 30 and 60.
    assert active.pop("reach") == approx(226 / 1200 * 118 / 150, rel=0.01)
    assert active == approx(
        {
            "attacks": 0,
            "attacking_ships": 0,
            "conquests": 0,
            "upgrades": 2,
            "researching": 30 / 150,
            "idle_ships": 0,
            "settlements": 2,
            "new_lanes": 1 / 2,
            "orders": 8,
            "irregularity": math.sqrt((900 + 900 + 3600) / 3) / 40,
        }
    )
    assert {key for key, value in idle.items() if value != 0} == {
        "attacking_ships",
        "new_lanes",
        "irregularity",
    }
    assert idle["attacking_ships"] is idle["new_lanes"] is idle["irregularity"] is None


def states(play, script, ticks):
    yield play
    for tick in range(ticks):
        play.advance({0: script.get(tick, {})})
        yield play


def test_attacks_and_conquests():
    """Of 30 ships, 15 go to an enemy's empty planet, which they take, and then 3 of the other 15 to a neutral one."""
    play = start()
    hand(play, 4, 1)
    script = {
        0: {"order": "send", "planet": 0, "target": 4, "percent": 50},
        1: {"order": "send", "planet": 0, "target": 5, "percent": 20},
    }
    seat, _ = measure(states(play, script, 30))
    assert (seat["attacks"], seat["conquests"], seat["settlements"]) == (10, 10, 0)
    assert seat["attacking_ships"] == approx(15 / 18)


def test_ships_behind_the_front_are_idle():
    """Home's 30 have friends all round, and the other 10 do not. No ship is built in five ticks."""
    play = start()
    hand(play, 4, 0, 10)
    hand(play, 5, 0)
    assert measure(states(play, {}, 5))[0]["idle_ships"] == approx(30 / 40)
