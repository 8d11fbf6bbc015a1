"""What the five bots share: research, then upgrades, then ships, then diplomacy, each on its own timer."""

import random
from typing import Any, Literal

from bots.planets.diplomacy import Diplomat
from bots.planets.fuzzy_mind import ChanceMind, FuzzyMind
from bots.planets.moves import Moves
from bots.planets.rule_mind import RuleMind
from bots.planets.situation import Atlas, Situation
from bots.planets.skill import Timers
from humanness.arena.contract import Action
from humanness.arena.planets import rules

Technique = Literal["rules", "fuzzy", "chance"]
UPGRADE_STANDS = 60 * rules.TICK_RATE  # or a planet would spend all its ships on changing its mind


class Commander:
    """An `advanced` one has trust, diplomacy, pauses that vary and attacks that vary in size."""

    def __init__(self, info: dict[str, Any], technique: Technique, advanced: bool, level: int) -> None:
        self._dice = dice = random.Random(info["seed"])
        self._atlas, self._advanced, self._level = Atlas(info), advanced, level
        self._timers = Timers(level, rules.TICK_RATE, dice if advanced else None)
        self._diplomat = Diplomat(len(info["map"]["homes"]))
        self._upgraded: dict[int, int] = {}
        moves = Moves(dice, self._diplomat.hatred, self._excess)
        minds: dict[Technique, RuleMind | FuzzyMind] = {
            "rules": RuleMind(moves),
            "fuzzy": FuzzyMind(moves),
            "chance": ChanceMind(moves, dice),
        }
        self._mind = minds[technique]
        self._tasks = {"research": self._research, "upgrade": self._upgrade, "send": self._send}

    def act(self, observation: dict[str, Any]) -> dict[str, Any]:
        tick = observation["tick"]
        if not self._timers.looks(tick) or not observation["orders_left"]:
            return {}
        now = Situation(self._atlas, observation)
        if not now.own:
            return {}
        tasks = self._tasks
        if self._advanced:
            self._diplomat.watch(now)
            tasks = tasks | {"diplomacy": self._diplomat.order}
        for task, decide in tasks.items():
            if self._timers.ready(task, tick) and (order := decide(now)):
                self._timers.restart(task, tick)
                return order
        return {}

    def _excess(self) -> float:
        """Mostly just enough. The less skilled more often send a little more, or everything."""
        roll, rashness = self._dice.random(), (7 - self._level) / 10
        if not self._advanced or roll >= rashness:
            return 1
        return 100 if roll < rashness / 2 else 1.3

    def _research(self, now: Situation) -> Action | None:
        if now.seen["topic"] or not now.open_topics:
            # The pause runs from the end of a level, or the next would always be chosen at once.
            self._timers.restart("research", now.tick)
            return None
        return {"order": "research", "topic": self._mind.research(now)}

    def _upgrade(self, now: Situation) -> Action | None:
        for planet in sorted(now.own, key=now.spare, reverse=True):
            if now.spare(planet) < rules.UPGRADE_COST:
                break
            settled = now.tick < self._upgraded.get(planet, -UPGRADE_STANDS) + UPGRADE_STANDS
            if settled or any(now.owners[other] == rules.NOBODY for other in now.lanes[planet]):
                continue
            if (upgrade := self._mind.upgrade(now, planet)) != now.planets[planet]["upgrade"]:
                self._upgraded[planet] = now.tick
                return {"order": "upgrade", "planet": planet, "upgrade": upgrade}
        return None

    def _send(self, now: Situation) -> Action | None:
        moves = [move for planet in now.own if (move := self._mind.move(now, planet))]
        return max(moves, key=lambda move: move.urgency).order if moves else None
