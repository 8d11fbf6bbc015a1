"""A clip as an upright phone shows it: half as wide, and to some eyes without colour."""

from itertools import combinations

import cv2
import numpy as np
import pytest

from humanness.arena.towers import rules
from humanness.arena.towers.layout import CLIP
from tests.humanness.arena.towers.staging import make, send, staged


def seen(play, tile, phase=1):
    """The middle of a tile, in grey from 0 to 255."""
    grey = cv2.cvtColor(play.picture(0, "board", phase), cv2.COLOR_RGB2GRAY)
    small = cv2.resize(grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA).astype(float)
    x, y = (round(n / 2) for n in CLIP.centre(*tile))
    return small[y - 7 : y + 5, x - 6 : x + 6]


def test_sides_and_kinds_differ_in_brightness_alone():
    own = [seen(staged([(kind, (3, 1))]), (3, 1)) for kind in rules.KINDS]
    enemies = [seen(staged([], [(kind, (3, 1))]), (3, 1)) for kind in rules.KINDS]
    assert all(np.ptp(piece) > 190 for piece in own + enemies)
    assert all(np.abs(a - b).mean() > 45 for a, b in combinations(own + enemies, 2))


@pytest.mark.parametrize("target", [(4, 1), (3, 0), (3, 2), (2, 1)])
def test_the_damage_of_a_blow_hides_neither_piece(target):
    play = make(staged([("knight", (3, 1))], [("ram", target)]), send(1, *target))
    for tile in (3, 1), target:
        assert np.abs(seen(play, tile, 0.8) - seen(play, tile))[2:].mean() < 1
