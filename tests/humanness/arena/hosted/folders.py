"""Game folders with the environments beside this file."""

import shutil
from pathlib import Path

import tomlkit

from humanness.arena.hosted.adapter import HostedGame
from humanness.arena.hosted.folder import read_folder
from humanness.arena.hosted.probing import probe

WALK = {"env": "bots:Walk", "keys": {"ArrowLeft": -1, "ArrowRight": 1}}


def write_folder(path, **fields):
    shutil.copytree(Path(__file__).with_name("environments"), path, dirs_exist_ok=True)
    usual = {
        "format": 1,
        "name": "walk",
        "version": 1,
        "title": "A walk",
        "env": "bots:Walk",
        "tick_rate": 10,
    }
    (path / "game.toml").write_text(tomlkit.dumps(usual | fields))
    return path


def game_of(path, **fields):
    """Without a supervised child, which these small environments can do without."""
    folder = read_folder(write_folder(path, **fields))
    facts = probe(folder.spec, None, folder.path, lambda: None)
    return HostedGame(folder.spec, facts, folder.hash, lambda: folder.path)
