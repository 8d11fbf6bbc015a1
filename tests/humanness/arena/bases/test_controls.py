"""A person's pointer and keys, and the pictures, in `bases-v1`."""

import numpy as np
import pytest

from humanness.arena.bases.game import GAME
from humanness.arena.bases.grid import cell_at
from humanness.arena.bases.layout import BUTTONS, CLIP, SCREEN
from tests.humanness.arena.bases.fields import order, position, send, wait, where

A, D = "attacker", "defender"


@pytest.fixture
def scene():
    play, *units = position((0, A, 6, 38), (0, D, 10, 38), (0, A, 6, 44), (1, A, 14, 42))
    return play, play.controls(0), *units


def point(controls, x, y):
    controls.point(*map(round, SCREEN.pixel(x, y)))


def click(controls, button, x, y, held=None):
    point(controls, x, y)
    for code, down in ((held, True), (button, True), (button, False), (held, False)):
        controls.key(code, down)


def drag(controls, start, end):
    point(controls, *start)
    controls.key("Mouse0", True)
    point(controls, *end)
    controls.key("Mouse0", False)


def orders(controls):
    return GAME.clean(controls.action()).get("orders", [])


def test_a_drag_selects_own_units_only_and_a_right_click_sends_them_once(scene):
    _, controls, one, two, three, _ = scene
    drag(controls, (16, 46), (4, 36))
    click(controls, "Mouse2", 20, 36)
    assert orders(controls) == [order([one, two, three], 20, 36)]
    assert orders(controls) == []


def test_shift_adds_and_removes_so_that_any_group_can_be_named(scene):
    _, controls, _, two, three, _ = scene
    click(controls, "Mouse0", 6, 38)
    for spot in ((10, 38), (6, 44), (6, 38), (14, 42)):
        click(controls, "Mouse0", *spot, held="ShiftLeft")
    click(controls, "Mouse2", 20, 36)
    assert orders(controls) == [order([two, three], 20, 36)]


@pytest.mark.parametrize("spot", [(14, 42), (20, 36)], ids=["enemy", "grass"])
def test_a_click_on_anything_else_leaves_nobody_to_order(scene, spot):
    _, controls, *_ = scene
    click(controls, "Mouse0", 6, 38)
    click(controls, "Mouse0", *spot)
    click(controls, "Mouse2", 20, 20)
    assert orders(controls) == []


@pytest.mark.parametrize(
    ("spot", "held", "aim"),
    [((10, 34), None, (9, 33)), ((15, 42), None, (14, 42)), ((0, 36), None, (1, 36))]
    + [(spot, "KeyX", spot) for spot in ((10, 34), (15, 42))],
    ids=["base", "enemy", "sea", "exactly by a base", "exactly by an enemy"],
)
def test_a_right_click_means_what_is_near_unless_x_is_held(scene, spot, held, aim):
    _, controls, one, *_ = scene
    click(controls, "Mouse0", 6, 38)
    click(controls, "Mouse2", *spot, held=held)
    assert orders(controls) == [order([one], *aim)]


def test_a_click_hits_an_enemy_where_it_is_shown_between_two_cells(scene):
    play, controls, one, _, _, enemy = scene
    send(play, enemy, 18, 42)
    wait(play)
    controls.screen(0)
    click(controls, "Mouse0", 6, 38)
    click(controls, "Mouse2", 13, 42)
    play.advance({0: GAME.clean(controls.action())})
    assert one.target is enemy


def test_frantic_clicking_is_one_order_and_the_dead_get_none(scene):
    play, controls, one, two, three, enemy = scene
    drag(controls, (4, 36), (16, 46))
    for x in range(15, 30):
        click(controls, "Mouse2", x, 38)
    click(controls, "Mouse0", 10, 38)
    click(controls, "Mouse2", 4, 40)
    assert orders(controls) == [order([one, three], 29, 38), order([two], 4, 40)]
    send(play, enemy, *where(two))
    wait(play, 10)
    click(controls, "Mouse2", 4, 40)
    assert two.health <= 0 and orders(controls) == []
    assert controls.screen().shape == (600, 960, 3)


def test_keys_and_buttons_choose_what_spawns_and_keep_the_selection(scene):
    _, controls, one, *_ = scene
    click(controls, "Mouse0", 6, 38)
    controls.key("Digit2", True)
    assert GAME.clean(controls.action()) == {"spawn": D}
    controls.point(*BUTTONS[A][:2])
    for code, down in (("Mouse0", True), ("Mouse0", False), ("Mouse2", True)):
        controls.key(code, down)
    click(controls, "Mouse2", 20, 36)
    assert GAME.clean(controls.action()) == {"spawn": A, "orders": [order([one], 20, 36)]}


def test_losing_focus_ends_a_drag(scene):
    _, controls, *_ = scene
    point(controls, 4, 36)
    controls.key("Mouse0", True)
    point(controls, 16, 46)
    controls.release()
    controls.key("Mouse0", False)
    assert not controls.learnt


def test_every_gesture_shows_at_once_on_the_screen_and_never_in_a_clip(scene):
    play, controls, *_ = scene
    clip, screens = play.picture(0, "map", 1), [controls.screen()]
    for gesture in (
        lambda: (controls.key("Mouse0", True), controls.point(959, 599)),
        lambda: controls.key("Mouse0", False),
        lambda: click(controls, "Mouse2", 20, 36),
        lambda: controls.key("Digit2", True),
        lambda: click(controls, "Mouse0", 14, 42),
    ):
        gesture()
        screens.append(controls.screen())
        assert not np.array_equal(*screens[-2:])
    assert np.array_equal(clip, play.picture(0, "map", 1))


def test_each_seat_sees_its_own_units_bright_and_the_others_dark(scene):
    play, _, _, own, *_ = scene
    x, y = map(round, CLIP.centre(own.cell))
    assert play.picture(0, "map", 1)[y, x].min() > 220 and play.picture(1, "map", 1)[y, x].max() < 40


def test_a_unit_glides_between_cells(scene):
    play, _, _, unit, *_ = scene
    send(play, unit, 12, 38)
    wait(play)
    x, y = map(round, CLIP.centre(cell_at(10, 38)))
    rows = [play.picture(0, "map", phase)[y, x - 12 : x + 24].min(axis=1) for phase in (0, 0.5, 1)]
    middles = [np.flatnonzero(row > 220).mean() for row in rows]
    assert np.diff(middles).tolist() == [4, 4]
