"""An observation, in the form that the bots think in."""

from typing import Any, NamedTuple

from .floor import Cell, Pose

ONIONS = 3
COOK_TICKS = 20


class Cook(NamedTuple):
    cell: Cell
    facing: str
    holds: str | None

    @property
    def pose(self) -> Pose:
        return self.cell, self.facing


class Scene(NamedTuple):
    me: Cook
    partner: Cook
    onions: dict[Cell, int]  # in each pot
    waits: dict[Cell, int]  # ticks until each full pot is ready
    lying: dict[Cell, str]  # on the counters

    def swapped(self) -> "Scene":
        """As the partner sees it."""
        return self._replace(me=self.partner, partner=self.me)

    def counters_with(self, item: str) -> list[Cell]:
        return [cell for cell, found in self.lying.items() if found == item]

    def open_pots(self) -> list[Cell]:
        return [pot for pot in self.onions if pot not in self.waits]


def read_scene(observation: dict[str, Any]) -> Scene:
    me, partner = (
        Cook((cook["x"], cook["y"]), cook["facing"], cook["holds"])
        for cook in (observation["you"], observation["partner"])
    )
    pots = {(pot["x"], pot["y"]): pot for pot in observation["pots"]}
    return Scene(
        me,
        partner,
        {cell: pot["onions"] for cell, pot in pots.items()},
        {cell: COOK_TICKS - pot["cooked"] for cell, pot in pots.items() if pot["onions"] == ONIONS},
        {(counter["x"], counter["y"]): counter["item"] for counter in observation["counters"]},
    )
