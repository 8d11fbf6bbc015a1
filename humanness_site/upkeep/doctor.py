"""Runs the checks side by side, so that one which hangs holds up no other."""

import threading
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from django.db import connection

from humanness_site.upkeep import checks
from humanness_site.upkeep.checks import Finding
from humanness_site.upkeep.logs import without_secrets

PATIENCE = 20.0  # seconds, for a service
_REINSTALL = "Install Humanness again, with its pinned requirements."


class Check(NamedTuple):
    look: Callable[[], Finding]
    advice: str  # if it raises, or does not end
    patience: float = 1  # times PATIENCE
    needs_database: bool = False


CHECKS = (
    Check(
        checks.database,
        "Start the server that HUMANNESS_DATABASE_URL names, and check the URL. If SQLite's file is damaged, "
        "move it away and restore a backup.",
    ),
    Check(checks.migrations, "Check that the database is this site's, and is not locked.", 2, True),
    Check(checks.broker, "Start the server that HUMANNESS_BROKER_URL names, and check the URL."),
    Check(
        checks.storage,
        "Check HUMANNESS_STORAGE_URL, and that its key may put, get, list and delete. Without it, check the "
        "rights and the room of the data folder.",
    ),
    Check(checks.disk, "Check that the data folder and TMPDIR exist."),
    Check(checks.secret, "Check the file named secret in the data folder."),
    Check(checks.url, "Check HUMANNESS_URL."),
    Check(
        checks.mail,
        "Check HUMANNESS_MAIL_URL. Port 465 needs smtps://. A password is sent only over TLS, to a server whose "
        "certificate this machine trusts.",
        2,
    ),
    Check(checks.jobs, "Check that the database takes writes, and is not locked.", 2, True),
    Check(checks.sandbox, "See docs/bot-authors/sandbox.md.", 6),
    Check(checks.engine, f"Check that /dev/shm and TMPDIR can be written to. {_REINSTALL}", 9),
    Check(checks.games, "See docs/researchers/own-game.md.", 15, True),
    Check(checks.udp, "See docs/bot-authors/recording.md.", 6),
    Check(checks.encoder, _REINSTALL, 6),
)


class _Running(threading.Thread):
    def __init__(self, check: Check, database: "_Running | None") -> None:
        super().__init__(daemon=True)
        self.check, self._database = check, database
        self._deadline = time.monotonic() + check.patience * PATIENCE
        self._found = Finding("failure", f"No answer in {check.patience * PATIENCE:g} s.", check.advice)
        self.start()

    def run(self) -> None:
        try:
            if self.check.needs_database and self._database and self._database.finding().status != "ok":
                self._found = Finding("skipped", "It needs the database.")
            else:
                self._found = self.check.look()
        except Exception as error:
            cause = " ".join(str(error).split()) or type(error).__name__
            self._found = Finding("failure", without_secrets(cause), self.check.advice)
        finally:
            connection.close()

    def finding(self) -> Finding:
        self.join(max(0, self._deadline - time.monotonic()))
        return self._found


def examine() -> Iterator[tuple[str, Finding]]:
    database = _Running(CHECKS[0], None)
    for each in [database, *(_Running(check, database) for check in CHECKS[1:])]:
        yield each.check.look.__name__, each.finding()
