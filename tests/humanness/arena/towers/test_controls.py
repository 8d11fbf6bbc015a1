import numpy as np

from humanness.arena.towers.layout import CARDS, CLIP, SCREEN
from humanness.arena.towers.layout import END as END_BUTTON
from tests.humanness.arena.towers.gestures import click
from tests.humanness.arena.towers.staging import END, make, send, staged


def at(controls, x, y):
    for name, *values in click(x, y):
        getattr(controls, name)(*values)


def on(controls, *tiles):
    for tile in tiles:
        at(controls, *SCREEN.centre(*tile))


def tap(controls, code):
    controls.key(code, True)
    controls.key(code, False)


def skirmish():
    return staged([("knight", (5, 1)), ("archer", (3, 1))], [("pikeman", (7, 1))])


def test_two_clicks_or_a_drag_give_any_order_that_a_bot_has():
    play = skirmish()
    controls, [unit, _] = play.controls(0), play.observe(0)["units"]
    for tile in [*unit["moves"], [7, 1]]:
        on(controls, (5, 1), tile)
        assert [controls.action(), controls.action()] == [send(1, *tile), {}]
        for place, down in (((5, 1), True), (tile, False)):
            controls.point(*map(round, SCREEN.centre(*place)))
            controls.key("Mouse0", down)
        assert [controls.action(), controls.action()] == [send(1, *tile), {}]


def test_a_unit_stays_selected_to_strike_after_its_walk():
    play = skirmish()
    controls = play.controls(0)
    on(controls, (5, 1), (7, 2), (7, 1))
    make(play, controls.action())
    assert controls.action() == send(1, 7, 1)


def test_the_second_seat_clicks_on_its_own_mirrored_board():
    play = make(skirmish(), END)
    controls = play.controls(1)
    on(controls, (5, 1), (7, 1))
    assert make(play, controls.action()).battle.last.victim.kind == "knight"


def test_buttons_and_keys_recruit_and_end_the_turn():
    controls = staged().controls(0)
    at(controls, CARDS["ram"].x, CARDS["ram"].y)
    tap(controls, "Digit2")
    at(controls, END_BUTTON.x, END_BUTTON.y)
    assert [controls.action() for _ in range(4)] == [{"recruit": "ram"}, {"recruit": "archer"}, END, {}]


def test_slips_give_no_move():
    play = staged([("ram", (2, 0))], gold=7)
    controls = play.controls(0)
    on(controls, (2, 0), (9, 8), (3, 0))  # the click out of reach drops the selection
    tap(controls, "Digit3")
    assert controls.action() == {} and not controls.learnt
    tap(controls, "Digit1")
    tap(controls, "Digit1")
    assert make(play, controls.action()) and controls.action() == {}


def test_nothing_carries_over_into_the_next_turn():
    play = skirmish()
    controls = play.controls(0)
    tap(controls, "Space")
    controls.key("Space", True)
    make(play, controls.action())
    tap(controls, "Digit1")
    make(play, END)
    controls.key("Space", True)  # still held
    assert controls.action() == {}


def test_the_selection_and_the_clock_show_on_the_screen_and_not_in_a_clip():
    play = skirmish()
    controls, clip = play.controls(0), play.picture(0, "board", 1)
    plain = controls.screen(1, 20)
    assert not np.array_equal(plain, controls.screen(1, 10))
    on(controls, (5, 1))
    assert not np.array_equal(plain, controls.screen(1, 20))
    assert np.array_equal(clip, play.picture(0, "board", 1))


def test_a_view_does_not_tell_which_seat_it_is():
    first = staged([("knight", (5, 1))], [("ram", (9, 6))])
    second = make(staged([("ram", (3, 6))], [("knight", (7, 1))]), END)
    assert np.array_equal(first.picture(0, "board", 1), second.picture(1, "board", 1))


def test_every_kind_of_move_is_drawn_at_every_phase_up_to_the_edges():
    play = staged([("archer", (9, 0)), ("ram", (10, 4), 2), ("knight", (0, 8))], [("pikeman", (12, 0), 6)])
    controls = play.controls(1)
    for move in (send(1, 12, 0), send(2, 11, 4), send(3, 2, 8), {"recruit": "ram"}):
        make(play, move)
        frames = [play.picture(0, "board", step / 10) for step in range(11)]
        assert len({frame[CLIP.top :].tobytes() for frame in frames}) > 5
        assert all(controls.screen(phase, 0).shape == (600, 960, 3) for phase in (0, 0.5, 0.99))
    assert not play.ignored(0)
