"""What every game must do."""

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
from humanness.arena.errors import ReplayError, SetupError
from humanness.arena.games import GAMES, get_game, set_up
from humanness.arena.replay import Replay
from humanness.arena.spaces import objection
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
    return apart(scenes.logged_match, game.id, bots, 1, SECONDS * game.clip_speed)


def test_a_game_has_a_version_a_control_and_sizes_that_video_allows(game):
    assert game.id.rpartition("-v")[2].isdigit()
    assert CONTROL in BUILTIN[game.id]
    assert all(side % 2 == 0 for side in (*game.clip_size, *game.screen_size))
    assert game.frame_rate == pytest.approx(round(game.frame_rate / game.tick_rate) * game.tick_rate)
    assert game.maps_for(2) == game.maps and all(game.maps_for(seats) for seats in game.seats)
    assert max(game.seats) == 2 or len(set(game.seat_names)) == max(game.seats)


def test_a_match_runs_for_its_time_and_scores_every_seat(game, bots, match):
    replay = match.replay
    assert replay.ticks == len(replay.contact) == round(SECONDS * game.clip_speed * game.tick_rate)
    assert len(replay.scores) == len(bots)
    assert all(any(tick[seat] for tick in replay.actions) for seat in range(len(bots)))


def test_bots_are_told_plain_data_and_get_pixels_only_if_they_ask(match):
    for index, seat in enumerate(match.seats):
        assert seat.info.keys() == {"seat", "seed", "map", "rules"}
        assert seat.info["seat"] == index
        told = [seat.info, seat.observations]
        assert json.loads(json.dumps(told, allow_nan=False)) == told
        assert seat.pixels.dtype == np.uint8 and seat.pixels.shape[2] == 3
    assert len({match.replay.seed, *(seat.info["seed"] for seat in match.seats)}) == len(match.seats) + 1


def test_one_seed_gives_one_match_and_another_seed_another(game, bots, match):
    again = apart(scenes.logged_match, game.id, bots, 1, SECONDS * game.clip_speed)
    other = apart(scenes.logged_match, game.id, bots, 2, SECONDS * game.clip_speed, match.replay.map)
    assert again.replay.trace == match.replay.trace != other.replay.trace
    assert [seat.observations for seat in again.seats] == [seat.observations for seat in match.seats]


def test_a_persons_seat_plays_the_same_match_as_a_bots(game, match):
    replay, screens = apart(scenes.repeat_with_people, match.replay, frozenset({0}))
    assert replay.trace == match.replay.trace
    assert replay.contact == match.replay.contact
    assert screens[0].shape == (*game.screen_size[::-1], 3)


def test_a_replay_survives_storage_and_names_nobody(bots, match):
    assert Replay.from_bytes(match.replay.to_bytes()) == match.replay
    assert not any(name in repr(match.replay) for name in bots)


@pytest.mark.parametrize("packed", [b"", b"not gzip", b"\x1f\x8b\x08\x00"])
def test_a_damaged_replay_is_refused(packed):
    with pytest.raises(ReplayError, match="damaged"):
        Replay.from_bytes(packed)


def test_seeking_gives_the_same_picture_as_watching_from_the_start(game, match):
    replay, view, last = match.replay, game.views[0], match.replay.ticks - 1
    count, watched = apart(scenes.pictures, replay, 0, view, range(replay.ticks), (0, last))
    _, [sought] = apart(scenes.pictures, replay, 0, view, range(last, last + 1), (last,))
    assert count == replay.ticks
    assert sought.shape == (*game.clip_size[::-1], 3)
    assert np.array_equal(sought, watched[1]) and not np.array_equal(*watched)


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


def test_observations_and_actions_fit_their_spaces(game, match):
    unpictured = replace(game.observations, optional=(*game.observations.optional, "pixels"))
    for seat in match.seats:
        assert {objection(unpictured, seen, "it") for seen in seat.observations} == {""}
    assert not any(objection(game.actions, action or {}) for tick in match.replay.actions for action in tick)


def test_every_seat_is_measured_on_every_axis(game, match):
    keys = [measure.key for measure in game.measures]
    assert {measure.axis for measure in game.measures} >= {"aggressiveness", "management", "exploration"}
    measured = apart(scenes.measured, match.replay)
    assert [list(seat) for seat in measured] == [keys] * len(match.seats)
    assert json.loads(json.dumps(measured, allow_nan=False)) == measured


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
