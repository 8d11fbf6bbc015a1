"""Finds the facts of an environment by playing it twice at random. Use it only in a supervised child."""

import math
import random
import sys
import time
import zlib
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from humanness.arena.cleaning import MAX_NUMBERS
from humanness.arena.hosted.actions import ActionSpace
from humanness.arena.hosted.episodes import Episodes
from humanness.arena.hosted.facts import MAX_SEATS, Facts
from humanness.arena.hosted.link import GuestFault
from humanness.arena.hosted.spec import Spec

TICKS, DRAW_EVERY, RESET_AT, SEED = 120, 15, 15, 1
PATIENCE = 4  # seconds, after which the first run of a slow environment is cut short


class _Run(NamedTuple):
    about: dict[str, Any]
    size: tuple[int, int]
    digests: list[int]
    pictures: list[int]


def probe(spec: Spec, python: str | None, folder: Path, alive: Callable[[], None]) -> Facts:
    """A match is played undrawn and drawn later, so the second run stops drawing halfway, and must not differ."""
    first = _run(spec, python, folder, TICKS, TICKS, alive, PATIENCE)
    ticks = len(first.digests) - 1
    second = _run(spec, python, folder, ticks, ticks // 2, alive, math.inf)
    differs = [one != other for one, other in zip(first.digests, second.digests, strict=True)]
    why_not = ""
    if any(differs[: ticks // 2]):
        why_not = f"two runs with one seed and the same actions differed after {differs.index(True)} ticks"
    elif any(differs):
        why_not = (
            f"two runs with one seed differed after {differs.index(True)} ticks, when only one was drawn"
        )
    elif first.pictures[: len(second.pictures)] != second.pictures:
        why_not = "two runs with one seed and the same actions gave different pictures"
    elif not spec.repeats:
        why_not = "game.toml says so"
    return Facts(python=python, picture=first.size, repeats=not why_not, why_not=why_not, **first.about)


def _run(
    spec: Spec,
    python: str | None,
    folder: Path,
    ticks: int,
    drawn: int,
    alive: Callable[[], None],
    patience: float,
) -> _Run:
    with closing(Episodes(spec, python or sys.executable, folder, SEED)) as episodes:
        spaces, dice = [ActionSpace(**each) for each in episodes.about["actions"]], random.Random(SEED)
        if len(spaces) > MAX_SEATS:
            raise GuestFault(f"the environment has {len(spaces)} agents, and a game has at most {MAX_SEATS}.")
        if not all(0 < len(space.low) <= MAX_NUMBERS for space in spaces):
            raise GuestFault(f"an action must have from 1 to {MAX_NUMBERS:,} numbers.")
        height, width = (opening := episodes.render()).shape[:2]
        run = _Run(episodes.about, (width, height), [episodes.digest], [zlib.crc32(opening.data)])
        due = time.monotonic() + patience
        for tick in range(1, ticks + 1):
            if time.monotonic() > due and tick > RESET_AT + 1:
                break
            alive()
            values = [space.sample(dice) for space in spaces]
            for seat, seen in episodes.seen.items():
                values[seat] = dice.choice(seen.legal) if seen.legal else values[seat]
            picture, _ = episodes.step(values, tick <= drawn and tick % DRAW_EVERY == 0)
            if picture is not None:
                run.pictures.append(zlib.crc32(picture.data))
            if tick == RESET_AT:
                episodes.begin()  # some environments heed only their first seed
            run.digests.append(episodes.digest)
        return run
