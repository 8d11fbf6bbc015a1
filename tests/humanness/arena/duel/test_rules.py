"""The rules of `duel-v1`, in the real engine."""

import math
from itertools import groupby, pairwise
from statistics import median
from types import SimpleNamespace

import numpy as np
import pytest

from humanness.arena.duel import rules, senses
from humanness.arena.duel.controls import DuelControls
from tests.humanness.arena.apart import apart
from tests.humanness.arena.duel import scenes


@pytest.fixture(scope="module")
def drill():
    log, fields = apart(scenes.drill)
    return SimpleNamespace(seats=list(zip(*log, strict=True)), fields=fields)


def first_change(observations, read):
    return next(seen["tick"] for seen in observations if read(seen) != read(observations[0]))


def test_actions_land_after_the_stated_delay_in_both_seats(drill):
    for observations in drill.seats:
        assert first_change(observations, lambda seen: seen["angle"]) == 1 + rules.ACTION_DELAY
        assert first_change(observations, lambda seen: (seen["x"], seen["y"])) == 6 + rules.ACTION_DELAY
        assert (observations[0]["angle"] - observations[4]["angle"]) % 360 == pytest.approx(10, abs=0.01)
    shots = {first_change(observations, lambda seen: seen["ammo"]) for observations in drill.seats}
    assert len(shots) == 1


def test_weapons_change_on_a_tap_or_a_held_key_but_only_to_one_that_is_owned(drill):
    for observations in drill.seats:
        held = [weapon for weapon, _ in groupby(seen["weapon"] for seen in observations)]
        assert held == ["pistol", "fist", "pistol", "fist", "pistol"]
        assert observations[229]["weapon"] == "fist"


def test_the_stated_field_of_view_is_the_true_one(drill):
    assert len(drill.fields) > 20
    assert median(drill.fields) == pytest.approx(rules.FIELD_OF_VIEW, abs=1)


def test_an_item_returns_after_30_seconds():
    log = apart(scenes.fetch_and_linger)
    gains = [new["tick"] for old, new in pairwise(log) if new["ammo"]["shells"] > old["ammo"]["shells"]]
    assert len(gains) == 3  # the shotgun, the box, and the box again
    assert 30 <= (gains[2] - gains[1]) / rules.TICK_RATE < 32


def label(name, x, y, category="Other"):
    return SimpleNamespace(
        object_name=name,
        object_category=category,
        object_position_x=x,
        object_position_y=y,
        object_velocity_x=0,
        object_velocity_y=0,
    )


def test_only_the_living_opponent_and_known_things_are_reported():
    me = {"POSITION_X": 0, "POSITION_Y": 0, "ANGLE": 0, "DEAD": 0}
    other = {"POSITION_X": 100, "POSITION_Y": 0, "ANGLE": 170, "DEAD": 0}
    labels = [
        label("DoomPlayer", 0, 0, "Self"),
        label("DoomPlayer", 50, 50),  # a corpse
        label("DoomPlayer", 100, 0),
        label("Blood", 90, 0),
        label("Medikit", 200, -200),
    ]
    opponent, medikit = senses.in_view(labels, me, other, False)
    assert (opponent["kind"], opponent["angle"]) == ("opponent", 180)  # no finer than its sprite shows
    assert (medikit["name"], medikit["bearing"]) == ("medikit", 45)
    assert senses.in_view(labels, me, other | {"DEAD": 1}, False) == [medikit]


@pytest.mark.parametrize(
    ("action", "cleaned"),
    [
        ({"forward": 7, "strafe": -0.9, "turn": 10**400}, {"forward": 1, "strafe": -1, "turn": 45}),
        ({"forward": 0.3, "turn": math.nan, "fire": "yes", "weapon": "bfg"}, {}),
        ({"turn": np.float32(-1.234), "fire": np.True_}, {"turn": -1.23, "fire": True}),
        ({"weapon": np.str_("fist"), "strafe": np.int64(1)}, {"weapon": "fist", "strafe": 1}),
    ],
)
def test_an_action_is_held_to_what_a_keyboard_and_mouse_can_do(action, cleaned):
    assert rules.clean(action) == cleaned


def test_a_click_shorter_than_a_tick_fires_once():
    controls = DuelControls(view=None)
    controls.key("Mouse0", True)
    controls.key("Mouse0", False)
    assert [controls.action()["fire"] for _ in range(2)] == [True, False]


def test_a_fast_flick_is_spread_over_ticks():
    controls = DuelControls(view=None)
    controls.look(math.nan)
    controls.look(100)
    assert [controls.action()["turn"] for _ in range(4)] == [45, 45, 10, 0]
    assert controls.looked() == 100


def test_a_recording_that_a_full_disk_cut_short_is_refused():
    whole = b"FORM\0\0\0\4ZDEM"
    read, *cut = apart(scenes.read_recordings, whole, whole[:-1], b"")
    assert read == whole and ["cut short" in error for error in cut] == [True, True]
