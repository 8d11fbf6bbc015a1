"""The fuzzy systems: the standard one, and the one that takes its influences as chances."""

import random

from bots.planets import fuzzy, influences
from bots.planets.moves import Move, Moves
from bots.planets.situation import Situation
from humanness.arena.planets import rules

DEFEND, PASS, ATTACK = range(3)
SECOND_THOUGHTS = 2 * rules.TICK_RATE  # for which a roll stands


class FuzzyMind:
    def __init__(self, moves: Moves) -> None:
        self._moves = moves

    def research(self, now: Situation) -> str:
        return max(now.open_topics, key=influences.on_research(now).__getitem__)

    def upgrade(self, now: Situation, planet: int) -> str:
        drawn = influences.on_upgrade(now, planet)
        if drawn.pop("research") > max(drawn.values()):
            return "research"
        return list(drawn)[fuzzy.defuzz(list(drawn.values()))]

    def move(self, now: Situation, planet: int) -> Move | None:
        ships = now.ships[planet]
        attacks = [
            (influences.on_attacking(now, planet, target), target.appeal, target)
            for target in self._moves.targets(now, planet, ships)
        ]
        attack, _, target = max(attacks, default=(0, 0, None))
        drawn = influences.on_defending(now, planet), influences.on_passing(now, planet), attack
        decision = self._decide(now, planet, drawn)
        if decision == ATTACK and target:
            return self._moves.attack(now, planet, target, min(ships, max(target.need, now.spare(planet))))
        if decision == PASS and now.spare(planet) >= 0:
            return self._moves.pass_on(now, planet)
        return self._moves.defend(now, planet)

    def _decide(self, now: Situation, planet: int, drawn: tuple[float, float, float]) -> int:
        return fuzzy.defuzz(drawn)


class ChanceMind(FuzzyMind):
    """As in the paper, upgrades stay with the standard system: by chance they changed too often."""

    def __init__(self, moves: Moves, dice: random.Random) -> None:
        super().__init__(moves)
        self._dice = dice
        self._rolls: dict[int, tuple[int, float]] = {}

    def research(self, now: Situation) -> str:
        drawn = influences.on_research(now)
        return now.open_topics[
            fuzzy.by_chance([drawn[topic] for topic in now.open_topics], self._dice.random())
        ]

    def _decide(self, now: Situation, planet: int, drawn: tuple[float, float, float]) -> int:
        # A new roll at every look would soon undo each decision to stay put.
        until, roll = self._rolls.get(planet, (0, 0))
        if now.tick >= until:
            roll = self._dice.random()
            self._rolls[planet] = now.tick + SECOND_THOUGHTS, roll
        return fuzzy.by_chance(drawn, roll)
