"""The built-in bots of `bases-v1`."""

import json
from pathlib import Path
from typing import Any

from bots.bases.control import Control
from bots.bases.genes import read_pool
from bots.bases.genetic import Genetic
from bots.bases.scripted import Scripted
from bots.protocol import BotFactory

POOL = Path(__file__).with_name("pool.json")


def genetic(info: dict[str, Any]) -> Genetic:
    return Genetic(info, read_pool(json.loads(POOL.read_bytes())))


BOTS: dict[str, BotFactory] = {"control": Control, "scripted": Scripted, "genetic": genetic}
