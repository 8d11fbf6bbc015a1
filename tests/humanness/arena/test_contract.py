"""What every built-in game must do, in `humanness.arena.checks` and beyond."""

import json
import math
import subprocess
import sys
from dataclasses import replace
from importlib import import_module

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bots.builtin import BUILTIN, CONTROL
from humanness.arena.checks import ADVISORY, CHECKS, REPEATING, name_of
from humanness.arena.errors import ReplayError, SetupError
from humanness.arena.games import GAMES, get_game, set_up
from humanness.arena.replay import Replay
from renderer.video.settings import VIEW_WIDTHS
from tests.humanness.arena import scenes
from tests.humanness.arena.apart import apart

SECONDS = 5  # of a clip


@pytest.fixture(scope="module", params=GAMES)
def game(request):
    return GAMES[request.param]


@pytest.fixture(scope="module")
def bots(game):
    return (list(BUILTIN[game.id]) * game.seats[0])[-game.seats[0] :]


@pytest.fixture(scope="module")
def match(game, bots):
    return apart(scenes.tried, game.id, bots, SECONDS * game.clip_speed)


def test_a_game_has_a_version_a_control_and_maps_for_its_seats(game):
    assert game.id.rpartition("-v")[2].isdigit()
    assert CONTROL in BUILTIN[game.id]
    assert game.maps_for(2) == game.maps and all(game.maps_for(seats) for seats in game.seats)
    assert max(game.seats) == 2 or len(set(game.seat_names)) == max(game.seats)


@pytest.mark.parametrize("check", [*CHECKS, *REPEATING, *ADVISORY], ids=lambda check: check.__name__)
def test_it_passes_the_checks_that_a_game_folder_gets(match, check):
    assert match.outcomes[name_of(check)] == (name_of(check), True, "")


def test_every_seat_acts_and_another_seed_gives_another_match(game, bots, match):
    assert all(any(tick[seat] for tick in match.replay.actions) for seat in range(len(bots)))
    other = apart(scenes.logged_match, game.id, bots, 2, SECONDS * game.clip_speed, match.replay.map)
    assert other.replay.trace != match.replay.trace


def test_a_replay_names_nobody(bots, match):
    assert not any(name in repr(match.replay) for name in bots)


@pytest.mark.parametrize("packed", [b"", b"not gzip", b"\x1f\x8b\x08\x00"])
def test_a_damaged_replay_is_refused(packed):
    with pytest.raises(ReplayError, match="damaged"):
        Replay.from_bytes(packed)


def test_a_larger_view_shows_the_same_scene_and_is_no_mere_enlargement(game, match):
    [usual], *larger = apart(scenes.at_widths, match.replay, (None, *VIEW_WIDTHS))
    for width, [picture] in zip(VIEW_WIDTHS, larger, strict=True):
        assert picture.shape == (game.view_size(width)[1], width, 3) and len(picture) % 2 == 0
        enlarged = cv2.resize(usual, game.view_size(width))
        assert cv2.absdiff(picture, enlarged).mean() < 8
        assert cv2.Laplacian(picture, cv2.CV_32F).var() > 1.5 * cv2.Laplacian(enlarged, cv2.CV_32F).var()


def test_a_replay_from_another_engine_is_refused(match):
    assert "recorded by another 0.1" in apart(
        scenes.playback_error, replace(match.replay, engine="another 0.1")
    )


def test_cleaning_survives_anything_and_is_stable(game, match):
    keys = sorted({key for tick in match.replay.actions for action in tick for key in action or ()})
    odd = [
        10**400,
        -(10**400),
        math.nan,
        np.float16("inf"),
        np.int8(-128),
        np.True_,
        np.timedelta64(1, "s"),
        1j,
    ]
    scalars = st.sampled_from([*odd, np.ones(3), None]) | st.floats() | st.integers() | st.text()
    values = scalars | st.lists(scalars, max_size=2)

    @settings(database=None, deadline=None, derandomize=True, max_examples=200)
    @given(values | st.dictionaries(st.sampled_from([*keys, "other"]), values))
    def check(action):
        cleaned = game.clean(action)
        assert json.loads(json.dumps(cleaned, allow_nan=False)) == cleaned == game.clean(cleaned)
        assert "other" not in cleaned

    check()
    assert game.clean({}) == {}


def test_the_practice_teaches_every_lesson_with_keys_that_the_page_sends(game):
    gestures = import_module(f"tests.humanness.arena.{game.folder}.gestures").GESTURES
    learnt, actions, ignored = apart(scenes.practise, game.id, gestures)
    assert learnt == set(range(len(game.lessons)))
    assert any(actions) and not ignored
    sent = {code for lesson in game.lessons for code in lesson.inputs}
    assert {gesture[1] for gesture in gestures if gesture[0] == "key"} <= sent
    assert not sent & {"KeyE", "KeyQ", "Enter"}


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"seats": 99}, "players, not 99"),
        ({"seed": -1}, "a seed lies between"),
        ({"seconds": 0}, "a match lasts"),
        ({"seconds": math.nan}, "a match lasts"),
        ({"map_name": "moon"}, "unknown map 'moon'"),
    ],
)
def test_an_impossible_match_is_refused(game, wrong, cause):
    with pytest.raises(SetupError, match=cause):
        set_up(game, **{"seats": game.seats[0], "seed": 0, "seconds": 20} | wrong)


def test_seeds_reach_every_map(game):
    assert {set_up(game, game.seats[0], seed, 20).map for seed in range(100)} == set(game.maps)


def test_an_unknown_game_gets_a_hint():
    with pytest.raises(SetupError, match="Did you mean 'duel-v1'"):
        get_game("duel")


def test_the_supervising_side_loads_no_engine():
    code = "import sys, renderer.jobs; print(sorted({'vizdoom', 'av', 'cv2'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_the_machine_judge_sees_deeds_and_the_games_measures(game, match):
    replay = match.replay
    (whole,) = game.watch(replay, replay.ticks)
    for stretch, measured in zip(whole, game.measure(replay), strict=True):
        assert len(stretch.deeds) == replay.ticks and stretch.measures.keys() == measured.keys()
        # A stretch of towers counts the power that was gained in it, and a match all that is held.
        assert all(stretch.measures[key] == measured[key] for key in measured.keys() - {"challenge"})
    assert any(any(stretch.deeds) for stretch in whole)
    thirds = list(game.watch(replay, replay.ticks // 3))
    assert [deeds for third in thirds for deeds in third[0].deeds] == whole[0].deeds[
        : replay.ticks // 3 * len(thirds)
    ]
