"""Keys and buttons, as actions."""

import pytest

from humanness.arena.kitchen.controls import FILL_POT, LADLE, MAX_WAITING, SERVE, TAKE_DISH, TAKE_ONION, WALK
from tests.humanness.arena.kitchen.staging import ONE_SOUP, run, staged


@pytest.fixture
def controls():
    return staged().controls(0)


def tap(controls, *codes):
    for code in codes:
        controls.key(code, True)
        controls.key(code, False)


def ticks(controls, count):
    return [controls.action().get("do") for _ in range(count)]


def test_taps_within_one_tick_each_count_once_and_in_order(controls):
    tap(controls, "ArrowUp", "ArrowUp", "KeyA", "Space", "KeyZ", "KeyD")
    assert ticks(controls, 6) == ["north", "north", "west", "use", "east", None]


def test_a_tap_across_two_ticks_counts_once(controls):
    controls.key("ArrowDown", True)
    assert ticks(controls, 1) == ["south"]
    controls.key("ArrowDown", False)
    assert ticks(controls, 1) == [None]


def test_the_latest_held_arrow_walks_on_and_a_held_space_uses_once(controls):
    controls.key("ArrowLeft", True)
    controls.key("ArrowLeft", True)
    assert ticks(controls, 3) == ["west"] * 3
    controls.key("KeyW", True)
    controls.key("Space", True)
    assert ticks(controls, 4) == ["north", "use", "north", "north"]
    controls.key("KeyW", False)
    assert ticks(controls, 1) == ["west"]
    controls.key("ArrowLeft", False)
    assert ticks(controls, 1) == [None]


def test_a_flood_of_taps_does_not_walk_the_cook_for_long(controls):
    tap(controls, *["ArrowUp"] * 100)
    assert ticks(controls, 100).count("north") == MAX_WAITING


def test_losing_focus_lets_go_of_everything(controls):
    tap(controls, "Space")
    controls.key("ArrowUp", True)
    controls.release()
    controls.key("ArrowUp", False)
    assert ticks(controls, 1) == [None]


def test_lessons_are_learnt_in_order_and_only_by_the_cook_who_did_them():
    play, learnt = staged(), {}
    own, partner = play.controls(0), play.controls(1)
    for letter in ONE_SOUP:
        run(play, letter)
        own.action(), partner.action()
        learnt = dict.fromkeys(own.learnt, play.tick) | learnt
    assert learnt == {WALK: 1, TAKE_ONION: 3, FILL_POT: 16, TAKE_DISH: 19, LADLE: 36, SERVE: 40}
    assert not partner.learnt
