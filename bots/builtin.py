"""The bots that come with each game.

They are the `BOTS` in the `roster.py` of its folder here. Any `VARIANTS` there play only where they are named.
Its `CREDITS` name those whose recordings a bot has learnt from.
"""

from collections.abc import Mapping
from importlib import import_module

from bots.protocol import BotFactory
from humanness.arena.errors import SetupError
from humanness.arena.games import ByGame, get_game

CONTROL = "control"
_ROSTERS = ByGame(lambda game: import_module(f"bots.{game.folder}.roster"))
BUILTIN: Mapping[str, dict[str, BotFactory]] = ByGame(lambda game: _ROSTERS[game.id].BOTS)


def builtin_bots(game_id: str) -> dict[str, BotFactory]:
    """Of any game, built in or not."""
    return dict(import_module(f"bots.{get_game(game_id).folder}.roster").BOTS)


def known_bots(game_id: str) -> dict[str, BotFactory]:
    return builtin_bots(game_id) | getattr(_ROSTERS.get(game_id), "VARIANTS", {})


def get_bot(game_id: str, name: str) -> BotFactory:
    if name not in (known := known_bots(game_id)):
        raise SetupError.unknown(f"{game_id} bot", name, known if "@" in name else builtin_bots(game_id))
    return known[name]


def credit_for(game_id: str, name: str) -> str:
    return str(getattr(_ROSTERS.get(game_id), "CREDITS", {}).get(name, ""))
