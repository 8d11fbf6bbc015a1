"""The built-in bots of `kitchen-v1`."""

from bots.kitchen.control import Control
from bots.kitchen.planner import Planner
from bots.protocol import BotFactory

BOTS: dict[str, BotFactory] = {"control": Control, "planner": Planner}
