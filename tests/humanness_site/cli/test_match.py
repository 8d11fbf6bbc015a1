"""`humanness games` and `humanness match`."""

import json
import os
import signal
import subprocess
import sys

import av
import psutil
import pytest
from typer.testing import CliRunner

from humanness.arena.replay import Replay
from humanness.process.supervisor import MatchFailed
from humanness_site.cli.main import app
from renderer import jobs
from tests.humanness.process.processes import eventually, running

MATCH = ["match", "duel-v1", "casual", "control"]
REPLAY = Replay("duel-v1", "", 0, "foundry", [], [], [2, 1], None, {})


def invoke(*words):
    return CliRunner().invoke(app, [str(word) for word in words])


def test_games_lists_each_game_with_its_bots():
    papers = ["mirror", "expert", "mirror-expert", "expert-mirror", "mirror-evolved"]
    duel = {"id": "duel-v1", "seats": 2, "bots": ["control", "scripted", "casual", *papers]}
    assert duel in json.loads(invoke("games", "--json").stdout)
    assert "courtyard" in invoke("games").stdout


def test_a_match_prints_json_writes_its_clip_and_starts_no_server(tmp_path):
    words = [*MATCH, "--seed", "1", "--seconds", "2", "--map", "foundry", "--out", "clip.mp4", "--json"]
    command = [sys.executable, "-X", "importtime", "-m", "humanness", *words]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    result = json.loads(done.stdout)
    assert (result["seed"], result["map"], result["bots"]) == (1, "foundry", ["casual", "control"])
    assert len(result["scores"]) == 2 and len(result["trace"]) == 64
    assert "Playing: 0%" in done.stderr and "Drawing: 0%" in done.stderr
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "renderer.jobs" in imported and not imported & {"django", "celery", "vizdoom"}
    assert [path.name for path in tmp_path.iterdir()] == ["clip.mp4"]
    with av.open(tmp_path / "clip.mp4") as container:
        assert container.duration == 2 * av.time_base


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["match", "chess", "casual", "control"], "unknown game 'chess'"),
        (["match", "duel-v1", "casual", "contrl"], "Did you mean 'control'"),
        (["match", "duel-v1", "casual"], "takes 2 players, not 1"),
        ([*MATCH, "--map", "moon"], "unknown map 'moon'"),
        ([*MATCH, "--view", "top"], "unknown view 'top'"),
        ([*MATCH, "--seconds", "0"], "a match lasts"),
        ([*MATCH, "--seed", "-1"], "a seed lies"),
        ([*MATCH, "--out", "missing/clip.mp4"], "cannot write missing/clip.mp4: No such file"),
        ([*MATCH, "--out", "."], "it is a folder"),
    ],
)
def test_bad_input_is_refused_before_playing(tmp_path, monkeypatch, words, cause):
    monkeypatch.chdir(tmp_path)
    result = invoke(*words)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr and len(result.stderr.splitlines()) == 1


@pytest.mark.parametrize(("failures", "status"), [(2, 0), (3, 1)])
def test_a_failed_match_is_tried_three_times_with_one_seed(tmp_path, monkeypatch, failures, status):
    seeds = []

    def flaky(match, clip, progress):
        seeds.append(match.seed)
        if len(seeds) <= failures:
            raise MatchFailed("the game crashed")
        return jobs.Recording(REPLAY, ["", ""], jobs.Video(b"new", 0, 20))

    monkeypatch.setattr(jobs, "record", flaky)
    (clip := tmp_path / "clip.mp4").write_bytes(b"old")
    result = invoke(*MATCH, "--out", clip)
    assert result.exit_code == status and seeds == [seeds[0]] * 3
    assert f"seed {seeds[0]}" in result.stderr and "the game crashed" in result.stderr
    assert clip.read_bytes() == (b"old" if status else b"new")


def test_ctrl_c_leaves_no_process_and_no_file(tmp_path):
    with subprocess.Popen(
        [sys.executable, "-m", "humanness", *MATCH, "--seed", "1", "--seconds", "3600", "--out", "clip.mp4"],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    ) as command:
        try:
            next(line for line in command.stderr if line.startswith("Playing: 0%"))
            family = psutil.Process(command.pid).children(recursive=True)
            command.send_signal(signal.SIGINT)
            assert "Traceback" not in command.communicate(timeout=60)[1]
        finally:
            command.kill()
    assert command.returncode == 130 and len(family) >= 3
    eventually(lambda: not running(family))
    assert list(tmp_path.iterdir()) == []
