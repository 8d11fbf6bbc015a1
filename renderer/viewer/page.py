"""Makes the viewer's HTML file. All that comes from a match travels as data, and the script shows it as text."""

import base64
import gzip
import hashlib
import json
from collections.abc import Sequence
from contextlib import closing
from html import escape
from pathlib import Path
from string import Template

from bots.sandbox.limits import Limits
from humanness.arena.errors import SetupError
from humanness.arena.games import carried, get_game
from humanness.arena.replay import Replay
from humanness.process.supervisor import Child
from humanness.scoring.detection.document import Mark
from renderer.jobs import Progress, quiet
from renderer.viewer.journal import Journal

MAX_TICKS = 21_000  # ten minutes of the duel


def _part(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def _allowed(name: str) -> str:
    return f"'sha256-{_base64(hashlib.sha256(_part(name).encode()).digest())}'"


def policy() -> str:
    """The page's own script and style, and nothing from anywhere else."""
    own = f"script-src {_allowed('viewer.js')}; style-src {_allowed('viewer.css')}"
    return f"default-src 'none'; {own}; img-src data:; media-src blob:"


def check_length(ticks: int) -> None:
    if ticks > MAX_TICKS:
        raise SetupError(f"the viewer shows at most {MAX_TICKS:,} ticks, and this match has {ticks:,}.")


def _film(replay: Replay, progress: Progress) -> bytes:
    video = b""
    with closing(Child("renderer.viewer.filming", carried(replay.game), replay.to_bytes())) as child:
        for header, content in child.messages():
            if header["type"] == "progress":
                progress(header["stage"], header["share"])
            video = content
    return video


def viewer_html(
    journal: Journal,
    names: Sequence[str],
    *,
    seat: int = 0,
    moments: Sequence[Mark] = (),
    notice: str = "",
    progress: Progress = quiet,
) -> str:
    """It opens on `seat`. `notice` says what the machine judge's moments are, or why there are none."""
    game, replay = get_game(journal.game), journal.replay
    check_length(replay.ticks if replay else 0)
    match = {
        "tickRate": game.tick_rate,
        "speed": game.clip_speed,
        "slowMs": Limits().tick_cpu * 1000,
        "actions": replay.actions if replay else [],
        "seat": seat,
        "seats": [vars(each) | {"name": name} for each, name in zip(journal.seats, names, strict=True)],
        "moments": [moment._asdict() for moment in moments],
    }
    about = f"{game.id} on {journal.map}, seed {journal.seed}."
    if replay and not journal.failed:
        about += f" Scores: {', '.join(f'{score:g}' for score in replay.scores)}."
    return Template(_part("viewer.html")).substitute(
        policy=policy(),
        title=escape((" and " if game.cooperative else " against ").join(names)),
        about=escape(about),
        notice=escape(notice),
        style=_part("viewer.css"),
        script=_part("viewer.js"),
        match=_base64(gzip.compress(json.dumps(match).encode(), compresslevel=6, mtime=0)),
        video=_base64(_film(replay, progress)) if replay else "",
    )
