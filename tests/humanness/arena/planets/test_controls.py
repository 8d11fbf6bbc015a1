import cv2
import numpy as np
import pytest

from humanness.arena.planets import layout, rules
from humanness.arena.planets.game import GAME
from humanness.arena.planets.notices import Notices
from tests.humanness.arena.planets.staging import ally, approach, give, hand, start, wait

AT = layout.places(layout.SCREEN, "crossroads")


def drag(controls, start, end, button="Mouse0"):
    controls.point(*start)
    controls.key(button, True)
    controls.point(*end)
    controls.screen(0.5)
    controls.key(button, False)


def click(controls, *button):
    controls.point(*layout.buttons(4, 0)[button].middle)
    controls.key("Mouse0", True)
    controls.key("Mouse0", False)


def step(play, controls):
    action = controls.action()
    assert GAME.clean(action) == action
    play.advance({0: action})
    assert not play.ignored(0)
    return action


@pytest.fixture
def play():
    return start(4)


@pytest.fixture
def controls(play):
    return play.controls(0)


def test_a_person_can_give_every_order(play, controls):
    play.galaxy.factions[0].levels["auto_deploy"] = 1
    click(controls, "share", 20)
    drag(controls, AT[0], AT[4])
    click(controls, "upgrade", "defence")
    drag(controls, AT[0], AT[5], "Mouse2")
    drag(controls, AT[0], AT[0], "Mouse2")
    for button in ("research", "warp"), ("rival", 2), ("ally", 3), ("refuse", 3):
        click(controls, *button)
    given = [step(play, controls) for _ in range(8)]
    click(controls, "rival", 2)
    given.append(step(play, controls))
    assert [list(order.values()) for order in given] == [
        ["send", 0, 4, 20],
        ["upgrade", 0, "defence"],
        ["route", 0, 5],
        ["route", 0, -1],
        ["research", "warp"],
        ["rival", 2],
        ["ally", 3],
        ["refuse", 3],
        ["rival", -1],
    ]
    assert {order["order"] for order in given} == set(rules.ORDERS)


def test_a_drag_need_only_head_for_a_neighbour_and_shift_makes_it_a_route(play, controls):
    play.galaxy.factions[0].levels["auto_deploy"] = 1
    halfway = tuple((a + b) // 2 + 9 for a, b in zip(AT[0], AT[4], strict=True))
    controls.key("Digit0", True)
    drag(controls, AT[0], halfway)
    assert step(play, controls) == {"order": "send", "planet": 0, "target": 4, "percent": 100}
    controls.key("ShiftLeft", True)
    drag(controls, AT[0], halfway)
    assert step(play, controls) == {"order": "route", "planet": 0, "target": 4}


def test_stray_and_illegal_gestures_give_no_order_and_teach_nothing(play, controls):
    for start_at, end in (AT[0], AT[0]), (AT[0], AT[20]), (AT[1], AT[6]), (AT[0], (700, 560)):
        drag(controls, start_at, end)
    drag(controls, AT[0], AT[4], "Mouse2")
    click(controls, "refuse", 1)
    controls.point(*AT[0])
    controls.key("Mouse0", True)
    controls.point(*AT[4])
    controls.release()
    controls.key("Mouse0", False)
    assert step(play, controls) == {} and not controls.learnt


def test_frantic_clicking_waits_for_the_allowance(play, controls):
    for _ in range(60):
        click(controls, "research", "ships")
        step(play, controls)
    assert play.allowances[0].left <= 1


def test_what_only_a_person_has_shows_at_once_and_reaches_no_clip(play, controls):
    hand(play, 4, 0)
    hand(play, 5, 0)
    wait(play, 1)
    clip, screens = play.picture(0, "overhead", 1), [controls.screen()]
    controls.point(*AT[5])
    screens.append(controls.screen())
    drag(controls, AT[4], AT[4])
    screens.append(controls.screen())
    maps = {screen[:, : layout.PANEL_EDGE].tobytes() for screen in screens}
    assert len(maps) == 3 and np.array_equal(clip, play.picture(0, "overhead", 1))


def test_a_person_who_is_out_keeps_a_screen_and_gives_no_orders(play, controls):
    approach(play, 1, 99, 0)
    wait(play, 1)
    click(controls, "research", "ships")
    assert controls.action() == {} and controls.screen().shape == (600, 960, 3)


def test_the_notice_line_tells_of_diplomacy_and_of_refusals(play):
    notices = Notices(play.galaxy, 0)
    ally(play, 1, 2)
    assert notices.current(None) == "Triangle and Square are allies"
    give(play, 1, "refuse", faction=2)
    assert notices.current(None) == "Triangle and Square have parted"
    notices.refuse({"order": "route", "planet": 0, "target": 4})
    assert notices.current(None) == "Research Routes first"
    give(play, 3, "ally", faction=0)
    assert notices.current(None) == "Diamond offers you an alliance"


@pytest.mark.parametrize("seats", [2, 6])
def test_in_a_clip_the_seats_own_planet_is_bright_and_looks_the_same_in_every_seat(seats):
    play = start(seats, "honeycomb")
    homes = [layout.places(layout.CLIP, "honeycomb")[home] for home in play.galaxy.homes]
    own = set()
    for seat in range(seats):
        grey = cv2.cvtColor(play.picture(seat, "overhead", 1), cv2.COLOR_RGB2GRAY)
        discs = [grey[y - 15 : y + 16, x - 15 : x + 16] for x, y in homes]
        own.add(discs[seat].tobytes())
        assert np.median(discs.pop(seat)) > 3 * max(map(np.median, discs))
    assert len(own) == 1


def test_a_fleet_moves_between_ticks(play):
    give(play, 0, "send", planet=0, target=4, percent=50)
    wait(play, 5)
    assert len({play.picture(0, "overhead", phase).tobytes() for phase in (0.25, 0.5, 1)}) == 3
