"""Builds in recorded and live matches."""

from contextlib import closing

import pytest

from bots.builds import Build, read_build
from humanness.arena.errors import SetupError
from humanness.arena.games import get_game
from humanness.arena.replay import Replay
from humanness.arena.spaces import objection
from humanness.process.supervisor import Child, MatchFailed
from renderer import jobs
from renderer.build_check import check_build
from tests.bots.sandbox.building import make_build, need_sandbox, write_bot

DUEL = get_game("duel-v1")


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (None, "must be a dict, not None"),
        ([1], "must be a dict"),
        ({"froward": 1}, "Did you mean 'forward'"),
        ({"turn": float("nan")}, "'turn' is NaN"),
        ({"turn": float("-inf")}, "'turn' is infinite"),
        ({"turn": "left"}, "'turn' must be a number"),
        ({"fire": [1]}, "'fire' must be a number"),
        ({"weapon": "bfg"}, "'weapon' must be one of"),
        ({"weapon": {}}, "'weapon' must be one of"),
    ],
)
def test_nonsense_is_named(action, cause):
    assert cause in objection(DUEL.actions, action)


@pytest.mark.parametrize("action", [{}, {"turn": 10**400, "forward": -7.5, "fire": 1, "weapon": None}])
def test_what_is_only_out_of_range_is_not_nonsense(action):
    assert objection(DUEL.actions, action) == ""


def test_a_build_for_another_game_is_refused():
    with pytest.raises(SetupError, match="plays towers-v1, not duel-v1"):
        jobs.MatchSpec("duel-v1", (Build("Other", "towers-v1", "", b""), "control"), 1, 1)


def test_no_build_runs_where_the_sandbox_is_unavailable(tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "why_unavailable", lambda: "no Landlock")
    with pytest.raises(MatchFailed, match="no Landlock") as caught:
        check_build(make_build(tmp_path))
    assert not isinstance(caught.value, jobs.BotFailed)


def test_the_failing_seat_is_named_with_its_own_log(tmp_path):
    need_sandbox()
    sound = make_build(tmp_path / "a", "print('sound'); return {'turn': 999}")
    act = "print(seen['tick']); return {'turn': float('nan') if seen['tick'] == 2 else 0}"
    with pytest.raises(jobs.BotFailed) as caught:
        jobs.play(jobs.MatchSpec("duel-v1", (sound, make_build(tmp_path / "b", act)), 1, 5))
    failure = caught.value
    assert (failure.seat, failure.log) == (1, "0\n1\n2\n")
    assert failure.cause == str(failure) == "The bot returned nonsense at tick 2: 'turn' is NaN."


def test_a_check_gives_scores_log_and_clip_and_a_bot_may_ask_for_pixels(tmp_path):
    need_sandbox()
    act = "if not seen['tick']: print(seen['pixels'].shape, seen['pixels'].any())\nreturn {}\n"
    write_bot(tmp_path, act)
    source = (tmp_path / "bot.py").read_text()
    (tmp_path / "bot.py").write_text(f"{source}\nBot.pixels = True\n")
    checked = check_build(read_build(tmp_path), clip_seconds=1)
    assert (checked.ok, checked.cause, checked.log) == (True, "", "(144, 256, 3) True\n")
    assert checked.scores[0] == 0 < checked.scores[1]
    assert checked.video.seconds == 1 and checked.video.mp4[4:8] == b"ftyp"


def live(bots, seconds):
    """Each message of a live match with nobody watching, and the child's own log."""
    entries, body = jobs.seat_bots(bots)
    job = {"game": "duel-v1", "map": None, "seed": 1, "seconds": seconds, "people": []}
    with closing(Child("renderer.live.match", job | {"bots": entries}, body)) as child:
        child.send({"type": "go"})
        return list(child.messages()), (child.folder / "log").read_text()


def test_live_a_failed_bot_idles_and_its_words_are_not_kept(tmp_path):
    need_sandbox()
    act = "print('SECRET')\nif seen['tick'] > 9: raise type('SECRET', (Exception,), {})('SECRET')\nreturn {'turn': 1}"
    bots = [make_build(tmp_path / "a", act), make_build(tmp_path / "b", "return {'turn': 2}")]
    messages, log = live(bots, 2)
    header, body = messages[-1]
    assert header["seats"] == [{"fault": "failed in a live match"}, {"fault": ""}]
    assert "SECRET" not in f"{messages}{log}"
    actions = Replay.from_bytes(body).actions
    assert [{"turn": 1}, {"turn": 2}] in actions and [{}, {"turn": 2}] in actions[35:]
    assert not any(failed for failed, _ in actions[35:])


def test_live_the_match_goes_on_without_a_bot_that_is_late(tmp_path):
    """Were it waited for, the sleeper would be found to hang, and the slow bot would act on every tick."""
    need_sandbox()
    sleeper = make_build(tmp_path / "a", "time.sleep(600)")
    slow = make_build(tmp_path / "b", "time.sleep(0.2); return {'fire': True}")
    header, body = live([sleeper, slow], 1)[0][-1]
    assert header["seats"] == [{"fault": ""}, {"fault": ""}]
    actions = Replay.from_bytes(body).actions
    assert len(actions) == 35 and [{}, {}] in actions and [{}, {"fire": True}] in actions
