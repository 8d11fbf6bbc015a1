"""`python -m benchmarks.growth.write_locks [WRITE…]` does each long write on the site of `busy_site`, one at a time.

It prints the longest time for which each held SQLite's write lock: from `BEGIN` to the end of the commit, or one
statement outside a transaction.
"""

import json
import random
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

from django.utils import timezone

from humanness_site.cli.startup import site

VIDEOS, PLAYS, ROWS = 10_000, 10_000, 20_000  # The first is the most that a list may hold.
EDITED = 2_000  # videos of the study whose labels and crop change
_WRITES = ("INSERT", "UPDATE", "DELETE", "PRAGMA wal_checkpoint(TRUNCATE)")


def votes_table(rows: int, prefix: str) -> str:
    dice = random.Random(1)
    lines = (
        f"{prefix}{n // 10},{prefix}{n % 500},casual,bot,guest{n % 500},human,{dice.choice(('player1', 'player2'))}"
        for n in range(rows)
    )
    return "\n".join(["judge,clip,player1,player1_kind,player2,player2_kind,verdict", *lines])


def answers_table(people: int, prefix: str) -> str:
    dice = random.Random(1)
    lines = (
        f"{prefix}{n},{trial},{bot},humanness,{dice.randint(1, 5)}"
        for n in range(people)
        for trial, bot in enumerate(("control", "scripted", "casual"), 1)
    )
    return "\n".join(["judge,trial,opponent,item,value", *lines])


def _since(start: tuple[float, ...] = (0, 0)) -> tuple[float, float]:
    """Seconds by the clock, and of CPU. A busy machine stretches only the first."""
    return time.monotonic() - start[0], time.thread_time() - start[1]


