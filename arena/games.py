"""The games, by id."""

import random

from arena.contract import Game, Setup
from arena.duel.game import Duel
from arena.errors import SetupError

GAMES: dict[str, Game] = {game.id: game for game in (Duel(),)}
MAX_SECONDS = 3600
MAX_SEED = 2**31 - 1


def get_game(game_id: str) -> Game:
    if game_id not in GAMES:
        raise SetupError.unknown("game", game_id, GAMES)
    return GAMES[game_id]


def set_up(
    game: Game,
    seats: int,
    seed: int,
    seconds: float,
    map_name: str | None = None,
    people: frozenset[int] = frozenset(),
) -> Setup:
    """Check what was asked for. Without a map, the seed picks one."""
    if seats not in game.seats:
        raise SetupError(f"{game.id} takes {' or '.join(map(str, game.seats))} players, not {seats}.")
    if not 1 <= seconds <= MAX_SECONDS:
        raise SetupError(f"a match lasts from 1 to {MAX_SECONDS} seconds, not {seconds:g}.")
    if not 0 <= seed <= MAX_SEED:
        raise SetupError(f"a seed lies between 0 and {MAX_SEED}, not {seed}.")
    if map_name is None:
        map_name = game.maps[int(random.Random(f"map {seed}").random() * len(game.maps))]
    elif map_name not in game.maps:
        raise SetupError.unknown("map", map_name, game.maps)
    return Setup(seed, map_name, round(seconds * game.tick_rate), seats, people)
