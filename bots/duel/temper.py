"""What the mirror thinks of its opponent: how aggressive it has been, and whether there is a grudge."""

from .genes import TICK_RATE, Genes, ticks
from .geometry import heading, turn_between
from .situation import Situation

OFFENCE = 10  # ticks of being shot at that count as one offence
FADE = 4 * TICK_RATE  # ticks in which one offence is forgiven
MOST = 12  # offences that are held against anyone
AIMED = 20  # degrees; a facing shows only to the nearest 45


class Temper:
    def __init__(self, genes: Genes) -> None:
        self._limit = genes["aggression_limit"]
        self._grudge, self._forget = ticks(genes["grudge_ms"]), ticks(genes["forget_ms"])
        self._aggression = 0.0
        self._health = self._armour = 0
        self._grudge_ends = self._met = self._next_offence = 0
        self.grudge = False

    @property
    def peaceful(self) -> bool:
        """Every opponent starts so."""
        return not self.grudge and self._aggression <= self._limit

    def update(self, now: Situation) -> None:
        seen = now.seen
        hurt = seen["health"] < self._health or (seen["alive"] and seen["armour"] < self._armour)
        self._health, self._armour = seen["health"], seen["armour"] * seen["alive"]
        self._aggression = max(0, self._aggression - 1 / FADE)
        if hurt:
            self._grudge_ends = now.tick + self._grudge
        if hurt or now.enemy:
            self._met = now.tick
        elif now.tick - self._met > self._forget:
            self._grudge_ends = 0
        if (hurt or _shot_at(now)) and now.tick >= self._next_offence:
            self._aggression, self._next_offence = min(self._aggression + 1, MOST), now.tick + OFFENCE
        self.grudge = now.tick < self._grudge_ends


def _shot_at(now: Situation) -> bool:
    enemy = now.enemy
    return bool(
        enemy
        and enemy.firing
        and abs(turn_between(enemy.angle, heading(enemy.position, now.position))) < AIMED
    )
