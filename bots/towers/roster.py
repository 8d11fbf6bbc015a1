"""The built-in bots of `towers-v1`."""

from functools import partial
from pathlib import Path
from typing import Any

from bots.protocol import Bot, BotFactory
from bots.towers import network
from bots.towers.baseline import Baseline
from bots.towers.control import Control


def _trained(name: str, info: dict[str, Any]) -> Bot:
    return network.hrl(info, network.load(Path(__file__).with_name(f"{name}.npz")))


BOTS: dict[str, BotFactory] = {
    "control": Control,
    "baseline": Baseline,
    "hrl-2": partial(_trained, "hrl-2"),
    "hrl-3": partial(_trained, "hrl-3"),
}
