"""Reading a game folder."""

import ast
from pathlib import Path

import pytest

from humanness.arena.errors import SetupError
from humanness.arena.hosted import folder, link
from humanness.arena.hosted.folder import read_folder
from humanness.arena.hosted.spec import Spec, read_spec
from tests.humanness.arena.hosted.folders import write_folder

TOML = """format = 1
name = "cart"
version = 2
title = "Kärra"
env = "CartPole-v1"
tick_rate = 30
[keys]
ArrowLeft = 0
"ArrowLeft+Space" = { action = 1, does = "Boost" }
"""


@pytest.mark.parametrize(
    "saved",
    [
        TOML.encode("utf-8-sig"),
        TOML.replace("\n", "\r\n").encode("utf-16"),
        TOML.replace('"cart"', '" Cart "').replace("ArrowLeft+Space", "left + SPACE").encode(),
    ],
)
def test_a_file_reads_alike_however_it_was_saved(saved):
    spec = read_spec(saved)
    assert spec == read_spec(TOML.encode()) == Spec(**spec.model_dump(mode="json"))
    assert (spec.id, spec.title, spec.keys["ArrowLeft+Space"].action) == ("cart-v2", "Kärra", 1)


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("format = 1", "format = 2\nnew = 1", "has format 2, and this release reads format 1"),
        ("tick_rate", "tickrate", "unknown key 'tickrate'. Did you mean 'tick_rate'"),
        ("tick_rate = 30", "", "tick_rate is missing. Add tick_rate = 30"),
        ("30", "0", "tick_rate is 0. It should be greater"),
        ("30", "12.5", "tick_rate is 12.5"),
        ('"cart"', '"../cart"', "small letters and digits"),
        ('"cart"', '"duel"', "a built-in game has that name"),
        ("ArrowLeft = 0", "ArowLeft = 0", "Did you mean ArrowLeft"),
        ("ArrowLeft = 0", "Enter = 0", "the play page needs Enter"),
        ("ArrowLeft = 0", "idle = 0", "idle belongs above"),
        ("ArrowLeft = 0", "KeyA+KeyB = 0", "need quotes"),
        ("ArrowLeft = 0", '"Space+ArrowLeft" = 0', "are the same keys"),
        ("[keys]", '[options]\nrender_mode = "human"\n[keys]', "render_mode is always"),
        ("[keys]", "[options]\nday = 2020-01-01\n[keys]", "options.day"),
    ],
)
def test_a_mistake_is_named(right, wrong, cause):
    with pytest.raises(SetupError, match=cause):
        read_spec(TOML.replace(right, wrong).encode())


def test_the_hash_follows_the_files_and_not_the_litter(tmp_path):
    first = read_folder(write_folder(tmp_path / "one"))
    for name in (".git/HEAD", "__pycache__/bots.pyc", "env/pyvenv.cfg", "env/lib.py", ".DS_Store"):
        (litter := tmp_path / "two" / name).parent.mkdir(parents=True, exist_ok=True)
        litter.write_text("x")
    second = read_folder(write_folder(tmp_path / "two"))
    assert (second.hash, second.files) == (first.hash, ("bots.py", "game.toml", "teams.py", "utils.py"))
    (second.path / "utils.py").write_text("")
    assert read_folder(second.path).hash != first.hash


def test_a_folder_that_cannot_be_a_game_is_refused(tmp_path, monkeypatch):
    with pytest.raises(SetupError, match=r"has no game\.toml"):
        read_folder(tmp_path)
    with pytest.raises(SetupError, match="there is no such program"):
        read_folder(write_folder(tmp_path, python="venv/bin/python")).interpreter()
    (tmp_path / "again").symlink_to(tmp_path)
    with pytest.raises(SetupError, match="a link to a folder that holds it"):
        read_folder(tmp_path)
    (tmp_path / "again").unlink()
    monkeypatch.setattr(folder, "MAX_FILES", 3)
    with pytest.raises(SetupError, match="more than 200 MB or 3 files"):
        read_folder(tmp_path)


def test_the_guest_is_old_python_and_imports_nothing_of_ours():
    source = Path(link.__file__).with_name("guest.py").read_text()
    assert "humanness" not in ast.dump(ast.parse(source, feature_version=(3, 8)))
