"""`humanness game new` and `game check`, and the other verbs on a game folder."""

import json
import sys
from contextlib import closing

import av
import psutil
import pytest
from typer.testing import CliRunner

from bots.hosted.agent import Agent
from humanness.arena import games
from humanness.arena.replay import Replay
from humanness.facade.games import open_game
from humanness.process.group import members
from humanness.process.supervisor import Child, MatchFailed
from humanness_site.cli.main import app
from renderer import jobs
from renderer.viewer.journal import Journal
from tests.humanness.arena.hosted.folders import WALK, write_folder
from tests.humanness.process.processes import eventually, running


@pytest.fixture(autouse=True)
def afresh(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "cache"))
    monkeypatch.setattr(games, "_registered", {})
    monkeypatch.setattr(games, "_resolvers", [])
    monkeypatch.chdir(tmp_path)


def run(*words, status=0):
    games._registered.clear()  # as a new command would
    result = CliRunner().invoke(app, [str(word) for word in words])
    assert result.exit_code == status, result.output
    return json.loads(result.stdout) if "--json" in words else result.output


def frames(path):
    with av.open(str(path)) as video:
        return [frame.to_ndarray(format="gray") for frame in video.decode()]


def test_a_new_folder_records_a_real_environment_and_replays_it(tmp_path):
    assert "[keys] and idle are guesses" in run("game", "new", "car", "--env", "MountainCar-v0")
    assert "already exists" in run("game", "new", "car", "--env", "CartPole-v1", status=2)
    words = "--seconds", 1, "--plays", "plays", "--out", "a.mp4", "--json"
    played = run("match", "car", "control", *words)
    assert (played["game"], played["scores"]) == ("car-v1", [-30])
    assert "add --game DIR" in run("replay", "plays", status=2)
    [again] = run("replay", "plays", "--game", "car", "--out", "b.mp4", "--json")
    assert again["trace"] == played["trace"]
    # One was filmed as it was played, and the other from its replay.
    assert (tmp_path / "a.mp4").read_bytes() == (tmp_path / "b.mp4").read_bytes()
    assert len(frames("a.mp4")) == 30


def test_check_reports_what_a_game_is_like(tmp_path):
    write_folder(tmp_path / "claim", env="teams:Claim", keys={"Digit1": 0})
    report = run("game", "check", "claim", "--json")
    assert [report[key] for key in ("ok", "seats", "form", "picture", "repeats")] == [
        True,
        2,
        "turns",
        [63, 41],
        True,
    ]
    assert len(report["checks"]) > 10 and report["speed"] > 0
    assert any("no key gives 2 of its actions" in each for each in report["warnings"])


def test_check_names_what_is_wrong(tmp_path):
    write_folder(tmp_path / "walk", env="bots:needy")
    assert "the module no_such_physics is neither" in run("game", "check", "walk", status=1)
    write_folder(tmp_path / "walk", tick_rate=0)
    assert "tick_rate is 0" in run("game", "check", "walk", status=2)


def test_a_starter_and_an_agent_play_it(tmp_path):
    write_folder(tmp_path / "walk", **WALK)
    assert "bot check ./mine --game walk" in run("bot", "new", "mine", "--game", "walk")
    assert run("bot", "check", "mine", "--game", "walk", "--json")["ok"]
    (tmp_path / "mine/bot.py").write_text(
        "class Bot:\n    def __init__(self, info): pass\n"
        "    def act(self, seen): return {'action': seen['observation']['view'][0, 0]}"
    )
    assert "must be a finite number, not [0, 0, 0]" in run("match", "walk", "mine", status=1)
    assert run("match", "walk", "bots:rightwards", "--seconds", 2, "--json")["scores"] == [20]
    assert "Player 1, bots:clumsy: The bot failed at tick 0" in run("match", "walk", "bots:clumsy", status=1)
    assert "only a game folder's" in run("match", "kitchen-v1", "bots:clumsy", "control", status=2)


def test_a_slip_in_naming_a_game_or_a_bot_says_the_way_forward(tmp_path):
    write_folder(tmp_path / "walk", **WALK)
    said = run("match", "coin-chase-v1", "control", status=2)
    assert "give its folder" in said and "Did you mean" not in said
    for word in ("rightwards", "walk/bots.py"):
        assert "an agent as module:function" in run("match", "walk", word, status=2)
    run("bot", "new", "cook", "--game", "kitchen-v1")
    for verb in (["check"], ["upload", "--study", "any"]):
        assert "plays kitchen-v1, not walk-v1" in run("bot", *verb, "cook", "--game", "walk", status=2)
    run("bot", "new", "mine", "--game", "walk")
    assert "--game" not in run("match", "kitchen-v1", "mine", "control", status=2)
    assert "a name in .mp4" in run("match", "walk", "control", "--out", "clip.gif", status=2)
    (tmp_path / "policy.py").write_text("open('weights.npz')")
    (tmp_path / "weights.npz").touch()
    assert "starts from the game's folder" in run("match", "walk", "policy:act", status=1)


