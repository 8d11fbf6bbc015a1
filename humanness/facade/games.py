"""Opens a game folder: tries its environment in a supervised child, and lets `get_game` find it."""

import hashlib
import os
import sys
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from humanness.arena.games import register
from humanness.arena.hosted.adapter import HostedGame
from humanness.arena.hosted.facts import Facts
from humanness.arena.hosted.folder import Folder, read_folder
from humanness.arena.hosted.link import GuestFault
from humanness.arena.hosted.spec import Spec
from humanness.process import wire
from humanness.process.supervisor import Child, MatchFailed

if TYPE_CHECKING:
    from humanness.process.child import Link

PROBE = 1  # raise it when facts that were found earlier would no longer do


def open_game(path: str | os.PathLike[str]) -> HostedGame:
    """Raises SetupError for a bad folder, and MatchFailed for an environment that does not run."""
    folder = read_folder(path)
    return host(folder, _remembered(folder) or probe(folder))


def host(folder: Folder, facts: Facts) -> HostedGame:
    register(game := HostedGame(folder.spec, facts, folder.hash, lambda: folder.path))
    return game


def find_facts(folder: Folder) -> Facts:
    job = {
        "spec": folder.spec.model_dump(mode="json"),
        "python": folder.interpreter(),
        "path": str(folder.path),
    }
    with closing(Child(__name__, job)) as child:
        *_, (found, _) = child.messages()
    if found["type"] == "fault":
        raise MatchFailed(found["cause"])
    return Facts(**found["facts"])


def probe(folder: Folder) -> Facts:
    """Tries it afresh, and remembers what was found."""
    facts = find_facts(folder)
    with suppress(OSError):
        (note := _note(folder)).parent.mkdir(parents=True, exist_ok=True)
        note.write_text(facts.model_dump_json(), "utf-8")
    return facts


def _note(folder: Folder) -> Path:
    from platformdirs import user_cache_path

    key = f"{PROBE} {folder.hash} {folder.interpreter() or sys.executable}"
    return user_cache_path("humanness") / "probes" / f"{hashlib.sha256(os.fsencode(key)).hexdigest()}.json"


def _remembered(folder: Folder) -> Facts | None:
    """Trying takes a second or more. Its result holds until the folder or the interpreter's packages change."""
    note = _note(folder)
    with suppress(OSError, ValueError):
        facts = Facts.model_validate_json(note.read_bytes())
        if all(Path(place).stat().st_mtime <= note.stat().st_mtime for place in facts.imports):
            return facts
    return None


def run(link: "Link", job: wire.Header, body: bytes) -> None:
    """The child's side of `find_facts`."""
    from humanness.arena.hosted import probing

    try:
        facts = probing.probe(Spec(**job["spec"]), job["python"], Path(job["path"]), link.pulse)
        link.send({"type": "facts", "facts": facts.model_dump(mode="json")})
    except GuestFault as fault:
        link.send({"type": "fault", "cause": str(fault)})
