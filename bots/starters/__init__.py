"""What `humanness bot new` writes. Each game's starter is a file here that imports nothing of ours."""

import json
from pathlib import Path

from bots.builds.manifest import MAX_NAME
from bots.protocol import PROTOCOL

STARTERS = {"duel-v1": "duel.py"}


def starter_files(game_id: str, name: str) -> dict[str, bytes]:
    name = "".join(filter(str.isprintable, name))[:MAX_NAME].strip() or "My bot"
    manifest = f'protocol = {PROTOCOL}\nname = {json.dumps(name, ensure_ascii=False)}\ngame = "{game_id}"\n'
    return {"bot.toml": manifest.encode(), "bot.py": Path(__file__).with_name(STARTERS[game_id]).read_bytes()}
