"""Each figure is worked by hand. Seat 1 only ends its turns, unless a test says otherwise."""

import pytest

from humanness.arena.games import get_game, set_up
from humanness.arena.towers.measures import direction
from tests.humanness.arena.towers.staging import END, make, send

GAME = get_game("towers-v1")
KNIGHT = {"recruit": "knight"}


def measured(*moves):
    play = make(GAME.start(set_up(GAME, 2, 0, GAME.seconds)), *moves)
    assert not play.ignored(0) + play.ignored(1)
    return GAME.measure(play.finish())


def test_a_knights_tour():
    """
    turn  knight goes to      step     direction  strategy
    1     (0, 4), to (3, 3)   3, −1    front      defend, 3 from the tower
    2     (5, 1)              2, −2    side       gcp
    3     (6, 1)              1, 0     front      gcp, on the mine
    4     (9, 2)              3, 1     front      gcp, kept between zones
    5     (11, 3), strikes    2, 1     front      attack
    6     (8, 2)              −3, −1   back       attack, kept
    7     (7, 1)              −1, −1   side       gcp
    8     stays                                   gcp
    9     (10, 2)             3, 1     front      attack

    The knight ends with 12 of 14 health, the gold is at its limit of 20, and the towers at 100 and 95.
    """
    tour = [(3, 3), (5, 1), (6, 1), (9, 2), (11, 4), (8, 2), (7, 1), None, (10, 2)]
    moves = [move for tile in tour for move in ([send(1, *tile)] if tile else []) + [END, END]]
    own, other = measured(KNIGHT, *moves)
    assert own == pytest.approx(
        {
            "front_movement": 5 / 8,
            "fraction_attacking": 3 / 9,
            "avg_turns_between_attacks": 2,
            "back_movement": 1 / 8,
            "idle_time": 1 / 9,
            "n_units_defending": 1 / 9,
            "side_movement": 2 / 8,
            "n_unique_visited_tiles": 9,
            "n_units_gcp": 5 / 9,
            "responsiveness": None,
            "challenge": -(8 * 12 / 14 + 20 + 50 * 5 / 100) / 9,
        }
    )
    assert other["idle_time"] == 1 and other["n_unique_visited_tiles"] == 0
    assert other["front_movement"] is other["avg_turns_between_attacks"] is None
    assert other["challenge"] == pytest.approx(-(20 - 2.5) / 9)


def test_responsiveness_and_that_forward_is_each_seats_own():
    """The knights come within reach in seat 1's turn 2. Seat 0 strikes in turn 3, and lets turns 4 and 5 pass.

    Seat 1 lets turn 2 pass, strikes in 3 and 4, and has not moved in its turn 5 when the match stops.
    """
    opening = [KNIGHT, send(1, 3, 3), END] * 2 + [send(1, 5, 2), END, send(1, 4, 2), END]
    fight = [send(1, 8, 2), END, send(1, 5, 2), END, END, send(1, 5, 2), END, END]
    own, other = measured(*opening, *fight)
    assert own["responsiveness"] == 1 / 3 and other["responsiveness"] == 2 / 3
    assert other["front_movement"] == other["side_movement"] == 1 / 2


def test_units_are_counted_and_a_turn_that_is_cut_short_counts():
    """Two recruits stand in the yard after the one turn, which is still open."""
    own, other = measured(KNIGHT, {"recruit": "ram"})
    assert own["n_units_defending"] == 2 and own["idle_time"] == 1 and own["challenge"] == -14
    assert other["idle_time"] is other["challenge"] is None


@pytest.mark.parametrize(
    ("step", "name"),
    [
        ((2, 1), "front"),
        ((2, -1), "front"),
        ((1, 1), "side"),
        ((0, -2), "side"),
        ((-1, 1), "side"),
        ((-2, -1), "back"),
    ],
)
def test_directions_part_at_30_and_150_degrees(step, name):
    assert direction((0, 0), step) == name
