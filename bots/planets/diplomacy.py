"""Trust, the desires that follow from it, and the rivals and alliances that follow from those.

The paper gives the factors, the bounds of trust and its weight in a desire. The other amounts are ours.
"""

from bots.planets.situation import Situation
from humanness.arena.contract import Action
from humanness.arena.planets.rules import NOBODY, TICK_RATE

MAX_TRUST = 500
GRUDGE = 20 * TICK_RATE  # for which an attack is held against a faction
# Trust gained in a second.
AT_PEACE, ATTACKED, SAME_RIVAL, ALLIED, CALLED_RIVAL, RIVALS_ALLY = 4, -15, 10, 4, -10, -15
FEAR = 10  # lost in a second to a faction with all the ships, and again with all the planets
# The desires at which it acts.
OFFERS, ACCEPTS, LEAVES, NAMES_RIVAL = 2.5, 1.0, -2.0, -1.0
ASKS_AGAIN = 60 * TICK_RATE
READS_OFFER = 2 * TICK_RATE


def lead(now: Situation, other: int, key: str) -> float:
    """By how much the other faction is ahead, as a share of the larger figure: from −1 to 1."""
    theirs, own = now.factions[other][key], now.me[key]
    return (theirs - own) / max(1, theirs, own)


class Diplomat:
    def __init__(self, seats: int) -> None:
        self.trust = [0.0] * seats
        self._tick = 0
        self._grudge_ends = [0] * seats
        self._may_ask = [0] * seats
        self._offered_since: dict[int, int] = {}

    def watch(self, now: Situation) -> None:
        seconds, self._tick = (now.tick - self._tick) / TICK_RATE, now.tick
        self._offered_since = {seat: self._offered_since.get(seat, now.tick) for seat in now.seen["offers"]}
        for fleet in now.seen["fleets"]:
            if now.owners[fleet["target"]] == now.seat and fleet["owner"] not in now.friends:
                self._grudge_ends[fleet["owner"]] = now.tick + GRUDGE
        for other in now.alive:
            if other != now.seat:
                trust = self.trust[other] + seconds * self._drift(now, other)
                self.trust[other] = max(-MAX_TRUST, min(MAX_TRUST, trust))

    def _drift(self, now: Situation, other: int) -> float:
        them, rival = now.factions[other], now.me["rival"]
        return (
            (ATTACKED if now.tick < self._grudge_ends[other] else AT_PEACE)
            - FEAR * (max(0, lead(now, other, "ships")) + max(0, lead(now, other, "planets")))
            + SAME_RIVAL * (rival != NOBODY and them["rival"] == rival)
            + RIVALS_ALLY * (rival != NOBODY and them["ally"] == rival)
            + CALLED_RIVAL * (them["rival"] == now.seat)
            + ALLIED * (them["ally"] == now.seat)
        )

    def desire(self, now: Situation, other: int) -> float:
        """For an alliance. Below zero it is the desire for a rivalry."""
        strength = lead(now, other, "ships") + lead(now, other, "planets") + lead(now, other, "research")
        taken = now.me["ally"] not in (NOBODY, other)
        return self.trust[other] / 100 + strength - 4 * (now.me["rival"] == other) - 5 * taken

    def hatred(self, other: int) -> float:
        """The weight of its planets as targets: from a half with full trust to one and a half with none."""
        return 1 - self.trust[other] / (2 * MAX_TRUST)

    def order(self, now: Situation) -> Action | None:
        desires = {other: self.desire(now, other) for other in now.alive if other != now.seat}
        for other, since in self._offered_since.items():
            if now.tick >= since + READS_OFFER:
                return {"order": "ally" if desires[other] >= ACCEPTS else "refuse", "faction": other}
        ally, rival = now.me["ally"], now.me["rival"]
        if ally != NOBODY and desires.pop(ally) <= LEAVES:
            return {"order": "refuse", "faction": ally}
        # A rival is one that it can reach, and is chosen by trust alone, so that being one is no reason to be one.
        beside = {now.owners[other] for planet in now.own for other in now.enemies(planet)}
        if beside:
            worst = min(sorted(beside), key=self.trust.__getitem__)
            bar = self.trust[rival] - 100 if rival in beside else 100 * NAMES_RIVAL
            if worst != rival and self.trust[worst] <= bar:
                return {"order": "rival", "faction": worst}
        askable = [
            other for other in desires if desires[other] >= OFFERS and now.tick >= self._may_ask[other]
        ]
        if askable and now.seen["offered"] == NOBODY and len(now.alive) > 2:
            best = max(askable, key=desires.__getitem__)
            self._may_ask[best] = now.tick + ASKS_AGAIN
            return {"order": "ally", "faction": best}
        return None
