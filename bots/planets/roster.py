"""The built-in bots of `planets-v1`. `NAME@LEVEL` is one of the paper's five at another skill level."""

from functools import partial

from bots.planets.commander import Commander, Technique
from bots.planets.control import Control
from bots.planets.skill import REACTIONS, STANDARD
from bots.protocol import BotFactory

_DESIGNS: dict[str, tuple[Technique, bool]] = {
    "rules-simple": ("rules", False),
    "rules-advanced": ("rules", True),
    "fuzzy-simple": ("fuzzy", False),
    "fuzzy-advanced": ("fuzzy", True),
    "fuzzy-probabilistic": ("chance", True),
}

VARIANTS: dict[str, BotFactory] = {
    f"{name}@{level}": partial(Commander, technique=technique, advanced=advanced, level=level)
    for name, (technique, advanced) in _DESIGNS.items()
    for level in REACTIONS
}
BOTS: dict[str, BotFactory] = {"control": Control} | {
    name: VARIANTS[f"{name}@{STANDARD}"] for name in _DESIGNS
}
