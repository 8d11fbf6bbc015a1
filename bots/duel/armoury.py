"""The expert's choice of weapon, by priority, range, ammunition and the risk of its own blast."""

from .genes import Genes
from .situation import Situation
from .weapons import AMMUNITION, loaded

SPREAD = 350  # this far from its best range, a weapon is worth half
SETTLE = 60  # ticks between changes; a change itself takes 30
_ENOUGH = {"bullets": 15, "shells": 3, "rockets": 2, "cells": 12}  # for one fight


class Armoury:
    def __init__(self, genes: Genes) -> None:
        self._genes = genes
        self._changed = -SETTLE

    def merit(self, now: Situation, weapon: str) -> float:
        if weapon not in AMMUNITION:
            return 0
        genes, ammunition = self._genes, AMMUNITION[weapon]
        distance = now.distance(now.enemy.position) if now.enemy else genes["fight_distance"]
        if weapon == "rocket_launcher" and now.enemy and distance < genes["rocket_clearance"]:
            return 0.1
        fit = 1 / (1 + ((distance - genes[f"{weapon}_range"]) / SPREAD) ** 2)
        stock = min(1, now.seen["ammo"][ammunition] / _ENOUGH[ammunition])
        return genes[f"{weapon}_priority"] * fit * stock**0.5

    def change(self, now: Situation) -> str | None:
        """A weapon worth changing to. In a fight it must be twice as good."""
        if not now.seen["ready"] or now.tick - self._changed < SETTLE:
            return None
        best = max(loaded(now.seen), key=lambda weapon: self.merit(now, weapon), default="fist")
        if self.merit(now, best) <= self.merit(now, now.seen["weapon"]) * (2 if now.enemy else 1.2):
            return None
        self._changed = now.tick
        return best
