"""CPU for the console's overview of a study of 300,000 votes, over that for 3,000, on SQLite and on PostgreSQL.

Participants, matches and clips are in proportion. The sites and the costs are those of `benchmarks.voting.votes`.
"""

import asyncio
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from benchmarks.harness.services import Postgres
from benchmarks.voting.crowd import Browser
from benchmarks.voting.seed import ORGANISER, PASSWORD, SLUG
from benchmarks.voting.votes import Crowd, start_all

SIZES = {"small": (3_000, 60), "large": (300_000, 6_000)}  # votes and clips
ROUNDS, VIEWS = 7, 20
PAGE = f"/console/s/{SLUG}/"


async def _signed_in(crowd: Crowd) -> Browser:
    await (organiser := Browser(crowd.site.url)).connect()
    await organiser.ask("/account/sign-in/")
    await organiser.ask("/account/sign-in/", {"username": ORGANISER, "password": PASSWORD}, status=302)
    return organiser


async def _round(crowd: Crowd, organiser: Browser, votes: int) -> None:
    await organiser.ask(PAGE)
    await organiser.ask(PAGE, {"do": "renew_invitation"}, status=302)
    with crowd.metered("after_edit", 1):
        await organiser.ask(PAGE)
    with crowd.metered("view", VIEWS):
        for _ in range(VIEWS):
            if f"<dd>{votes:,}</dd>" not in await organiser.ask(PAGE):
                raise RuntimeError(f"the overview does not show {votes:,} votes")


async def _play(crowds: Sequence[tuple[Crowd, int]]) -> None:
    turns = [(crowd, await _signed_in(crowd), votes) for crowd, votes in crowds]
    for number in range(ROUNDS):
        for turn in turns[::-1] if number % 2 else turns:
            await _round(*turn)
    for _, organiser, _ in turns:
        organiser.close()


def run() -> dict[str, Any]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        databases = {"sqlite": None, "postgresql": stack.enter_context(Postgres(folder))}
        crowds = {
            (database, size): Crowd(folder / f"{database}-{size}", server, *stored)
            for database, server in databases.items()
            for size, stored in SIZES.items()
        }
        start_all(stack, crowds.values())
        asyncio.run(_play([(crowd, SIZES[size][0]) for (_, size), crowd in crowds.items()]))
    growth = (
        crowds[db, "large"].page_cost(what) / crowds[db, "small"].page_cost(what)
        for db in databases
        for what in ("view", "after_edit")
    )
    costs = {
        "_".join(key): {f"{what}_ms": round(crowd.page_cost(what), 1) for what in ("view", "after_edit")}
        for key, crowd in crowds.items()
    }
    return {"ratio": round(max(growth), 2), **costs}
