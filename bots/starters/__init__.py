"""What `humanness bot new` writes. Each game's starter is a file here that imports nothing of ours."""

from pathlib import Path

from bots.builds.manifest import fitted_name, write_manifest
from humanness.arena.games import get_game


def starter_files(game_id: str, name: str) -> dict[str, bytes]:
    name = fitted_name(name, "My bot")
    return {
        "bot.toml": write_manifest(name, game_id),
        "bot.py": Path(__file__).with_name(f"{get_game(game_id).folder}.py").read_bytes(),
    }
