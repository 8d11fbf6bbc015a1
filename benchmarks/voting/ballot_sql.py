"""What the hand-written SQL saves of a whole vote's cost, beside the same statements by the ORM.

The sites, judges and costs are those of `benchmarks.voting.votes`. In each round, half of a site's judges vote
one way and half the other, in the same process. Both the halves and the order change places.
"""

import asyncio
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks.harness.services import Postgres
from benchmarks.voting.crowd import Browser, Judge
from benchmarks.voting.seed import CLIPS_EACH
from benchmarks.voting.votes import SIZES, Crowd

# The first vote takes a second request and warms both ways up, and the last two deal no ballot.
MEASURED = range(1, CLIPS_EACH - 2)


async def _round(crowd: Crowd, number: int) -> None:
    for turn, way in enumerate(("orm", "sql") if number % 2 else ("sql", "orm")):
        await (switch := Browser(crowd.site.url)).connect()
        await switch.ask(f"/votes-by/{way}")
        switch.close()
        half = slice((turn + number // 2) % 2, None, 2)
        await crowd.measure(way if number in MEASURED else "other", Judge.vote, half)


async def play(crowds: Sequence[Crowd], judges: int) -> None:
    for crowd in crowds:
        await crowd.join(judges)
    for number in range(CLIPS_EACH):
        for crowd in crowds:
            await _round(crowd, number)


def _figures(crowd: Crowd) -> dict[str, Any]:
    crowd.check()
    sql, orm = crowd.round_costs("sql"), crowd.round_costs("orm")
    savings = [round(1 - ours / theirs, 2) for ours, theirs in zip(sql, orm, strict=True)]
    return {
        "sql_ms": round(mean(sql), 1),
        "orm_ms": round(mean(orm), 1),
        "saving": round(1 - sum(sql) / sum(orm), 2),
        "least_and_most": [min(savings), max(savings)],
    }


def run(judges: str = "200") -> dict[str, Any]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        postgres = stack.enter_context(Postgres(folder))
        crowds = {
            f"{database}_{size}": Crowd(folder / f"{database}-{size}", server, *SIZES[size])
            for database, server in (("sqlite", None), ("postgresql", postgres), ("prepared", postgres))
            for size in ("small", "paired")
        }
        seeding = [stack.enter_context(crowd.seed()) for crowd in crowds.values()]
        if any(process.wait() for process in seeding):
            raise RuntimeError("a site could not be filled")
        for name, crowd in crowds.items():
            crowd.site.environment["PREPARE_ORM"] = "1" if name.startswith("prepared") else ""
            stack.callback(crowd.site.stop)
            crowd.site.start("serve", 0, "--no-worker")
        asyncio.run(play(list(crowds.values()), int(judges)))
        figures = {name: _figures(crowd) for name, crowd in crowds.items()}
    return {"saving": min(each["saving"] for each in figures.values()), **figures}
