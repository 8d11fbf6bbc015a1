"""How much faster than real time the strategy games run without pictures.

Each plays whole matches between its two most elaborate bots, on every map and from both sides. `ratio` is game time
over CPU time in the slowest of all those matches.
"""

import time
from itertools import product
from statistics import median
from typing import Any

from benchmarks.bots.win_rates import play
from humanness.arena.games import get_game

PAIRS = {"bases-v1": ("genetic", "scripted"), "planets-v1": ("fuzzy-probabilistic", "fuzzy-advanced")}


def _speeds(game_id: str, pair: tuple[str, str]) -> dict[str, int]:
    game, speeds = get_game(game_id), []
    for seed, (map_name, bots) in enumerate(product(game.maps, (pair, pair[::-1]))):
        began = time.process_time()
        replay = play(game, bots, seed, map_name)
        speeds.append(replay.ticks / game.tick_rate / (time.process_time() - began))
    return {"matches": len(speeds), "median": round(median(speeds)), "slowest": round(min(speeds))}


def run() -> dict[str, Any]:
    speeds = {game_id: _speeds(game_id, pair) for game_id, pair in PAIRS.items()}
    return speeds | {"ratio": min(each["slowest"] for each in speeds.values())}
