"""`humanness bot new`, `bot check`, and `match` with builds."""

import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

import bots.sandbox
from bots.builds import read_build
from bots.builtin import BUILTIN
from humanness_site.cli.main import app
from tests.bots.sandbox.building import need_package, need_sandbox, write_bot

EXAMPLES = Path(__file__).parents[3] / "examples/bots"


def invoke(*words):
    return CliRunner().invoke(app, [str(word) for word in words])


@pytest.mark.parametrize("game", BUILTIN)
def test_every_games_starter_passes_the_check_and_scores(game, tmp_path):
    need_sandbox()
    folder = tmp_path / 'Zoë\'s "bot"'
    assert invoke("bot", "new", folder, "--game", game).exit_code == 0
    done = invoke("bot", "check", folder, "--json")
    result = json.loads(done.stdout)
    assert (done.exit_code, result["ok"], result["name"]) == (0, True, folder.name)
    assert result["hash"] == read_build(folder).hash
    assert result["scores"][0] > 0


def test_new_overwrites_nothing_and_names_an_unknown_game(tmp_path):
    (tmp_path / "bot.py").write_text("mine")
    done = invoke("bot", "new", tmp_path, "--game", "duel-v1")
    assert done.exit_code == 2 and "already exists" in done.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
    done = invoke("bot", "new", tmp_path / "other", "--game", "duel")
    assert done.exit_code == 2 and "'duel-v1'" in done.stderr and not (tmp_path / "other").exists()


def test_a_failed_check_shows_the_log_and_the_traceback(tmp_path):
    need_sandbox()
    done = invoke("bot", "check", write_bot(tmp_path, "print('so far'); return seen['nope']"))
    assert done.exit_code == 1 and "Attempt" not in done.stderr
    for part in "so far", "failed at tick 0: KeyError: 'nope'", 'File "bot.py", line 6, in act':
        assert part in done.stderr


def test_what_is_not_a_build_is_bad_input(tmp_path):
    for words in ["bot", "check", tmp_path], ["match", "duel-v1", tmp_path, "control"]:
        done = invoke(*words)
        assert done.exit_code == 2 and "no bot.toml" in done.stderr
    assert "cannot read absent.zip" in invoke("match", "duel-v1", "absent.zip", "control").stderr


def test_only_the_flag_runs_a_bot_without_a_sandbox(tmp_path, monkeypatch):
    monkeypatch.setattr(bots.sandbox, "why_unavailable", lambda: "the sandbox needs Linux")
    trace = tmp_path / "ran"
    folder = write_bot(tmp_path / "bot", "1 / 0", top=f"open({str(trace)!r}, 'w')")
    for words in ["bot", "check", folder], ["match", "duel-v1", "control", folder]:
        done = invoke(*words)
        assert done.exit_code == 1 and "--no-sandbox" in done.stderr and not trace.exists()
    done = invoke("bot", "check", folder, "--no-sandbox", "--json")
    assert done.exit_code == 1 and "ZeroDivisionError" in json.loads(done.stdout)["cause"] and trace.exists()


def test_the_onnx_example_plays_as_a_folder_and_as_a_zip(tmp_path):
    need_sandbox()
    need_package("onnxruntime", "onnx")
    archive = shutil.make_archive(tmp_path / "onnx", "zip", EXAMPLES, "onnx")
    done = invoke("match", "duel-v1", EXAMPLES / "onnx", archive, "--seed", 1, "--seconds", 20, "--json")
    assert done.exit_code == 0, done.stderr
    assert max(json.loads(done.stdout)["scores"]) > 0
