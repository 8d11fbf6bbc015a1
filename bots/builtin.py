"""The bots that come with each game."""

from arena.errors import SetupError
from bots.duel import designs
from bots.duel.casual import Casual
from bots.duel.control import Control
from bots.duel.scripted import Scripted
from bots.protocol import BotFactory

CONTROL = "control"
BUILTIN: dict[str, dict[str, BotFactory]] = {
    "duel-v1": {
        CONTROL: Control,
        "scripted": Scripted,
        "casual": Casual,
        "mirror": designs.mirror,
        "expert": designs.expert,
        "mirror-expert": designs.mirror_expert,
        "expert-mirror": designs.expert_mirror,
        "mirror-evolved": designs.mirror_evolved,
    },
}


def get_bot(game_id: str, name: str) -> BotFactory:
    if name not in BUILTIN[game_id]:
        raise SetupError.unknown(f"{game_id} bot", name, BUILTIN[game_id])
    return BUILTIN[game_id][name]
