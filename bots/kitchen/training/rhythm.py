"""Counts people's pauses."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from bots.kitchen.hesitant import LONGEST, Rhythm, sequence
from bots.kitchen.training.pairs import people
from humanness.arena.kitchen import rules
from humanness.arena.plays import RecordedPlay

ENOUGH = (
    30  # pauses of one kind on one map. With fewer, those of all maps are used, and then those of all kinds
)
_KINDS = sorted({sequence(last, deed) for last in ("north", "use") for deed in ("north", "east", "use")})


def count_pauses(plays: Iterable[RecordedPlay]) -> Rhythm:
    seen: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for play in plays:
        for seat in people(play):
            deeds = [(tick, rules.clean(both[seat]).get("do")) for tick, both in enumerate(play.actions)]
            for (before, last), (tick, deed) in pairwise((tick, deed) for tick, deed in deeds if deed):
                if (pause := tick - before - 1) <= LONGEST:
                    kind = sequence(last, deed)
                    for key in ((play.map, kind), (kind,), ()):
                        seen[key].append(pause)

    def counts(name: str, kind: str) -> list[int]:
        pauses = next((seen[key] for key in ((name, kind), (kind,)) if len(seen[key]) >= ENOUGH), seen[()])
        return np.bincount(pauses or [LONGEST]).tolist()

    return {name: {kind: counts(name, kind) for kind in _KINDS} for name in rules.MAPS}
