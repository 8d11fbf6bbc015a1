"""`humanness train`, with real matches between built-in bots. No person's play is used."""

import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from bots.builds import read_build
from bots.duel import designs
from bots.training import genetics, interactive
from bots.training.files import genetic_build, write_build
from humanness.arena.duel import rules
from humanness_site.cli.main import app
from renderer import build_check
from renderer.jobs import MatchSpec, play
from renderer.training.bouts import Ring
from tests.bots.sandbox.building import need_sandbox


def invoke(*words, typed=""):
    return CliRunner().invoke(app, list(map(str, words)), input=typed)


@pytest.fixture(autouse=True)
def briefly(monkeypatch):
    monkeypatch.setattr(genetics, "FINALISTS", 1)
    monkeypatch.setattr(genetics, "FINAL_MATCHES", 1)
    monkeypatch.setattr(build_check, "CHECK_SECONDS", 4)


def passes_check(build):
    need_sandbox()
    return json.loads(invoke("bot", "check", build, "--json").stdout)["ok"]


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    """Laid out as `study export --replays` does it."""
    folder = tmp_path_factory.mktemp("export")
    (folder / "replays").mkdir()
    rows = ["match,seat,player,kind"]
    for seed in range(2):
        replay = play(MatchSpec(rules.ID, ("scripted", "scripted"), seed, 40, "courtyard"))
        (folder / f"replays/m{seed}.replay").write_bytes(replay.to_bytes())
        rows += [f"m{seed},{seat},scripted,bot" for seat in (0, 1)]
    (folder / "seats.csv").write_text("\n".join([*rows, "erased,0,p1,human"]))
    return folder


def test_evolve_writes_a_plot_a_checkpoint_and_a_build_that_passes(tmp_path):
    command = "train", "evolve", "--out", tmp_path, "--generations", 1, "--population", 2, "--seconds", 1
    result = json.loads(invoke(*command, "--json").stdout)
    assert json.loads((tmp_path / "build/genes.json").read_text()) == result["genes"]
    assert "<svg" in (tmp_path / "fitness.svg").read_text()
    assert passes_check(result["build"])
    refused = invoke(*command, "--seed", 5)
    assert refused.exit_code == 2 and "seed 0, not 5" in refused.stderr


def test_interactive_shows_a_clip_waits_for_an_answer_and_locks_it(tmp_path, monkeypatch):
    monkeypatch.setattr(interactive, "SHOWN", 1)
    monkeypatch.setattr(Ring, "fitness", lambda ring, bouts: [bout.genes["hunt_ms"] for bout in bouts])
    command = "train", "interactive", "--out", tmp_path, "--generations", 1, "--population", 6, "--seconds", 1
    unanswered = invoke(*command)
    assert unanswered.exit_code == 1 and "resumes the run" in unanswered.stderr
    assert (tmp_path / "clips/generation-1-rank-1.mp4").read_bytes()[4:8] == b"ftyp"
    answered = invoke(*command, "--json", typed="rsik\nRisk, time\n")
    assert "Resuming after generation 1" in answered.stderr and "Did you mean 'risk'" in answered.stderr
    locked = json.loads((tmp_path / "checkpoint.json").read_text())["locked"]
    assert len(locked) == 8 and locked.items() <= json.loads(answered.stdout)["genes"].items()
    assert passes_check(tmp_path / "build")


def test_a_build_plays_as_the_built_in_bot_with_its_genes_and_names_a_bad_one(tmp_path):
    write_build(tmp_path, genetic_build('my "bot"', "mirror", designs.MIRROR))
    build = read_build(tmp_path)
    traces = {
        play(MatchSpec(rules.ID, (bot, "control"), 1, 3, unconfined=True)).trace for bot in (build, "mirror")
    }
    assert (build.name, len(traces)) == ('my "bot"', 1)
    (tmp_path / "genes.json").write_text(json.dumps(designs.MIRROR | {"votes": 9}))
    checked = invoke("bot", "check", tmp_path, "--no-sandbox")
    assert checked.exit_code == 1 and "votes is 9, but must be a whole number from 1 to 7" in checked.stderr


def test_an_imitation_of_a_built_in_bot_beats_the_majority_rate_and_passes(export, tmp_path):
    result = json.loads(
        invoke("train", "imitate", export, "--player", "scripted", "--out", tmp_path, "--json").stdout
    )
    assert result["learnt_from"] == "the bot scripted, not a person"
    assert result["recurrent"]["accuracy"] > result["majority_rate"]
    assert all(passes_check(result[name]["build"]) for name in ("feedforward", "recurrent"))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["EXPORT", "--player", "scriptd"], "Did you mean 'scripted'"),
        (["EXPORT"], "too little data"),
        (["EMPTY"], "study export SLUG DIR --replays"),
        (["causal"], "Did you mean 'casual'"),
        (["casual", "--player", "p1"], "casual is a built-in bot"),
    ],
)
def test_imitate_says_what_is_wrong_with_its_source(export, tmp_path, words, message):
    words = [{"EXPORT": export, "EMPTY": tmp_path}.get(word, word) for word in words]
    result = invoke("train", "imitate", *words, "--out", tmp_path / "out")
    assert result.exit_code == 2 and message in result.stderr


def test_a_replay_that_does_not_play_out_as_recorded_is_refused(tmp_path):
    replay = play(MatchSpec(rules.ID, ("control", "control"), 1, 1))
    (tmp_path / "replays").mkdir()
    (tmp_path / "replays/m.replay").write_bytes(replace(replay, actions=[[{}, {}]] * 35).to_bytes())
    (tmp_path / "seats.csv").write_text("match,seat,player,kind\nm,0,control,control")
    result = invoke("train", "imitate", tmp_path, "--player", "control", "--out", tmp_path / "out")
    assert result.exit_code == 2 and "m.replay: it does not play out as recorded" in result.stderr
