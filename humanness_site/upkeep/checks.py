"""What `doctor` looks at. Each check returns a finding, or raises."""

import shutil
import ssl
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from datetime import timedelta
from email.utils import parseaddr
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

import numpy as np
from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection
from django.utils import timezone

from accounts.codes import new_code
from accounts.models import Attempt
from bots.builtin import CONTROL
from bots.sandbox import why_unavailable
from clips.models import Job
from humanness.arena.errors import SetupError
from humanness.arena.games import get_game, missing
from humanness.process.supervisor import MatchFailed
from humanness_site.backends import services
from humanness_site.backends.mail import Backend
from humanness_site.environment import variable
from humanness_site.upkeep import schema, work
from renderer import jobs as rendering
from studies.games import fetch, try_out
from studies.models import AddedGame, Study

Status = Literal["ok", "warning", "failure", "skipped"]
FULL_BYTES, LOW_BYTES = 200 * 10**6, 2 * 10**9
LONG_WAIT = timedelta(minutes=2)  # well past the time after which a lost message is sent again
WATCH_SECONDS = 5.0
_LOOPBACK = ("127.0.0.1", "localhost", "::1")


@dataclass(frozen=True)
class Finding:
    status: Status
    detail: str
    advice: str = ""


def database() -> Finding:
    connection.introspection.table_names()
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SHOW transaction_read_only")
            if cursor.fetchone()[0] == "on":
                return Finding(
                    "failure",
                    "The server that answered is read-only, as a standby is.",
                    "If HUMANNESS_DATABASE_URL lists several hosts, add ?target_session_attrs=read-write to it.",
                )
    where = "" if connection.vendor == "postgresql" else f", in {settings.DATA_FOLDER}"
    return Finding("ok", f"{connection.display_name} answers{where}.")


def migrations() -> Finding:
    applied, known = schema.applied(), schema.known()
    if later := applied - known:
        return Finding(
            "failure",
            f"A later release has migrated the database: {schema.named(later)}.",
            "Install that release, or restore a backup that this one made.",
        )
    if waiting := known - applied:
        return Finding(
            "warning",
            f"Not yet applied: {schema.named(waiting)}." if applied else "The database is empty.",
            f"{'Make a backup, then start' if applied else 'Start'} the site, which migrates it.",
        )
    return Finding("ok", "All are applied.")


def broker() -> Finding:
    if variable("BROKER_URL"):
        services.require_broker()
        return Finding("ok", "Redis answers.")
    queue = settings.DATA_FOLDER / "queue"
    tempfile.TemporaryFile(dir=queue if queue.exists() else settings.DATA_FOLDER).close()
    return Finding("ok", "The queue in the data folder can be written to.")


def storage() -> Finding:
    content = new_code().encode()
    name = default_storage.save(f"doctor/{new_code()}", ContentFile(content))
    try:
        with default_storage.open(name, "rb") as file:
            if file.read() != content:
                raise OSError("a file came back changed")
    finally:
        default_storage.delete(name)
    if default_storage.exists(name):
        raise OSError("a deleted file is still there")
    return Finding("ok", "A file was written, read and deleted.")


def disk() -> Finding:
    folders = (settings.DATA_FOLDER, tempfile.gettempdir())
    free, folder = min((shutil.disk_usage(each).free, str(each)) for each in folders)
    detail = f"{free / 10**9:,.1f} GB are free in {folder}."
    if free >= LOW_BYTES:
        return Finding("ok", detail)
    return Finding(
        "failure" if free < FULL_BYTES else "warning", detail, "Make room: a clip takes up to 4 MB."
    )


def secret() -> Finding:
    file = settings.DATA_FOLDER / "secret"
    if len(settings.SECRET_KEY) < 32 or len(set(settings.SECRET_KEY)) < 8:
        advice = "Set HUMANNESS_SECRET_KEY to the output of: openssl rand -hex 32"
        return Finding("failure", "The secret is short enough to guess.", advice)
    if variable("SECRET_KEY"):
        return Finding("ok", "It comes from HUMANNESS_SECRET_KEY.")
    if file.stat().st_mode & 0o077:
        return Finding("warning", "Other users may read the secret.", f"Run: chmod 600 {file}")
    return Finding("ok", f"It is kept in {file}.")


def url() -> Finding:
    if not settings.SITE_URL:
        return Finding("ok", "HUMANNESS_URL is not set, so the site is for this machine only.")
    parts = urlsplit(settings.SITE_URL)
    if parts.scheme == "https" or parts.hostname in _LOOPBACK:
        return Finding("ok", f"Visitors use {settings.SITE_URL}.")
    return Finding(
        "warning",
        f"{settings.SITE_URL} has no TLS, so passwords and cookies travel in the open.",
        "Put a proxy with HTTPS in front, and set HUMANNESS_URL to its address.",
    )


def mail() -> Finding:
    """It goes as far as naming the sender, and sends nothing."""
    if not settings.SENDS_MAIL:
        return Finding("ok", "HUMANNESS_MAIL_URL is not set, so passwords are reset without mail.")
    host, sender = settings.EMAIL_HOST, parseaddr(settings.DEFAULT_FROM_EMAIL)[1]
    with Backend() as backend:
        assert backend.connection
        backend.connection.ehlo_or_helo_if_needed()
        code, words = backend.connection.mail(sender)
        if code != 250:
            raise OSError(f"{host} refuses mail from {sender}: {code} {words.decode(errors='replace')}")
        is_encrypted = isinstance(backend.connection.sock, ssl.SSLSocket)
    if is_encrypted or host in _LOOPBACK:
        return Finding("ok", f"{host} takes mail from {sender}, {'over' if is_encrypted else 'without'} TLS.")
    return Finding(
        "warning",
        f"{host} offers no TLS, so sign-in links travel in the open.",
        "Turn STARTTLS on at that server, or name another in HUMANNESS_MAIL_URL.",
    )


