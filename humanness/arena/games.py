"""The games, by id. Each is the `GAME` in the `game.py` of a folder here."""

import random
from importlib import import_module
from pathlib import Path

from humanness.arena.contract import Game, Setup
from humanness.arena.errors import SetupError

_FOLDERS = sorted(path.parent.name for path in Path(__file__).parent.glob("*/game.py"))
GAMES: dict[str, Game] = {
    game.id: game for game in (import_module(f"humanness.arena.{name}.game").GAME for name in _FOLDERS)
}
MAX_SECONDS = 3600
MAX_SEED = 2**31 - 1


def get_game(game_id: str) -> Game:
    if game_id not in GAMES:
        raise SetupError.unknown("game", game_id, GAMES)
    return GAMES[game_id]


def missing(game: Game) -> str:
    """What keeps this machine from playing the game, in a sentence or two, or "" if nothing does.

    A game with an outside engine answers through a method of the same name.
    """
    return game.missing() if hasattr(game, "missing") else ""


def require(game: Game) -> None:
    if lack := missing(game):
        raise SetupError(lack)


def set_up(
    game: Game,
    seats: int,
    seed: int,
    seconds: float,
    map_name: str | None = None,
    people: frozenset[int] = frozenset(),
) -> Setup:
    """Check what was asked for. Without a map, the seed picks one."""
    require(game)
    if seats not in game.seats:
        allowed = f"{min(game.seats)} to {max(game.seats)}" if len(game.seats) > 1 else game.seats[0]
        raise SetupError(f"{game.id} takes {allowed} players, not {seats}.")
    if not 1 <= seconds <= MAX_SECONDS:
        raise SetupError(f"a match lasts from 1 to {MAX_SECONDS} seconds, not {seconds:g}.")
    if not 0 <= seed <= MAX_SEED:
        raise SetupError(f"a seed lies between 0 and {MAX_SEED}, not {seed}.")
    maps = game.maps_for(seats)
    if map_name is None:
        map_name = maps[int(random.Random(f"map {seed}").random() * len(maps))]
    elif map_name not in game.maps:
        raise SetupError.unknown("map", map_name, game.maps)
    elif map_name not in maps:
        raise SetupError(f"the map {map_name} does not take {seats} players. These do: {', '.join(maps)}.")
    return Setup(seed, map_name, round(seconds * game.tick_rate), seats, people)
