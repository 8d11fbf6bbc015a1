"""Untidy environments behind the game contract."""

import sys
from contextlib import closing, nullcontext

import numpy as np
import psutil
import pytest

from bots.hosted.roster import Control
from bots.protocol import BotPlayer
from humanness.arena.contract import Setup
from humanness.arena.errors import ReplayError, SetupError
from humanness.arena.hosted.adapter import HostedGame
from humanness.arena.hosted.link import GuestFault
from humanness.arena.hosted.pictures import fit, fitted_size
from humanness.arena.hosted.spec import Spec
from humanness.arena.hosted.template import guess_keys
from humanness.arena.loop import run_match
from humanness.arena.replay import Replay
from tests.humanness.arena.hosted.folders import WALK, game_of, write_folder


def started(game, ticks=20, people=()):
    return closing(game.start(Setup(1, "default", ticks, game.seats[0], frozenset(people))))


def at_random(game, ticks=20):
    return run_match(game, Setup(1, "default", ticks, 1), [BotPlayer(Control)])


def changed(game, **fields):
    return HostedGame(Spec(**game.spec.model_dump() | fields), game.facts, game.hash, game.locate)


def column(picture):
    """Of the white bar."""
    return int(np.argmax(picture[len(picture) // 2, :, 1] > 128))


@pytest.fixture(scope="module")
def walk(tmp_path_factory):
    return game_of(tmp_path_factory.mktemp("walk"), **WALK, options={"dice": "global"})


def test_episodes_follow_one_another_and_the_score_is_all_their_rewards(walk):
    with started(walk) as play:
        seen = []
        while not play.over:
            seen.append(play.observe(0)["observation"])
            play.advance({0: walk.clean({"action": np.int64(1)})})
        replay = play.finish()
    assert (replay.scores, replay.final["episodes"]) == ([20], 3)
    assert [each["pair"] for each in seen[6:9]] == [[6, True], [0, True], [1, True]]
    assert len({seen[tick]["at"][0] for tick in (0, 7, 14)}) == 3
    assert type(seen[0]["at"]) is list and seen[3]["view"].shape == (20, 20, 3)
    assert walk.repeats and not (walk.locate() / "progress.csv").exists()


def test_an_action_outside_the_space_is_idle_and_is_logged(walk):
    with started(walk) as play:
        for action in ({"action": 2}, {"action": 0.5}, {"action": [1, 1]}, {"action": "left"}, None):
            play.advance({0: walk.clean(action)})
        assert (play.scores(), play.finish().actions) == ([0], [[{}]] * 5)
        assert play.ignored(0)[0] == (
            "Ignored at tick 0: 2 is not among the actions (discrete: whole numbers from -1 to 1)."
        )


def test_a_key_acts_while_held_a_tap_counts_once_and_a_chord_wins(walk):
    game = changed(walk, keys=WALK["keys"] | {"ArrowRight+Space": 0})
    with started(game, people=[0]) as play:
        controls = play.controls(0)

        def after(*events):
            for event in events:
                controls.key(event[1:], event[0] == "+")
            return controls.action().get("action")

        assert [after("+ArrowLeft", "-ArrowLeft"), after(), after("+KeyZ", "+Space")] == [-1, None, None]
        assert [after("+ArrowRight"), after("-Space"), after("+ArrowLeft"), after()] == [0, 1, -1, -1]
        controls.release()
        assert after() is None and controls.learnt == {0, 1, 2}
        assert [lesson.keys for lesson in game.lessons] == ["←", "→", "→ + Space"]


def test_a_clip_shows_what_the_player_saw(walk):
    with started(walk, people=[0]) as play:
        controls, screens = play.controls(0), []
        while not play.over:
            play.advance({0: {"action": 1}})
            screens.append(controls.screen())
        replay = play.finish()
    frames = list(walk.frames(replay, 0, "render", range(1, 21)))
    assert np.array_equal(frames, screens) and frames[0].shape == (410, 630, 3)
    assert np.diff([column(each) for each in frames[:7]]).tolist() == [10] * 6


def test_measures_come_from_the_actions(walk):
    actions = [[{"action": each} if each else {}] for each in (0, 0, 1, -1, -1, -1, 0, 0)]
    [found] = walk.measure(Replay(walk.id, "", 0, "default", actions, [], [0], None, {}))
    expected = {"idle_share": 0.5, "changes": 3.75, "variety": 1.4056, "hold_spread": 0.5, "brief_holds": 0.5}
    assert found == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("fields", [{"idle": 2}, {"keys": {"Space": [1, 0]}}, {"seat_names": ["a", "b"]}])
def test_a_file_that_does_not_fit_its_environment_is_refused(walk, fields):
    with pytest.raises(SetupError, match=next(iter(fields))):
        changed(walk, **fields)


@pytest.mark.parametrize(
    ("actions", "picture", "held", "together"),
    [
        ("multi-discrete", "grey shares", ("ArrowRight", "ArrowUp"), [2, 1]),
        ("multi-binary", "rgba", ("ArrowUp", "Space"), [1, 0, 1]),
        ("box", "planes", ("ArrowLeft", "ArrowUp"), [-0.4, 1]),
        ("grid", "growing", ("ArrowRight", "KeyA"), [[1, 0], [-1, 0]]),
    ],
)
def test_every_space_and_picture_works_and_guessed_keys_combine(tmp_path, actions, picture, held, together):
    game = game_of(tmp_path, options={"actions": actions, "picture": picture})
    idle, keys = guess_keys(game.facts)
    with started(game := changed(game, idle=idle, keys=keys), people=[0]) as play:
        controls = play.controls(0)
        for code in held:
            controls.key(code, True)
        action = controls.action()
        assert action == {"action": together}
        for _ in range(3):
            play.advance({0: game.clean(action)})
            assert controls.screen().shape == (*game.screen_size[::-1], 3) and controls.screen().max() == 255
        assert play.scores() == pytest.approx([3 * np.sum(together)])


@pytest.mark.parametrize(
    ("picture", "size"), [((601, 401), (602, 402)), ((1287, 1118), (554, 480)), ((3, 999), (240, 480))]
)
def test_any_picture_gets_a_size_that_video_allows(picture, size):
    assert fitted_size(picture) == size
    assert fit(np.ones((*picture[::-1], 3), np.uint8), size).shape == (*size[::-1], 3)


@pytest.mark.parametrize(
    ("dice", "why"), [("system", "differed after 0 ticks"), ("shared", "only one was drawn")]
)
def test_a_game_that_does_not_repeat_keeps_its_pictures(tmp_path, dice, why):
    game = game_of(tmp_path, options={"dice": dice})
    assert not game.repeats and why in game.facts.why_not
    with started(game, people=[0]) as play:
        controls, seen = play.controls(0), []
        while not play.over:
            play.advance({0: {"action": 1}})
            seen.append(column(controls.screen()))
        stored = play.finish().to_bytes()
    (tmp_path / "bots.py").unlink()
    frames = game.frames(Replay.from_bytes(stored), 0, "render", range(5, 21))
    assert [column(each) for each in frames] == seen[4:]


def test_the_machine_judge_names_an_actions_numbers_by_their_keys(tmp_path):
    keys = {"KeyA": {"action": [-0.4, 0], "does": "Left"}, "KeyD": {"action": [0.4, 0], "does": "Right"}}
    game = game_of(tmp_path, options={"actions": "box"}, keys=keys)
    assert "from [-0.4, 0] to [0.4, ∞]" in str(game.facts.actions[0])
    [[stretch]] = game.watch(at_random(game), 20)
    assert {name for deeds in stretch.deeds for name in deeds} == {
        "moves action[0] (“Left” or “Right”)",
        "moves action[1]",
    }


def test_a_playback_that_leaves_its_match_is_refused(walk):
    game = changed(walk, options={"fault": "drift"})
    with pytest.raises(ReplayError, match=r"by tick 210.*repeats = false"):
        list(game.frames(at_random(game, 250), 0, "render", [240]))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"options": {"fault": "crash"}}, "crashed: its process was ended by signal 6"),
        ({"options": {"fault": "err"}}, r"failed in step: KeyError: 'wheel' \(bots.py, line \d+\)"),
        ({"options": {"fault": "leak"}, "memory_gb": 0.25}, "more than 0.25 GB of memory"),
        ({"options": {"actions": "dict"}}, "its actions are a Dict. Wrap it"),
        ({"options": {"actions": "box"}}, "have changed since it was tried"),
        ({"options": {"picture": "none"}, "repeats": False}, 'gave None. With render_mode="rgb_array"'),
        ({"env": "bots:needy", "options": {}}, "the module no_such_physics is neither"),
        ({"env": "bots"}, "For code of your own, write module:function"),
        ({"env": "math:pi"}, "math:pi must be a function or a class, and is a float object"),
        ({"env": "json:JSONEncoder", "options": {}}, 'called with render_mode="rgb_array", so let it take'),
        ({"env": "bots.py:Walk"}, "write bots:Walk, without .py"),
        ({"options": {"python": "/opt/lab"}}, r"python belongs above the line \[options\]"),
    ],
)
def test_a_fault_names_its_cause(walk, fields, cause):
    with pytest.raises(GuestFault, match=cause), started(changed(walk, **fields), 250) as play:
        play.picture()
        while not play.over:
            play.advance({0: {}})


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, orphans cannot be adopted")
@pytest.mark.parametrize("fault", ["", "crash"])
def test_the_processes_that_an_environment_starts_end_with_it(walk, tmp_path, fault):
    game = changed(walk, env="bots:helped", options={"note": str(tmp_path / "ids"), "fault": fault})
    with pytest.raises(GuestFault, match="signal 6") if fault else nullcontext():
        at_random(game, 250)
    assert not any(psutil.pid_exists(int(each)) for each in (tmp_path / "ids").read_text().split())


