"""What recording a game folder's match costs: `python -m benchmarks hosted [ROUNDS] [DIR...]`.

`ratio` is the CPU to play and encode 20 s, over that of `hosted_floor.py`, for the environment and the encoding that
do worst. Both sides pay for starting Python and importing libraries. A folder must hold a Gymnasium id.
"""

import pickle
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.recording.measuring import SECONDS, cpu, yardstick
from humanness.arena.hosted.adapter import HostedGame
from humanness.arena.hosted.episodes import episode_seed
from humanness.facade.games import open_game
from renderer import jobs
from renderer.video.compose import label_height
from renderer.video.settings import Encoding, x264_options

ENVIRONMENTS = {"MountainCar-v0": 30, "CartPole-v1": 50, "Pendulum-v1": 30}  # at their own rates
ENCODINGS: tuple[Encoding, ...] = ("quick", "small")
ROUNDS = 3
RATIOS = "ratio", "ratio_as_two_jobs"


def run(*folders: str) -> dict[str, Any]:
    count, folders = (int(folders[0]), folders[1:]) if folders and folders[0].isdigit() else (ROUNDS, folders)
    with tempfile.TemporaryDirectory(prefix="humanness-") as name:
        games = [open_game(each) for each in folders or _classics(Path(name))]
        found = {
            game.spec.env: {each: _against_floor(game, each, count) for each in ENCODINGS} for game in games
        }
    return found | {
        key: max(each[key] for game in found.values() for each in game.values()) for key in RATIOS
    }


def _classics(root: Path) -> list[Path]:
    for env, rate in ENVIRONMENTS.items():
        (root / env).mkdir()
        (root / env / "game.toml").write_text(
            f'format = 1\nname = "{env[:-3]}"\nversion = 1\ntitle = "{env}"\nenv = "{env}"\ntick_rate = {rate}\n'
        )
    return [root / env for env in ENVIRONMENTS]


def _against_floor(game: HostedGame, encoding: Encoding, count: int) -> dict[str, float]:
    """Each match is recorded just before its yardstick runs, since a shared machine's speed drifts."""
    rounds = []
    for seed in range(count):
        match = jobs.MatchSpec(game.id, ("control",), seed, SECONDS)
        clip = jobs.ClipSpec((0,), SECONDS, encoding=encoding)
        ours, (replay, _) = cpu(partial(jobs.play_and_draw, match, clip))
        plan = {
            "env": game.spec.env,
            "options": game.spec.options,
            "imports": list(game.facts.imports),
            "seeds": [episode_seed(seed, count) for count in range(replay.final["episodes"])],
            "actions": [game.value(action, 0) for [action] in replay.actions],
            "score": replay.scores[0],
            "size": game.picture_size,
            "top": label_height(game.picture_size[0]),
            "rate": game.frame_rate,
            "x264": x264_options(encoding),
        }
        with tempfile.TemporaryDirectory(prefix="humanness-") as name:
            Path(name, "plan").write_bytes(pickle.dumps(plan))
            bare = yardstick(Path(name), "hosted_floor")
        apart = cpu(partial(jobs.play, match))[0] + cpu(partial(jobs.draw, replay.to_bytes(), clip))[0]
        print(
            f"{game.id}, {encoding}: ours {ours:.2f} s, apart {apart:.2f} s, bare {bare:.2f} s",
            file=sys.stderr,
        )
        rounds.append((ours, bare, ours / bare, apart / bare))
    names = "product_cpu_seconds", "yardstick_cpu_seconds", *RATIOS
    return {name: round(median(each), 2) for name, each in zip(names, zip(*rounds, strict=True), strict=True)}
