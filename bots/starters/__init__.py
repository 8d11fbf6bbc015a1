"""What `humanness bot new` writes. Each game's starter is a file here that imports nothing of ours."""

from pathlib import Path

from bots.builds.manifest import MAX_NAME, write_manifest

STARTERS = {"duel-v1": "duel.py"}


def starter_files(game_id: str, name: str) -> dict[str, bytes]:
    name = "".join(filter(str.isprintable, name))[:MAX_NAME].strip() or "My bot"
    return {
        "bot.toml": write_manifest(name, game_id),
        "bot.py": Path(__file__).with_name(STARTERS[game_id]).read_bytes(),
    }
