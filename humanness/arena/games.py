"""The games, by id. A built-in one is the `GAME` in the `game.py` of a folder here, and the others are `hosted`."""

import random
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar, cast

from humanness.arena.contract import Game, Setup
from humanness.arena.errors import SetupError

_FOLDERS = sorted(path.parent.name for path in Path(__file__).parent.glob("*/game.py"))
Value = TypeVar("Value")


@cache
def _built_in(folder: str) -> Game:
    return cast(Game, import_module(f"humanness.arena.{folder}.game").GAME)


class ByGame(Mapping[str, Value]):
    """Something of each built-in game, by its id. A match's process then imports only the game that it plays."""

    def __init__(self, of: Callable[[Game], Value]) -> None:
        self._of = of

    def __getitem__(self, game_id: str) -> Value:
        folder = str(game_id).rpartition("-v")[0]
        if folder not in _FOLDERS or _built_in(folder).id != game_id:
            raise KeyError(game_id)
        return self._of(_built_in(folder))

    def __iter__(self) -> Iterator[str]:
        return (_built_in(folder).id for folder in _FOLDERS)

    def __len__(self) -> int:
        return len(_FOLDERS)


GAMES: Mapping[str, Game] = ByGame(lambda game: game)
MAX_SECONDS = 3600
MAX_SEED = 2**31 - 1
_registered: dict[str, Game] = {}
_resolvers: list[tuple[Callable[[str], Game | None], Callable[[], Iterable[str]]]] = []


def register(game: Game) -> None:
    """Makes a game folder's game known in this process."""
    _registered[game.id] = game


def set_resolver(resolver: Callable[[str], Game | None], ids: Callable[[], Iterable[str]] = tuple) -> None:
    """It is asked for any other id. A site finds there the games that were added to it, and `ids` lists them."""
    _resolvers[:] = [(resolver, ids)]


def known_ids() -> list[str]:
    return list(dict.fromkeys([*GAMES, *_registered, *(each for _, ids in _resolvers for each in ids())]))


def find_game(game_id: str) -> Game | None:
    return (
        GAMES.get(game_id)
        or _registered.get(game_id)
        or next((each(game_id) for each, _ in _resolvers), None)
    )


def get_game(game_id: str) -> Game:
    if game := find_game(game_id):
        return game
    raise SetupError.unknown("game", game_id, known_ids())


def carried(*game_ids: str) -> dict[str, Any]:
    """What to add to a child's job, so that it knows these games once it has called `receive`."""
    games = [find_game(each) for each in sorted(set(game_ids))]
    return {"hosted": [game.ticket() for game in games if game and hasattr(game, "ticket")]}


def receive(job: Mapping[str, Any]) -> None:
    for ticket in job.get("hosted", ()):
        from humanness.arena.hosted.adapter import HostedGame  # only now, as it builds on this module

        register(HostedGame.from_ticket(ticket))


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
        raise SetupError(f"{game.id} takes {allowed} player{'s' * (allowed != 1)}, not {seats}.")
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
