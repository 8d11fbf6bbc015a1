"""What evolution gained in `bases-v1`: `python -m benchmarks bases_pool [MATCHES]`.

The shipped pool, and a new random one for each match, play MATCHES whole matches a pair, from each side of each map in
turn. `ratio` is the shipped pool's wins against random pools over its losses. As many matches between random pools
show how much of a pool one generation tries.
"""

import random
import sys
from itertools import combinations
from statistics import fmean
from typing import Any

from benchmarks.bots.win_rates import rate_text
from bots.bases.evolution import KEPT, first_pools, meet, random_pool
from bots.bases.genetic import Genetic
from bots.bases.roster import BOTS
from bots.protocol import BotFactory, BotPlayer
from humanness.arena.bases.game import GAME
from humanness.arena.games import set_up
from humanness.arena.loop import run_match

PLAYERS: dict[str, BotFactory] = {
    "The shipped pool": BOTS["genetic"],
    "Random pools": lambda info: Genetic(info, random_pool(random.Random(f"pool {info['seed']}"))),
    "`scripted`": BOTS["scripted"],
}


def _lead(pair: tuple[str, str], seed: int) -> float:
    seat, setup = seed % 2, set_up(GAME, 2, seed, GAME.seconds, GAME.maps[seed // 2 % len(GAME.maps)])
    scores = run_match(
        GAME, setup, [BotPlayer(PLAYERS[name]) for name in (pair[seat], pair[1 - seat])]
    ).scores
    return scores[seat] - scores[1 - seat]


def run(matches: str = "400") -> dict[str, Any]:
    if not matches.isdecimal() or not int(matches):
        sys.exit("usage: python -m benchmarks bases_pool [MATCHES]")
    print("| Bot | Against | Wins | Won, drawn, lost |\n| --- | --- | --- | --- |")
    odds = []
    for pair in combinations(PLAYERS, 2):
        leads = [_lead(pair, seed) for seed in range(int(matches))]
        won, lost = sum(lead > 0 for lead in leads), sum(lead < 0 for lead in leads)
        rate = rate_text(won, len(leads))
        print(f"| {' | '.join(pair)} | {rate} | {won}, {leads.count(0)}, {lost} |")
        odds.append(won / max(1, lost))
    outcomes = (meet(first_pools(seed), seed, seed, GAME.seconds) for seed in range(int(matches)))
    tried = [len(genes) for outcome in outcomes for genes in outcome.fitness]
    return {
        "matches_a_pair": int(matches),
        "genes_tried": round(fmean(tried), 1),
        "all_tried_are_kept": round(fmean(count <= KEPT for count in tried), 2),
        "ratio": round(odds[0], 2),
    }
