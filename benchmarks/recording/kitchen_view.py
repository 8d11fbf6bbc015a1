"""What one 20 s view of the kitchen costs, from the start of its child to the finished file.

Each view is the end of a whole match, so that the most is replayed before it. The cooks are the starter, which keeps
the pots busy, and the control, which fills the counters. `ratio` is the view's length over its CPU time, at worst.
"""

from functools import partial
from itertools import product
from statistics import median
from typing import Any

from benchmarks.recording.measuring import cpu
from bots.builtin import CONTROL, get_bot
from bots.protocol import BotPlayer
from bots.starters.kitchen import Bot as Starter
from humanness.arena.games import set_up
from humanness.arena.kitchen.game import GAME
from humanness.arena.loop import run_match
from renderer import jobs

SECONDS = 20
REPEATS = 3
COOKS = {"starter": Starter, CONTROL: get_bot(GAME.id, CONTROL)}


def _view(map_name: str, cook: str) -> dict[str, Any]:
    setup = set_up(GAME, 2, 1, GAME.seconds, map_name)
    replay = run_match(GAME, setup, [BotPlayer(COOKS[cook]) for _ in range(2)]).to_bytes()
    clip = jobs.ClipSpec((0,), SECONDS, start=GAME.seconds - SECONDS, labelled=False)
    costs, videos = zip(*(cpu(partial(jobs.draw, replay, clip)) for _ in range(REPEATS)), strict=True)
    return {"cpu_seconds": round(median(costs), 2), "kilobytes": round(len(videos[0].mp4) / 1000)}


def run() -> dict[str, Any]:
    views = {f"{map_name}, {cook}": _view(map_name, cook) for map_name, cook in product(GAME.maps, COOKS)}
    worst = {key: max(view[key] for view in views.values()) for key in ("cpu_seconds", "kilobytes")}
    return {"views": views, "worst": worst, "ratio": round(SECONDS / worst["cpu_seconds"], 1)}
