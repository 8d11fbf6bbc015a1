"""The duel's built-in bots."""

from . import designs
from .casual import Casual
from .control import Control
from .scripted import Scripted

BOTS = {
    "control": Control,
    "scripted": Scripted,
    "casual": Casual,
    "mirror": designs.mirror,
    "expert": designs.expert,
    "mirror-expert": designs.mirror_expert,
    "expert-mirror": designs.expert_mirror,
    "mirror-evolved": designs.mirror_evolved,
}