def test_builds_and_plays_of_an_earlier_version_are_told_of_the_new_one(tmp_path):
    write_folder(tmp_path / "walk", **WALK)
    run("bot", "new", "mine", "--game", "walk")
    run("match", "walk", "control", "--seconds", 1, "--plays", "plays")
    write_folder(tmp_path / "walk", **WALK, version=2)
    for words in (["bot", "check", "mine", "--game", "walk"], ["match", "walk", "mine"]):
        assert 'set game = "walk-v2" in bot.toml' in run(*words, status=2)
    for words in (
        ["replay", "plays", "--game", "walk"],
        ["detect", "plays", "--game", "walk"],
        ["match", "walk", "control", "--plays", "plays"],
    ):
        assert "The game folder is walk-v2. Plays need" in run(*words, status=2)


@pytest.mark.parametrize(
    ("env", "change"),
    [
        ("bots:Walk", "step = Walk.step; Walk.step = lambda env, action: step(env, -action)"),
        ("teams:Claim", "see = Claim.observe; Claim.observe = lambda *given: see(*given) | {'new': 1}"),
    ],
)
def test_replay_warns_if_the_environment_has_changed_since_the_match(tmp_path, env, change):
    folder = write_folder(tmp_path / "walk", env=env)
    run(
        "match",
        "walk",
        *["control"] * open_game(folder).seats[0],
        "--seed",
        1,
        "--seconds",
        2,
        "--plays",
        "plays",
    )
    assert "Warning" not in run("replay", "plays", "--game", "walk")
    with (folder / f"{env.partition(':')[0]}.py").open("a") as code:
        code.write(f"\n{change}")
    assert "line 1 of plays does not play as it was recorded" in run("replay", "plays", "--game", "walk")


def test_the_example_key_of_a_new_folder_fits_its_actions(tmp_path):
    run("game", "new", "swing", "--env", "Pendulum-v1")
    assert "{ action = [-2.0], does" in (tmp_path / "swing/game.toml").read_text()


def test_detect_without_people_asks_for_them(tmp_path):
    write_folder(tmp_path / "walk", **WALK)
    run("match", "walk", "control", "--plays", "plays")
    found = run("detect", "plays", "--game", "walk", "--json")
    assert "These plays hold no people" in found["notes"][0]
    assert "as long as a clip" not in found["bots"][0]["summary"]


def test_the_viewer_has_what_an_agent_printed_in_each_tick(tmp_path):
    folder = write_folder(tmp_path / "walk", **WALK)
    (folder / "chatty.py").write_text(
        "import itertools, sys\nprint('loaded')\nticks = itertools.count()\n"
        "def act(observation):\n"
        "    if (tick := next(ticks)) == 1: print('x' * 50_000)\n"
        "    if tick == 3: print('left'); print('or right', file=sys.stderr)\n"
        "    if tick == 4: print('last words', end=''); 1 / 0\n"
        "    return 1"
    )
    with pytest.raises(jobs.BotFailed) as failed:
        jobs.record(jobs.MatchSpec(open_game(folder).id, (Agent("chatty:act"),), 1, 1, journal=True), None)
    assert Journal.from_bytes(failed.value.journal).seats[0].printed == {
        0: "loaded\n",
        1: "x" * 8000 + "\n[more left out]",
        3: "left\nor right\n",
        4: "last words",
    }


def test_a_virtual_environment_given_for_its_interpreter_is_pointed_out(tmp_path):
    (tmp_path / "lab/bin").mkdir(parents=True)
    (tmp_path / "lab/bin/python").symlink_to(sys.executable)
    said = run("game", "new", "car", "--env", "MountainCar-v0", "--python", "lab", status=2)
    assert "Did you mean lab/bin/python?" in said


def test_a_game_that_does_not_repeat_has_clips_and_no_plays(tmp_path):
    game = open_game(write_folder(tmp_path / "walk", options={"dice": "system"}))
    replay = jobs.play(jobs.MatchSpec(game.id, ("control",), 1, 3)).to_bytes()
    (tmp_path / "a.mp4").write_bytes(jobs.draw(replay, jobs.ClipSpec((0,), 2, view_width=800)).mp4)
    assert [each.shape for each in frames("a.mp4")] == [(570, 800)] * 20
    assert "so it has no plays" in run("match", "walk", "control", "--plays", "plays", status=2)


def test_a_person_plays_it_live(tmp_path):
    game = open_game(write_folder(tmp_path / "walk", **WALK))
    job = {"game": game.id, "map": None, "seed": 1, "seconds": 1, "people": [0], "bots": [None]}
    with closing(Child("renderer.live.match", job | games.carried(game.id))) as child:
        child.send({"type": "connect", "seat": 0, "codec": "h264"})
        child.send({"type": "key", "seat": 0, "code": "ArrowRight", "down": True})
        child.send({"type": "go"})
        sent = {header["type"]: body for header, body in child.messages()}
    assert sent["frame"] and Replay.from_bytes(sent["replay"]).scores == [10]


def test_an_environment_that_hangs_is_ended_with_its_match(tmp_path):
    game = open_game(write_folder(tmp_path / "walk", options={"fault": "hang"}))
    match = {"game": game.id, "bots": ["control"], "seed": 1, "seconds": 40, "map": None}
    with closing(Child("renderer.record", {"match": match} | games.carried(game.id))) as child:
        while child.receive()[0]["share"] < 0.5:
            pass
        processes = [psutil.Process(each) for each in members(child.group)]
        with pytest.raises(MatchFailed, match="hung"):
            list(child.messages(patience=0.5))
    assert len(processes) == 3  # the child, its watchdog and the guest
    eventually(lambda: not running(processes))
