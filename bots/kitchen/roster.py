"""The built-in bots of `kitchen-v1`."""

from pathlib import Path
from typing import Any

from bots.kitchen.clone import Clone, load
from bots.kitchen.control import Control
from bots.kitchen.hesitant import Hesitant
from bots.kitchen.mimic import Mimic
from bots.kitchen.planner import Planner
from bots.protocol import Bot, BotFactory

SHIPPED = Path(__file__).parent  # holds learnt.json and weights.npz
MIMIC = SHIPPED / "mimic_model"  # holds the mimic's two


def _hesitant(info: dict[str, Any]) -> Bot:
    return Hesitant(info, load(SHIPPED).learnt["rhythm"])


def _clone(info: dict[str, Any]) -> Bot:
    return Clone(info, load(SHIPPED))


def _mimic(info: dict[str, Any]) -> Bot:
    return Mimic(info, load(MIMIC))


BOTS: dict[str, BotFactory] = {
    "control": Control,
    "planner": Planner,
    "hesitant": _hesitant,
    "clone": _clone,
    "mimic": _mimic,
}
CREDITS = dict.fromkeys(
    ("hesitant", "clone", "mimic"),
    "Some bots here learnt from recordings by Carroll and others (NeurIPS 2019).",
)