def test_a_process_that_it_spawns_finds_the_folders_modules(walk):
    assert at_random(changed(walk, env="bots:spawning", options={})).ticks == 20


def test_a_picture_stays_as_it_is_while_the_next_is_drawn(tmp_path):
    """Only one that needs no scaling is passed on from the environment's canvas."""
    game = game_of(tmp_path, options={"picture": "large"})
    with started(game, 9, people=[0]) as play:
        controls, screens = play.controls(0), []
        while not play.over:
            play.advance({0: {"action": 1}})
            play.observe(0, pixels=True)
            screens.append(controls.screen())
        replay = play.finish()
    assert np.diff([column(each) for each in screens[:7]]).tolist() == [1] * 6
    assert np.array_equal(list(game.frames(replay, 0, "render", range(1, 10))), screens)
    one, other = game.frames_of(replay, (0, 0), "render", range(1, 10))
    assert [column(each) for each in one] == [column(each) for each in other] == list(map(column, screens))


def test_an_agent_that_drops_out_is_back_for_the_next_episode(tmp_path):
    game = game_of(tmp_path, env="teams:Race")
    with started(game, 7) as play:
        acting = []
        while not play.over:
            acting.append(play.acting())
            play.advance({seat: {"action": 2} for seat in play.acting()})
        replay = play.finish()
    assert acting == [(0, 1, 2)] * 2 + [(1, 2)] * 3 + [(0, 1, 2)] * 2
    assert replay.scores == [8, 14, 0]  # the snail has no action 2
    hare, snail = (next(each) for each in game.frames_of(replay, (0, 2), "render", [7]))
    assert np.array_equal(hare[:410], snail[:410]) and not np.array_equal(hare[410:], snail[410:])


