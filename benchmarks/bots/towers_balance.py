"""Whether one unit or route dominates `towers-v1`, as Markdown: `python -m benchmarks towers_balance [GAMES]`.

Each row is `baseline` held to one kind of unit or one route, in GAMES games that alternate the sides. The last rows
show what the mines are worth, and how much of the learners' lead comes from them. The intervals are Wilson's.
`ratio` is the highest share that any kind of unit wins against the kind that is worst for it.
"""

import sys
from collections.abc import Iterator
from functools import partial
from itertools import combinations
from statistics import fmean
from typing import Any

from benchmarks.bots.win_rates import rate_text
from bots.protocol import BotFactory, BotPlayer
from bots.towers.baseline import Baseline
from bots.towers.commander import Seen
from bots.towers.roster import BOTS
from bots.towers.terrain import Tile
from humanness.arena.games import set_up
from humanness.arena.loop import run_match
from humanness.arena.replay import Replay
from humanness.arena.simulation import replayed
from humanness.arena.towers import rules
from humanness.arena.towers.game import GAME

LEARNERS = ("hrl-2", "hrl-3")


class Miners(Baseline):
    """Its two oldest units make for the mines, whatever the army's strategy."""

    def goal(self, seen: Seen, unit: Seen) -> Tile:
        if (age := seen["units"].index(unit)) < 2 and not unit["targets"]:
            return self.terrain.centres[("top", "bottom")[age]]
        return super().goal(seen, unit)


ARMIES: dict[str, BotFactory] = {
    **{kind: partial(Baseline, kinds=[kind]) for kind in rules.KINDS},
    **{route: partial(Baseline, route=route) for route in ("top", "bottom")},
    "free": Baseline,
    "miners": Miners,
    **{name: BOTS[name] for name in LEARNERS},
}


def _games(army: str, other: str, games: int, seat: int | None = None) -> Iterator[tuple[Replay, int]]:
    """Each with the army's seat: that one, or else each in turn."""
    for seed in range(games):
        own = seed % 2 if seat is None else seat
        players = [BotPlayer(ARMIES[other])]
        players.insert(own, BotPlayer(ARMIES[army]))
        yield run_match(GAME, set_up(GAME, 2, seed, GAME.seconds), players), own


def wins(army: str, other: str, games: int, seat: int | None = None) -> int:
    return sum(
        replay.scores[own] > replay.scores[1 - own] for replay, own in _games(army, other, games, seat)
    )


def incomes(army: str, other: str, games: int) -> list[float]:
    """The gold that each is due in its mean turn."""
    due: tuple[list[int], list[int]] = [], []
    for replay, own in _games(army, other, games):
        for play in replayed(GAME, replay):
            if not (play.battle.moves or play.over):
                due[play.battle.seat != own].append(play.battle.sides[play.battle.seat].income)
    return [fmean(each) for each in due]


def run(games: str = "200") -> dict[str, Any]:
    if not games.isdecimal() or not (count := int(games)):
        sys.exit("usage: python -m benchmarks towers_balance [GAMES]")
    print("| Army | Against | Wins |\n|---|---|---|")

    def row(label: str, other: str, won: int) -> float:
        print(f"| {label} | {other} | {rate_text(won, count)} |", flush=True)
        return won / count

    worst = dict.fromkeys(rules.KINDS, 1.0)
    for army, other in combinations(rules.KINDS, 2):
        share = row(army, other, wins(army, other, count))
        worst[army], worst[other] = min(worst[army], share), min(worst[other], 1 - share)
    for army, other in (*((kind, "free") for kind in rules.KINDS), ("top", "bottom")):
        row(army, other, wins(army, other, count))
    row("free, moving first", "free", wins("free", "free", count, 0))
    for army, other in (("miners", "free"), *((name, "miners") for name in LEARNERS)):
        row(army, other, wins(army, other, count))
    for name in LEARNERS:
        print("\n{} earns {:.1f} gold a turn, and free {:.1f}.".format(name, *incomes(name, "free", count)))
    return {"games": count, "against_its_worst": worst, "ratio": max(worst.values())}
