"""A machine for which ViZDoom has no wheel."""

import json
import re
import site as python_site
import subprocess
import tomllib
import venv
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from benchmarks.harness.site import Site
from humanness.arena.errors import SetupError
from humanness.arena.games import GAMES, missing
from humanness.arena.replay import Replay
from renderer.training.matches import observe_replay

ROOT = Path(__file__).parents[2]
NEED = "duel-v1 needs ViZDoom, which is not installed."
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
VIZDOOM = next(each for each in map(Requirement, PROJECT["dependencies"]) if each.name == "vizdoom")


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """An environment with all the packages of this one but ViZDoom. A child process sees the same."""
    folder = tmp_path_factory.mktemp("venv")
    venv.create(folder, symlinks=True)
    packages = next(folder.glob("lib/*/site-packages"))
    for entry in Path(python_site.getsitepackages()[0]).iterdir():
        if not entry.name.startswith(("vizdoom", "pygame")):
            (packages / entry.name).symlink_to(entry)
    return str(folder / "bin/python")


@pytest.fixture
def site(tmp_path, python):
    site = Site(tmp_path, (python, "-m", "humanness"))
    yield site
    site.stop()


def refusal(site, *arguments):
    done = site.run(*arguments, check=False)
    assert (done.returncode, done.stderr.count(NEED)) == (2, 1), done.stderr
    assert not re.search("Traceback|Attempt", done.stderr)


@pytest.mark.parametrize(
    ("system", "machine", "version", "has_wheel"),
    [
        ("linux", "x86_64", "3.11", True),
        ("linux", "aarch64", "3.14", True),
        ("darwin", "arm64", "3.13", True),
        ("linux", "x86_64", "3.15", False),
        ("linux", "armv7l", "3.11", False),
        ("linux", "ppc64le", "3.11", False),
        ("darwin", "x86_64", "3.12", False),
    ],
)
def test_it_is_required_only_where_it_has_a_wheel(system, machine, version, has_wheel):
    place = {"sys_platform": system, "platform_machine": machine, "python_version": version}
    assert VIZDOOM.marker.evaluate(place) == has_wheel


def test_the_other_games_are_listed_and_recorded(site):
    assert [game["id"] for game in json.loads(site.run("games", "--json").stdout)] == list(GAMES)
    site.run("match", "planets-v1", "control", "control", "--seconds", 1, "--out", "clip.mp4")
    assert b"ftyp" in (site.folder / "clip.mp4").read_bytes()[:12]


@pytest.mark.parametrize(
    "command",
    [
        "match duel-v1 control control",
        "train evolve --out run",
        "train interactive --out run",
        "train imitate expert --out run",
    ],
)
def test_the_duel_says_once_what_it_needs(site, command):
    refusal(site, *command.split())


def test_a_bot_for_the_duel_can_be_started_but_not_checked(site):
    site.run("bot", "new", "mine", "--game", "duel-v1")
    refusal(site, "bot", "check", "./mine")


def test_a_study_of_the_duel_stays_a_draft(site):
    (site.folder / "study.toml").write_text('format = 1\nslug = "duels"\ntitle = "Duels"\ngame = "duel-v1"')
    site.run("study", "create", "study.toml")
    refusal(site, "study", "open", "duels")
    refusal(site, "study", "open", "duels", "--pilot")
    assert site.rows("SELECT state FROM studies_study") == [("draft",)]


def test_the_demo_starts_and_doctor_only_warns(site):
    site.start("demo")
    assert site.log.count(NEED) == 1
    found = {each["name"]: each for each in json.loads(site.run("doctor", "--json").stdout)["checks"]}
    assert (found["engine"]["status"], NEED in found["engine"]["detail"]) == ("warning", True)


def test_the_training_environment_says_what_it_needs(python, tmp_path):
    script = (
        "import humanness\ntry: humanness.parallel_env('duel-v1')\nexcept ValueError as error: print(error)"
    )
    assert subprocess.check_output([python, "-c", script], cwd=tmp_path, text=True).startswith(NEED)


def test_a_stored_duel_cannot_be_played_back(monkeypatch):
    duel = GAMES["duel-v1"]
    monkeypatch.setattr("humanness.arena.duel.game.find_spec", lambda _: None)
    assert [game for game in GAMES.values() if missing(game)] == [duel]
    assert missing(duel).count(f"pip install vizdoom{VIZDOOM.specifier}") == 1
    replay = Replay(duel.id, "vizdoom 1.3.2", 1, duel.maps[0], [], [], [0, 0], None, {})
    with pytest.raises(SetupError, match=NEED):
        observe_replay(replay)
    with pytest.raises(SetupError, match=NEED):
        duel.frames(replay, 0, "chase", [0])