def test_a_game_of_turns_takes_one_legal_move_a_tick(tmp_path):
    game = game_of(tmp_path, env="teams:Claim", keys={"Digit1": 0, "Digit2": 1, "Digit3": 2})
    with started(game, people=[1]) as play:
        controls = play.controls(1)

        def press(code):
            controls.key(code, True)
            controls.key(code, False)

        press("Digit2")  # out of turn
        play.advance({0: {"action": 0}})
        assert (play.acting(), play.observe(1)["legal"], controls.action()) == ((1,), [1, 2], {})
        press("Digit1")  # taken
        assert controls.action() == {}
        press("Digit3")
        assert [controls.action(), controls.action()] == [{"action": 2}, {}]
        play.advance({1: {"action": 2}})
        play.advance({0: {}})  # idle is taken too, so this is the first legal move
        assert (play.scores(), play.acting(), play.turn) == ([1, 12], (0,), 3)
        assert [column(controls.screen(phase, 5)) for phase in (0.5, 1)] == [0, 300]


def test_a_folders_package_wins_over_ours_even_without_an_init(walk, tmp_path):
    write_folder(tmp_path)
    (tmp_path / "bots").mkdir()
    (tmp_path / "bots.py").rename(tmp_path / "bots/walking.py")
    game = changed(walk, env="bots.walking:Walk")
    game.locate = lambda: tmp_path
    assert at_random(game).ticks == 20


def test_a_playback_gives_signs_of_life_on_the_way_to_a_late_clip(walk):
    game, signs = changed(walk), []
    game.alive = lambda: signs.append(1)
    next(game.frames(at_random(walk, 50), 0, "render", [50]))
    assert len(signs) == 50
