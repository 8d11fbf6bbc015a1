"""The things that one planet can do with its ships. Every mind chooses among these, in its own way."""

import random
from collections.abc import Callable
from typing import NamedTuple

from bots.planets.situation import Situation
from humanness.arena.contract import Action
from humanness.arena.planets.rules import NOBODY

WORTH_PASSING = 5  # ships
JOINT_MARGIN = 1.2  # by which several planets must outnumber a target that none could take alone


class Move(NamedTuple):
    urgency: float  # a bot has time for one move, and makes the most urgent
    order: Action


class Target(NamedTuple):
    planet: int
    need: int
    force: int  # the ships that could be brought against it
    appeal: float


def _send(now: Situation, planet: int, target: int, ships: float) -> Action:
    percent = min(100, 10 * int(-(-ships * 10 // now.ships[planet])))
    return {"order": "send", "planet": planet, "target": target, "percent": percent}


def _route(planet: int, target: int) -> Action:
    return {"order": "route", "planet": planet, "target": target}


class Moves:
    """`hatred` weighs a faction as a target, and `excess` is the factor by which an attack exceeds its need."""

    def __init__(
        self, dice: random.Random, hatred: Callable[[int], float], excess: Callable[[], float]
    ) -> None:
        self._dice, self._hatred, self._excess = dice, hatred, excess

    def targets(self, now: Situation, planet: int, ships: int) -> list[Target]:
        """The neighbours that `ships` could take, alone or as the largest part of a joint attack."""
        found = []
        for other in now.foreign(planet) if ships > 0 else ():
            if (need := now.need(planet, other)) <= 0:
                continue
            force, owner = ships, now.owners[other]
            if force < need:
                parts = [now.spare(p) for p in now.lanes[other] if p != planet and now.owners[p] == now.seat]
                force += sum(part for part in parts if 0 < part <= ships)
                if force < need * JOINT_MARGIN:
                    continue
            worth = now.sizes[other] * (1 if owner == NOBODY else 1.5 * self._hatred(owner))
            # The dice settle ties, which would otherwise favour one side of a map.
            found.append(Target(other, need, force, worth / (worth + need / 8) + self._dice.random() / 100))
        return found

    def attack(self, now: Situation, planet: int, target: Target, ships: int) -> Move:
        wanted = target.need * self._excess()
        if now.foreign(planet) == [target.planet]:  # nothing is left here to guard against
            wanted = ships
        return Move(1 + target.appeal, _send(now, planet, target.planet, min(ships, wanted)))

    def defend(self, now: Situation, planet: int) -> Move | None:
        """Call for ships from a neighbour if they would save the planet, and keep its own at home."""
        if (short := -now.spare(planet)) > 0:
            helpers = [p for p in now.lanes[planet] if now.owners[p] == now.seat and now.spare(p) >= short]
            if helpers:
                helper = max(helpers, key=now.spare)
                return Move(2.5, _send(now, helper, planet, min(now.spare(helper), 1.5 * short)))
        return self.halt(now, planet)

    def halt(self, now: Situation, planet: int) -> Move | None:
        """End a route that no longer leads towards the front."""
        route = now.planets[planet]["route"]
        return None if route == NOBODY or route in now.onward(planet) else Move(1.6, _route(planet, NOBODY))

    def pass_on(self, now: Situation, planet: int) -> Move | None:
        """Move ships up the beacons: by a route from the rear once there are routes, and else by hand."""
        onward = now.onward(planet)
        if not onward:
            return self.halt(now, planet)
        if now.planets[planet]["route"] in onward:
            return None
        ships = now.spare(planet) - max((now.ships[other] for other in now.enemies(planet)), default=0)
        target = min(onward, key=lambda other: now.spare(other) + self._dice.random())
        if now.levels["auto_deploy"] and not now.foreign(planet):
            return Move(1 + ships / 30, _route(planet, target))
        if ships < WORTH_PASSING or any(now.owners[other] == NOBODY for other in now.lanes[planet]):
            return self.halt(now, planet)
        return Move(ships / 25, _send(now, planet, target, ships))
