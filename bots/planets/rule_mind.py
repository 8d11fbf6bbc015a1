"""The rule base. The paper's trees are in figures that its text does not spell out, so these rules are ours."""

from bots.planets.moves import Move, Moves
from bots.planets.situation import Situation
from humanness.arena.planets import rules


class RuleMind:
    def __init__(self, moves: Moves) -> None:
        self._moves = moves

    def research(self, now: Situation) -> str:
        levels = now.levels
        at_war = any(now.enemies(planet) for planet in now.own)
        wanted = {
            "auto_deploy": any(not now.foreign(planet) for planet in now.own),
            "shields": at_war and levels["shields"] < levels["ships"] - 1,
            "warp": levels["warp"] < levels["ships"] - 2,
            "ships": True,
        }
        return next(
            (topic for topic in wanted if wanted[topic] and topic in now.open_topics), now.open_topics[0]
        )

    def upgrade(self, now: Situation, planet: int) -> str:
        size, hops = now.sizes[planet], now.enemy_hops[planet]
        if hops == 1 and size > rules.SMALL and now.levels["shields"]:
            full = now.planets[planet]["shield"] >= rules.SHIELD_A_LEVEL[size] * now.levels["shields"]
            return "balanced" if full else "defence"
        if hops == 1:
            return str(now.planets[planet]["upgrade"])
        laboratories = [other for other in now.own if now.planets[other]["upgrade"] == "research"]
        if hops > 2 and size < rules.LARGE and now.open_topics and laboratories in ([], [planet]):
            return "research"
        return "military" if size > rules.SMALL else "balanced"

    def move(self, now: Situation, planet: int) -> Move | None:
        spare = now.spare(planet)
        if spare < 0:
            return self._moves.defend(now, planet)
        if targets := self._moves.targets(now, planet, spare):
            return self._moves.attack(now, planet, max(targets, key=lambda target: target.appeal), spare)
        return self._moves.pass_on(now, planet)
