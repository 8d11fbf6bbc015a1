"""What a view shows, and what it must not."""

from itertools import combinations, product

import cv2
import numpy as np
import pytest

from humanness.arena.kitchen import rules
from humanness.arena.kitchen.game import GAME
from humanness.arena.kitchen.kitchen import Pot
from tests.humanness.arena.kitchen.staging import ONE_SOUP, run, staged

PHASES = (1 / 3, 2 / 3, 1)
WIDEST = "asymmetric-advantages"  # and so the one with the smallest tiles


def view(play, seat=0, phase=1):
    return play.picture(seat, "cook", phase)


def on_a_phone(frame):
    """360 pixels wide, and without colour."""
    grey = cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY)
    return cv2.resize(grey, (360, 360 * len(grey) // grey.shape[1]), interpolation=cv2.INTER_AREA).astype(int)


def fewest_pixels_apart(frames):
    return min((abs(a - b) > 40).sum() for a, b in combinations(map(on_a_phone, frames), 2))


def test_no_pixel_tells_the_seat():
    cooks = ((1, 2), "north"), ((3, 1), "north")
    first, second = staged(*cooks), staged(*cooks[::-1])
    for one, other in zip(ONE_SOUP + "nnuw", "eu.ww".ljust(44, "e"), strict=True):
        run(first, one, other), run(second, other, one)
        for seat, phase in product((0, 1), PHASES):
            assert np.array_equal(view(first, seat, phase), view(second, 1 - seat, phase))
    assert first.tick == 44


def test_a_clip_shows_neither_time_nor_score_and_the_live_screen_shows_the_score():
    early, late = staged(), run(staged(), "." * 701)
    for play in early, late:
        play.kitchen.pots[2, 0] = Pot(3, 7)
    late.kitchen.soups = 12
    assert np.array_equal(view(early), view(late))
    assert not np.array_equal(early.controls(0).screen(), late.controls(0).screen())


@pytest.mark.parametrize("name", GAME.maps)
def test_the_followed_cook_is_far_brighter_than_the_partner(name):
    play = staged(map_name=name)
    own, other = (on_a_phone(view(play, seat)) for seat in (0, 1))
    assert (own - other > 80).sum() > 400 and (other - own > 80).sum() > 400


def test_every_way_to_face_and_thing_to_hold_differs_on_a_phone_without_colour():
    poses = product(rules.STEPS, (None, *rules.ITEMS))
    assert fewest_pixels_apart([view(staged(((2, 2), *pose), map_name=WIDEST)) for pose in poses]) > 50


def test_so_does_every_stage_of_a_pot():
    play, frames = staged(map_name=WIDEST), []
    for pot in Pot(0), Pot(1), Pot(2), Pot(3, 1), Pot(3, 10), Pot(3, 19), Pot(3, 20):
        play.kitchen.pots[4, 2] = pot
        frames.append(view(play))
    assert fewest_pixels_apart(frames) > 30


def test_a_step_glides_evenly_over_its_three_frames():
    play = staged(((1, 2), "east"))
    frames = [view(play), *(view(run(staged(((1, 2), "east")), "e"), 0, phase) for phase in PHASES)]
    places = [np.nonzero((frame == (94, 234, 190)).all(axis=2))[1].mean() for frame in frames]
    assert np.diff(places) == pytest.approx([64 / 3] * 3, abs=1)


@pytest.mark.parametrize(
    ("cook", "order", "ticks"),
    [
        pytest.param(((2, 1), "north"), "u", 1, id="a use that does nothing"),
        pytest.param(((2, 1), "north"), "n", 1, id="a push"),
        pytest.param(((2, 1), "east"), "e", 1, id="a bump"),
        pytest.param(((3, 2), "south", "soup"), "u", 4, id="a serve"),
    ],
)
def test_a_slip_or_a_serve_shows_briefly(cook, order, ticks):
    play, still = run(staged(cook), order), view(staged(cook[:2]))
    for _ in range(ticks):
        assert not any(np.array_equal(view(play, 0, phase), still) for phase in PHASES)
        run(play, ".")
    assert np.array_equal(view(play, 0, 1 / 3), still)
