"""The soups that the kitchen's bots serve in three minutes, as Markdown.

`python -m benchmarks kitchen_bots [SEEDS] [TEAM…]` plays each team on each map, with the seeds from 0. A team is
one bot with a copy of itself, or `BOT+BOT`, who change seats with each seed. `ratio` is the least, over teams and
maps, of the worst match's soups to those of the weakest recorded pair.
"""

import math
import sys
import time
from collections import deque
from statistics import fmean
from typing import Any

from bots.kitchen.clone import Clone, load
from bots.kitchen.roster import BOTS, SHIPPED
from bots.protocol import Bot, BotFactory, BotPlayer
from humanness.arena.games import set_up
from humanness.arena.kitchen.game import GAME
from humanness.arena.loop import run_match

WEAKEST_PAIR = {
    "cramped-room": 11,
    "asymmetric-advantages": 14,
    "coordination-ring": 8,
    "forced-coordination": 8,
    "counter-circuit": 9,
}


class Late:
    """A mimic that sees everything as it is, except its partner, whom it sees as five seconds ago."""

    def __init__(self, info: dict[str, Any]) -> None:
        self._bot, self._partners = BOTS["mimic"](info), deque[Any](maxlen=round(5 * GAME.tick_rate))

    def act(self, observation: dict[str, Any]) -> Any:
        self._partners.append(observation["partner"])
        return self._bot.act(observation | {"partner": self._partners[0]})


COOKS: dict[str, BotFactory] = BOTS | {
    "clone-as-learnt": lambda info: Clone(info, load(SHIPPED), sharpness=1, stuck=math.inf),
    "clone-sharpened": lambda info: Clone(info, load(SHIPPED), stuck=math.inf),
    "mimic-late": Late,
}


def _match(names: list[str], map_name: str, seed: int) -> tuple[int, float, float, float]:
    """The soups, the shares of the cooks' ticks that were pauses and that they were rescued on, and bumps a minute."""
    made: list[Bot] = []

    def make(info: dict[str, Any]) -> Bot:
        made.append(COOKS[names[(info["seat"] + seed) % len(names)]](info))
        return made[-1]

    replay = run_match(GAME, set_up(GAME, 2, seed, 180, map_name), [BotPlayer(make), BotPlayer(make)])
    pauses = fmean(not action for both in replay.actions for action in both)
    rescued = fmean(getattr(bot, "rescued", 0) for bot in made) / replay.ticks
    return int(replay.scores[0]), pauses, rescued, fmean(seat["bumps"] or 0 for seat in GAME.measure(replay))


def run(seeds: str = "20", *teams: str) -> dict[str, Any]:
    known = all(name in COOKS for team in teams for name in team.split("+", 1))
    if not (seeds.isdecimal() and int(seeds) and known):
        sys.exit(f"usage: python -m benchmarks kitchen_bots [SEEDS] [BOT[+BOT]…], of {', '.join(COOKS)}")
    print(f"| Team | {' | '.join(WEAKEST_PAIR)} | Pauses | CPU seconds |\n{'|---' * 8}|")
    figures: dict[str, Any] = {}
    for team in teams or ("planner", "hesitant", "clone", "mimic"):
        began, pauses, by_map = time.process_time(), [], {}
        for name in WEAKEST_PAIR:
            soups, paused, rescued, bumps = zip(
                *(_match(team.split("+"), name, seed) for seed in range(int(seeds))), strict=True
            )
            pauses += list(paused)
            by_map[name] = {
                "mean": fmean(soups),
                "worst": min(soups),
                "rescued": round(fmean(rescued), 4),
                "bumps": round(fmean(bumps), 1),
            }
        cells = " | ".join(f"{each['mean']:.1f} ({each['worst']})" for each in by_map.values())
        cost = (time.process_time() - began) / len(pauses)
        print(f"| `{team}` | {cells} | {fmean(pauses):.0%} | {cost:.1f} |", flush=True)
        figures[team] = by_map
    ratio = min(
        each[name]["worst"] / least for each in figures.values() for name, least in WEAKEST_PAIR.items()
    )
    return {"seeds": int(seeds), "teams": figures, "ratio": ratio}
