"""Play as the machine judge takes it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from humanness.scoring.detection.document import Source
from humanness.scoring.detection.features import Feature


class Window(NamedTuple):
    seat: int
    first_tick: int
    last_tick: int
    values: dict[Feature, float]


class Player(NamedTuple):
    name: str
    kind: str


@dataclass(frozen=True)
class Watched:
    """One match."""

    digest: str  # its trace and seed. It orders the matches, so that neither names nor their order change a result
    map: str
    players: Sequence[Player]  # by seat
    windows: Sequence[Window]  # only of the seats that count
    source: Source | None = None  # None where no moment may point to it

    @property
    def trace(self) -> str:
        """The digest without the seed."""
        return self.digest.partition(" ")[0]
