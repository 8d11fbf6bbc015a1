"""What can be measured of any play from its actions alone, so that no environment has to run."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from statistics import fmean, pstdev
from typing import Any

from humanness.arena.contract import Measure
from humanness.arena.measuring import ratio
from humanness.arena.phrases import gettext_noop as _

MEASURES = (
    Measure("idle_share", _("Time spent idle"), "share", "aggressiveness", inverse=True),
    Measure("changes", _("Changes of action"), "a second", "management"),
    Measure("variety", _("Variety of actions"), "bits", "exploration"),
    Measure("hold_spread", _("Unevenness of the time that an action is held")),
    Measure("brief_holds", _("Actions held for one tick only"), "share"),
)


def measure(values: Sequence[Any], idle: Any, tick_rate: float) -> dict[str, float | None]:
    """`values` are one seat's actions, on the ticks on which it acted."""
    spells = [len(list(spell)) for _value, spell in groupby(values)]
    holds = spells[1:-1]  # the ends of the match cut the other two short
    shares = [count / len(values) for count in Counter(map(repr, values)).values()]
    return {
        "idle_share": ratio(sum(value == idle for value in values), len(values)),
        "changes": ratio(len(spells) - 1, len(values) / tick_rate),
        "variety": sum(share * math.log2(1 / share) for share in shares) if values else None,
        "hold_spread": pstdev(holds) / fmean(holds) if holds else None,
        "brief_holds": ratio(holds.count(1), len(holds)),
    }
