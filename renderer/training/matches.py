"""Matches for trainers and benchmarks: with each seat's observations, and many at a time."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from typing import Any, TypeVar

from humanness.arena.contract import Observation
from humanness.arena.errors import ReplayError
from humanness.arena.games import get_game, require
from humanness.arena.replay import Replay
from humanness.process import wire
from humanness.process.supervisor import Child, MatchFailed
from renderer.jobs import BotFailed, MatchSpec

ATTEMPTS = 3
Task = TypeVar("Task")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Observed:
    replay: Replay
    infos: list[dict[str, Any]]  # by seat
    observations: list[list[Observation]]  # by seat, then tick


def _observe(job: wire.Header, body: bytes = b"") -> Observed:
    with closing(Child("renderer.training.observe", job, body)) as child:
        results = {header["type"]: (header, content) for header, content in child.messages()}
    if "refused" in results:
        raise ReplayError(results["refused"][0]["cause"])
    return Observed(Replay.from_bytes(results["replay"][1]), *json.loads(results["seats"][1]))


def observe_match(match: MatchSpec) -> Observed:
    """Between built-in bots."""
    return _observe(vars(match))


def observe_replay(replay: Replay) -> Observed:
    require(get_game(replay.game))
    return _observe({}, replay.to_bytes())


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def on_all_cores(work: Callable[[Task], Result], tasks: Sequence[Task]) -> Iterator[Result]:
    """The results in order. `work` waits for a child, and is tried again if that fails by a fault of ours."""

    def attempt(task: Task) -> Result:
        for _ in range(ATTEMPTS - 1):
            try:
                return work(task)
            except BotFailed:
                raise
            except MatchFailed:
                continue
        return work(task)

    with ThreadPoolExecutor(cores()) as pool:
        yield from pool.map(attempt, tasks)  # an interruption cancels those that have not begun
