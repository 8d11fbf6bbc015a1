"""What `humanness detect` costs on the kitchen's 76 recorded games and one bot, and whether it is honest.

`python -m benchmarks detect [RUNS] [PLAYS]` fetches the recordings, unless PLAYS holds them. The cost is the CPU time
of the whole command and its child, as the median of three. The yardstick is `humanness replay` on the same matches.
"""

import random
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean, median
from typing import Any

import numpy as np

from benchmarks.scoring.analyse import command_cpu
from bots.builtin import get_bot
from bots.protocol import BotPlayer
from humanness.arena import plays
from humanness.arena.games import set_up
from humanness.arena.kitchen.game import GAME
from humanness.arena.loop import run_match
from humanness.facade.watching import watch_plays
from humanness.scoring.detection.classifier import auc_of, held_out_wins
from humanness.scoring.detection.document import Estimate
from humanness.scoring.detection.play import Player, Watched
from humanness.scoring.detection.sample import sample_of
from humanness.scoring.detection.verdicts import DOUBT, verdict_on
from humanness_site.recordings.archives import get_recordings

_SEEDS = 3  # on each map
_BOTS = ("planner", "hesitant", "clone")
_RENAMED = Player("renamed", "bot")


def _plays_of(bot: str) -> bytes:
    lines = []
    for map_name in GAME.maps:
        for seed in range(_SEEDS):
            cooks = [BotPlayer(get_bot(GAME.id, bot)) for _ in range(2)]
            replay = run_match(GAME, set_up(GAME, 2, seed, GAME.seconds, map_name), cooks)
            lines.append(
                plays.RecordedPlay.of(replay, [plays.Player(name=bot, kind="bot")] * 2, replay.ticks)
            )
    return b"".join(line.to_line() for line in lines)


def _renamed(people: Sequence[Watched], count: int, seed: int, *, by_pair: bool) -> Estimate | None:
    """So many pairs are called one bot. Its matches are held out as any bot's are, or else `by_pair`."""
    pairs = sorted({match.players[0] for match in people})
    chosen = random.Random(seed).sample(pairs, count)
    matches = [
        replace(each, players=[_RENAMED] * 2) if each.players[0] in chosen else each for each in people
    ]
    if not by_pair:
        return verdict_on(matches, _RENAMED)["auc"]
    numbers = {match.digest: pairs.index(match.players[0]) for match in people}
    sample = sample_of(matches, _RENAMED.name)
    sample = replace(sample, group=np.array([numbers[match.digest] for match, _ in sample.rows]))
    compared = sample.pairs()
    return auc_of(sample, compared, held_out_wins(sample, compared), DOUBT)


def _summary(found: Sequence[Estimate | None]) -> dict[str, float]:
    aucs = [each for each in found if each]
    return {
        "runs": len(aucs),
        "mean": round(fmean(each["value"] for each in aucs), 3),
        "highest": round(max(each["value"] for each in aucs), 3),
        "holds_half": round(fmean(each["low"] <= 0.5 <= each["high"] for each in aucs), 3),
        "width": round(fmean(each["high"] - each["low"] for each in aucs), 3),
    }


def run(runs: str = "10", recorded: str = "") -> dict[str, Any]:
    if not (runs.isdecimal() and int(runs)):
        sys.exit("usage: python -m benchmarks detect [RUNS] [PLAYS]")
    people = plays.read_plays(Path(recorded)) if recorded else get_recordings(GAME.id)
    with tempfile.TemporaryDirectory() as folder:
        timed, others = Path(folder, "timed.jsonl"), Path(folder, "others.jsonl")
        timed.write_bytes(b"".join(each.to_line() for each in people) + _plays_of(_BOTS[0]))
        others.write_bytes(b"".join(map(_plays_of, _BOTS[1:])))
        times = [
            [command_cpu([verb, str(timed), "--json"]) for verb in ("detect", "replay")] for _ in range(3)
        ]
        matches = watch_plays([str(timed), str(others)])[1]
    seconds, yardstick = map(median, zip(*times, strict=True))
    humans, seeds = matches[: len(people)], range(int(runs))
    return {
        "seconds": round(seconds, 1),
        "replay_seconds": round(yardstick, 1),
        "ratio": round(seconds / yardstick, 2),
        "bots": {bot: verdict_on(matches, Player(bot, "bot"))["auc"] for bot in _BOTS},
        "shuffled": _summary([_renamed(humans, 8, seed, by_pair=True) for seed in range(5 * int(runs))]),
        "renamed": {
            n: _summary([_renamed(humans, n, seed, by_pair=False) for seed in seeds]) for n in (2, 4, 8)
        },
    }
