"""The game folders that the operator has added to the site.

A row says all that a page needs. The folder itself is a zip in the storage, which each machine unpacks when it
first runs the game.
"""

import json
import tempfile
import zipfile
from functools import partial
from pathlib import Path
from typing import IO

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction

from bots.builtin import CONTROL
from bots.hosted.agent import Agent
from humanness.arena.contract import Game
from humanness.arena.errors import SetupError
from humanness.arena.games import GAMES, get_game, register
from humanness.arena.hosted.adapter import HostedGame
from humanness.arena.hosted.facts import Facts
from humanness.arena.hosted.folder import Folder, read_folder
from humanness.arena.hosted.spec import Spec
from humanness.process.supervisor import MatchFailed
from humanness.scoring.errors import InputError
from renderer import jobs
from studies.models import AddedGame
from studies.protocol import Protocol

_known: dict[str, HostedGame] = {}  # so that a page asks the database once, and a socket's event loop never


def _game(row: AddedGame) -> HostedGame:
    spec, facts = Spec(**json.loads(row.spec)), Facts(**json.loads(row.facts))
    return HostedGame(spec, facts, row.hash, partial(_unpacked, row))


def find(game_id: str) -> Game | None:
    """What `get_game` falls back on."""
    if game_id not in _known and game_id.isprintable():
        refresh(game_id)
    return _known.get(game_id)


def refresh(game_id: str) -> None:
    """Before a game is run, since a restore may have put another in its place while this process lived."""
    if game_id not in GAMES and (row := AddedGame.objects.filter(id=game_id).first()):
        _known[game_id] = _game(row)
    else:
        _known.pop(game_id, None)


def available() -> dict[str, Game]:
    """Those that a study may name: the built-in games, and then the added ones."""
    added = {row.id: _game(row) for row in AddedGame.objects.order_by("id")}
    _known.update(added)
    return {**GAMES, **added}


def _unpack(file: IO[bytes], row: AddedGame, target: Path) -> bool:
    """Whether it is the folder that the row names."""
    try:
        with zipfile.ZipFile(file) as archive:
            for entry in archive.infolist():
                Path(archive.extract(entry, target)).chmod(0o644 | (entry.external_attr >> 16) & 0o111)
        return read_folder(target).hash == row.hash
    except (zipfile.BadZipFile, SetupError):
        return False


def fetch(row: AddedGame, target: Path) -> None:
    mend = "Add the same folder again with `humanness game add`, or restore a backup."
    try:
        file = default_storage.open(row.file.name, "rb")
    except FileNotFoundError:
        raise MatchFailed(f"the site's storage has lost the folder of {row.id}. {mend}") from None
    with file:
        if not _unpack(file, row, target):
            raise MatchFailed(f"the site's copy of {row.id} is damaged. {mend}")


def _unpacked(row: AddedGame) -> Path:
    """It gets its name only once it is whole, so any number of processes may do this at once."""
    if not (path := Path(settings.DATA_FOLDER, "games", row.hash)).is_dir():
        path.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".", dir=path.parent) as scratch:
            fetch(row, draft := Path(scratch, "game"))
            try:
                draft.rename(path)
            except OSError:
                if not path.is_dir():
                    raise
    return path


def try_out(game_id: str, bot: str | Agent = CONTROL) -> None:
    """Plays a second of it. Raises MatchFailed."""
    seats = (bot, *[CONTROL] * (get_game(game_id).seats[0] - 1))
    jobs.play(jobs.MatchSpec(game_id, seats, seed=1, seconds=1))


def try_agents(protocol: Protocol) -> None:
    """So that a slip in a name shows now, and not as failed matches once the study is locked."""
    for name in protocol.agents:
        try:
            try_out(protocol.game, Agent(name))
        except MatchFailed as error:
            raise InputError(
                f"{name} cannot play {protocol.game}: {error}\nThe site has the game's folder as it was when it "
                "was added. To add or change an agent there, raise version in game.toml, run `humanness game add` "
                "again, and name the new version in the study file."
            ) from error


def refuse_changed(folder: Folder) -> None:
    if AddedGame.objects.filter(id=folder.id).exclude(hash=folder.hash).exists():
        taken = AddedGame.objects.filter(id__startswith=f"{folder.spec.name}-v").values_list(
            "spec", flat=True
        )
        specs = [spec for spec in map(json.loads, taken) if spec["name"] == folder.spec.name]
        raise InputError(
            f"{folder.id} has been added already, and this folder differs from it. Matches that were recorded "
            f"must keep playing back, so set version = {max(spec['version'] for spec in specs) + 1} in game.toml."
        )


def _pack(folder: Folder, file: IO[bytes]) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name in folder.files:
            try:
                archive.write(folder.path / name, name)
            except UnicodeEncodeError:
                raise InputError(f"the file name {name!r} is not UTF-8. Rename it.") from None


def _try_copy(file: IO[bytes], row: AddedGame, folder: Folder, facts: Facts) -> None:
    """Workers get the copy, which lacks hidden files and all that lies beside the folder."""
    with tempfile.TemporaryDirectory(prefix="humanness-") as scratch:
        if not _unpack(file, row, copy := Path(scratch, "game")):
            raise InputError(
                f"{folder.path} changed while it was checked. An environment must not write into its own folder."
            )
        register(HostedGame(folder.spec, facts, folder.hash, lambda: copy))
        try:
            try_out(folder.id)
        except MatchFailed as error:
            raise InputError(
                f"{folder.id} runs where it is, but its copy does not: {error}\n"
                "Hidden files, and those outside the folder, are not copied. Move what it needs into the folder."
            ) from error
        finally:
            register(HostedGame(folder.spec, facts, folder.hash, lambda: folder.path))


def add(folder: Folder, facts: Facts) -> bool:
    """Whether it is new. The same folder again mends the stored copy, and notes where its interpreter is now."""
    refuse_changed(folder)
    spec = json.dumps(folder.spec.model_dump(mode="json"))
    row = AddedGame(folder.id, folder.hash, spec, facts.model_dump_json(), f"games/{folder.hash}.zip")
    with tempfile.TemporaryFile() as file:
        _pack(folder, file)
        _try_copy(file, row, folder, facts)
        if not _is_stored(row):
            default_storage.delete(row.file.name)
            row.file = default_storage.save(row.file.name, File(file))
    with transaction.atomic():
        fields = {name: getattr(row, name) for name in ("hash", "spec", "facts", "file")}
        stored, is_new = AddedGame.objects.select_for_update().get_or_create(id=row.id, defaults=fields)
        refuse_changed(folder)  # by someone who was quicker
        stored.facts = json.dumps(json.loads(stored.facts) | {"python": facts.python})
        stored.file = row.file.name
        stored.save()
    return is_new


def _is_stored(row: AddedGame) -> bool:
    with tempfile.TemporaryDirectory(prefix="humanness-") as scratch:
        try:
            fetch(row, Path(scratch))
        except MatchFailed:
            return False
    return True