def _chores_are_done() -> bool:
    """Every worker deletes expired rate limits about once a second, so one of those serves as a ping."""
    ping = Attempt.objects.filter(pk=Attempt.objects.create(key=new_code(), expires_at=timezone.now()).pk)
    deadline = time.monotonic() + WATCH_SECONDS
    while time.monotonic() < deadline and ping.exists():
        time.sleep(0.2)
    return not ping.delete()[0]


def _idle_queues() -> tuple[dict[str, int], bool]:
    """The queues in which jobs have waited long and none runs, with their lengths, and whether any job runs."""
    now, piles, busy = timezone.now(), work.piles(), set()
    for rows in work.jobs():
        busy |= set(rows.filter(state=Job.State.RUNNING, due__gt=now).values_list("queue", flat=True))
    waiting = {queue: piles[queue, Job.State.QUEUED] for queue in Job.Queue.values if queue not in busy}
    idle = {queue: pile.count for queue, pile in waiting.items() if now - (pile.oldest or now) > LONG_WAIT}
    return idle, bool(busy)


def jobs() -> Finding:
    if schema.known() != schema.applied():
        return Finding("skipped", "The database's migrations are not this release's.")
    before, was_busy = _idle_queues()
    is_alive = _chores_are_done()
    if before:
        time.sleep(1)  # the look may have fallen between two jobs
    after, is_busy = _idle_queues()
    if idle := [queue for queue, count in after.items() if count >= before.get(queue, count + 1)]:
        return Finding(
            "warning" if was_busy or is_busy else "failure",
            f"Jobs wait, and none is running, in: {', '.join(f'{queue} ({after[queue]:,})' for queue in idle)}.",
            f"Start a worker for them, with the site's own settings: humanness worker --queues {','.join(idle)}",
        )
    if not (is_alive or is_busy):
        return Finding(
            "warning",
            f"No worker showed a sign of life in {WATCH_SECONDS:g} s.",
            "Start humanness serve, or humanness worker. Without one there are no new clips or standings.",
        )
    return Finding("ok", "A worker is running, and no queue is stuck.")


def sandbox() -> Finding:
    if fault := why_unavailable():
        advice = "Only uploaded bots need it. Run their worker where docs/bot-authors/sandbox.md says that it works."
        return Finding("warning", f"This machine cannot run uploaded bots: {fault}.", advice)
    return Finding("ok", "It held against the test bot.")


def engine() -> Finding:
    if lack := missing(get_game("duel-v1")):
        return Finding("warning", lack, "Only the duel needs it. See docs/operators/requirements.md.")
    replay = rendering.play(rendering.MatchSpec("duel-v1", (CONTROL, CONTROL), seed=1, seconds=1))
    return Finding("ok", f"{replay.engine} played a match.")


def games() -> Finding:
    if schema.known() != schema.applied():
        return Finding("skipped", "The database's migrations are not this release's.")
    faults = {}
    for row in (rows := list(AddedGame.objects.order_by("id"))):
        try:
            with tempfile.TemporaryDirectory(prefix="humanness-") as folder:
                fetch(row, Path(folder))
            try_out(row.id)
        except (MatchFailed, SetupError) as error:
            faults[row.id] = " ".join(str(error).split())
    if faults:
        is_needed = any(study.protocol.game in faults for study in Study.objects.filter(closed_at=None))
        return Finding(
            "failure" if is_needed else "warning",
            " ".join(f"{game} cannot be played here: {cause}" for game, cause in faults.items()),
            "Every worker and web machine needs a game's interpreter and packages. See docs/researchers/own-game.md.",
        )
    played = ", ".join(row.id for row in rows)
    return Finding("ok", f"Each added game played a match: {played}." if rows else "No game has been added.")


def udp() -> Finding:
    # In a process of its own, since there is no way back out of a namespace.
    script = "from humanness.process.isolation import isolate; print(isolate())"
    done = subprocess.run([sys.executable, "-I", "-c", script], capture_output=True, text=True, timeout=60)
    if done.stdout.strip() == "True":
        return Finding("ok", "Matches run in a network of their own.")
    return Finding(
        "warning",
        "The shooter's engine listens for UDP on every address of this machine.",
        "Block incoming UDP to ports 32768 to 60999 from all but loopback. In a container, publish no UDP port.",
    )


def encoder() -> Finding:
    import av  # here, so that a broken install is a finding

    from renderer.video.encode import write_mp4

    with tempfile.TemporaryDirectory(prefix="humanness-") as folder:
        write_mp4(path := Path(folder, "test.mp4"), [np.full((96, 64), 128, np.uint8)] * 5, (64, 64), 5)
        with av.open(str(path)) as video:
            if (count := sum(1 for _ in video.decode(video=0))) != 5:
                raise OSError(f"five frames came back as {count}")
    return Finding("ok", "H.264 was encoded and read back.")