@contextmanager
def _holds() -> Iterator[list[tuple[float, float]]]:
    from django.db import connection

    holds, began, commit = [(0.0, 0.0)], [_since()], connection.commit

    def executing(execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        start = _since()
        result = execute(sql, *rest)
        if sql.startswith("BEGIN"):
            began[0] = start
        elif sql.startswith(_WRITES):
            holds.append(_since(start))
        return result

    def committing() -> None:
        commit()
        holds.append(_since(began[0]))

    with connection.execute_wrapper(executing), patch.object(connection, "commit", committing):
        yield holds


def _new_study(slug: str, settings: str) -> Any:
    from humanness.scoring.questionnaires.instruments import load_instrument
    from humanness_site.workflows.lifecycle import create_study
    from studies.files import parse_study

    text = f'format = 1\nslug = "{slug}"\ntitle = "{slug}"\n{settings}'
    return create_study(parse_study(text.encode(), "study.toml", load_instrument))


def _import_videos(study: Any, folder: Path, count: int = VIDEOS) -> None:
    """No video is converted or stored, since that holds no lock. Each shows a person of its own."""
    from clips import files, imports
    from renderer.footage.listing import read_video_list

    for n in range(count):
        (folder / f"{n}.mp4").write_text(str(n))
    rows = (f"{n}.mp4,bot{n % 5},bot,person{n},human" for n in range(count))
    (folder / "list.csv").write_text("\n".join(["file,player1,player1_kind,player2,player2_kind", *rows]))
    video = SimpleNamespace(
        mp4=b"made up", seconds=20, facts={"unfinished": False, "measures": "x" * 300}, thumbnail=bytes(5000)
    )
    names = [f"videos/{n}.mp4" for n in range(2 * count)]  # of the clips and the originals
    for start in range(0, len(names), 100):
        files.set_loose(names[start : start + 100], timezone.now() + files.GRACE / 2)
    files.prolong(names)
    with (
        patch.object(imports, "convert", lambda *_: video),
        patch.object(imports, "store", lambda *_: names.pop()),
        patch.object(imports, "prolong", lambda _: None),
        patch.object(imports, "differences", lambda *_: []),
    ):
        imports.import_videos(study, read_video_list(folder / "list.csv"), lambda *_: None)


def _apply_list(study: Any, folder: Path, start: float) -> None:
    """The longest list that the console takes. Each row has new players, and with a new start it adds a video."""
    from humanness_site.workflows import labels

    rows = (f"{n}.mp4,bot{n % 7},bot,other{n}-{start},human,hills,{start}" for n in range(labels.MAX_LISTED))
    header = "file,player1,player1_kind,player2,player2_kind,group,start"
    (folder / "labels.csv").write_text("\n".join([header, *rows]))
    with patch("clips.leases._send"):
        labels.apply_list(study, folder / "labels.csv")


def _crop(study: Any) -> None:
    from humanness_site.workflows.lifecycle import change_settings

    with patch("clips.leases._send"):
        change_settings(study, {"clips.crop": [0, 0.1, 1, 1]})


def _discard_matches() -> None:
    """A change of settings in a pilot, which none of its 600 matches outlives."""
    from humanness_site.workflows import lifecycle

    settings = 'game = "duel-v1"\nbots = ["control", "scripted", "casual"]\n'
    pilot = _new_study("pilot", settings + "matches = { per_pair = 200, max_per_pair = 200 }")
    with patch("clips.leases._send"):
        lifecycle.change_settings(lifecycle.start_pilot(pilot), {"matches.seconds": 30})


def _import_plays(study: Any) -> None:
    """Nothing is played again, since that holds no lock. Each replay is 5 KB, as a duel's is.

    To save time, no job is sent, and only 200 are long enough for clips, which are ordered afterwards in turns.
    """
    from clips import plays

    def play(n: int) -> Any:
        players = [SimpleNamespace(name=f"recorded{n}-{seat}", kind="human") for seat in (0, 1)]
        known = {
            "game": study.protocol.game,
            "map": study.protocol.matches.maps[0],
            "credit": "",
            "actions": [],
        }
        ticks = 35 * study.protocol.matches.seconds if n < 200 else 1
        return SimpleNamespace(seed=n, line=n, ticks=ticks, players=players, **known)

    replay = SimpleNamespace(to_bytes=lambda: bytes(5000), trace="", scores=(1, 0))
    with patch.object(plays, "replay_plays", lambda *_: [replay] * PLAYS), patch("clips.leases._send"):
        plays.import_plays(study, [play(n) for n in range(PLAYS)], "plays")


def _chores() -> None:
    from clips.models import Match
    from humanness_site.workflows import chores

    # Each replay is stored by a write of its own, so 200 show as much as all would.
    held = list(Match.objects.filter(held_replay__isnull=False).values_list("pk", flat=True))[200:]
    for start in range(0, len(held), 100):
        Match.objects.filter(pk__in=held[start : start + 100]).update(held_replay=None)
    for chore in chain.from_iterable(chores.ROUNDS):
        chore()


def measure(folder: Path, only: list[str]) -> dict[str, list[float]]:
    from django.core import signing
    from django.db import connection

    from humanness_site.workflows import lifecycle, undo, withdrawal
    from judging import ballots, exclusions, imports
    from judging.groups import decisions
    from studies.models import Study

    study = Study.objects.get()
    (folder / "votes.csv").write_text(votes_table(ROWS, "late"))
    (folder / "answers.csv").write_text(answers_table(ROWS // 3, "late"))
    films, busy = _new_study("films", 'game = "external"'), 'bots = ["control", "scripted", "casual"]'
    _import_videos(edited := _new_study("edited", 'game = "external"'), folder, EDITED)
    recorded = _new_study("recorded", 'game = "duel-v1"')
    draft = _new_study(
        "many", f'game = "duel-v1"\n{busy}\nmatches = {{ per_pair = 500, max_per_pair = 500 }}'
    )
    judges = list(study.participants.order_by("pk").values_list("pk", flat=True))[::3]
    group = signing.Signer(salt=f"group {study.pk}").sign_object(["", judges, []])
    steps: dict[str, Callable[[], object]] = {
        "import_votes": lambda: imports.import_votes(study, folder / "votes.csv"),
        "import_answers": lambda: imports.import_answers(study, folder / "answers.csv"),
        "import_videos": lambda: _import_videos(films, folder),
        "relabel": lambda: _apply_list(edited, folder, 0),
        "cut_more": lambda: _apply_list(edited, folder, 30),
        "crop": lambda: _crop(edited),
        "import_plays": lambda: _import_plays(recorded),
        "delete": lambda: [undo.delete_study(each) for each in (edited, recorded)],
        "discard": _discard_matches,
        "open": lambda: lifecycle.open_study(draft),
        "exclude_group": lambda: decisions.decide(study, group, "A test", exclude=True),
        "restore_group": lambda: decisions.undo(study, 1, "A test"),
        "exclude_clip": lambda: exclusions.exclude_clip(study.clips.earliest("pk"), "A test"),
        "recount": lambda: ballots.recount(study),
        "withdraw": lambda: withdrawal.withdraw(study.participants.earliest("pk")),
        "close": lambda: [lifecycle.close_study(each) for each in (draft, study)],
        "chores": _chores,
    }
    assert connection.vendor == "sqlite"
    longest = {}
    for name in only or steps:
        with _holds() as holds:
            steps[name]()
        longest[name] = [round(max(each), 3) for each in zip(*holds, strict=True)]
        print(name, *longest[name], file=sys.stderr)
    return longest


if __name__ == "__main__":
    with site(), tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(measure(Path(scratch), sys.argv[1:])))
