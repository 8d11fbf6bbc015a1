"""The built-in bots of `kitchen-v1`."""

from pathlib import Path
from typing import Any

from bots.kitchen.clone import Clone, load
from bots.kitchen.control import Control
from bots.kitchen.hesitant import Hesitant
from bots.kitchen.planner import Planner
from bots.protocol import Bot, BotFactory

SHIPPED = Path(__file__).parent  # holds learnt.json and weights.npz


def _hesitant(info: dict[str, Any]) -> Bot:
    return Hesitant(info, load(SHIPPED).learnt["rhythm"])


def _clone(info: dict[str, Any]) -> Bot:
    return Clone(info, load(SHIPPED))


BOTS: dict[str, BotFactory] = {"control": Control, "planner": Planner, "hesitant": _hesitant, "clone": _clone}
CREDITS = dict.fromkeys(
    ("hesitant", "clone"), "Some bots here learnt from recordings by Carroll and others (NeurIPS 2019)."
)
