"""Votes as the statistics take them: arrays with one entry for each player of each verdict."""

from dataclasses import dataclass, field, fields

import numpy as np

from humanness.scoring.arrays import Bools, Ints

KINDS = ("bot", "control", "human")


@dataclass(frozen=True)
class Judgements:
    """One entry for each player of each verdict. Ids are codes that count from 0."""

    vote: Ints
    judge: Ints
    clip: Ints
    match: Ints
    player: Ints
    fpa: Bools
    human: Bools  # y: the verdict calls this player human.
    answered: Bools  # False for "unsure" and "broken".

    def __len__(self) -> int:
        return len(self.vote)

    def take(self, keep: Bools) -> "Judgements":
        if keep.all():
            return self
        return Judgements(*(getattr(self, part.name)[keep] for part in fields(self)))


@dataclass(frozen=True)
class Votes:
    judgements: Judgements
    names: list[str]  # By player code, as `kinds` is.
    kinds: list[str]
    match_ids: list[str]  # By match code.
    count: int
    judges: int
    warnings: list[str]
    reading: list[str] = field(default_factory=list)  # How a file was read.
    authors: dict[str, str] = field(default_factory=dict)  # By a bot's name, where the table says.

    def __len__(self) -> int:
        return self.count

    def of_kind(self, kind: str) -> Bools:
        """Which judgements are about players of this kind."""
        return np.array([each == kind for each in self.kinds], bool)[self.judgements.player]
