"""`game add`, and what becomes of a game folder on a site. These run a real, if small, environment."""

import json
import shutil

import pytest
from django.core.files.storage import default_storage

from benchmarks.harness.site import Site
from clips import tasks
from clips.models import Job
from humanness.arena.hosted.folder import read_folder
from humanness.facade.games import find_facts
from humanness.process.supervisor import Child
from humanness.scoring.errors import InputError
from humanness_site.upkeep import checks
from studies import games
from studies.models import AddedGame
from tests import making
from tests.studies import folders


@pytest.fixture
def add(db, settings, tmp_path, monkeypatch):
    settings.DATA_FOLDER = tmp_path

    def adding(path):
        monkeypatch.setattr("humanness.arena.games._registered", {})
        folder = read_folder(path)
        is_new = games.add(folder, find_facts(folder))
        monkeypatch.setattr("humanness.arena.games._registered", {})  # as in any other process
        return is_new

    return adding


def test_a_game_outlives_its_folder_and_its_site(site, tmp_path):
    folder = folders.written(tmp_path / "dot")
    assert "Added dot-v1" in site.run("game", "add", folder).stdout
    shutil.rmtree(folder)
    site.run("backup", backup := tmp_path / "backup.zip")
    other = Site(tmp_path / "other")
    other.run("restore", backup)
    (file := tmp_path / "study.toml").write_text(making.study_text('bots = ["dot:Leftwards"]', game="dot-v1"))
    other.run("study", "create", file)  # which plays a second with the agent
    assert json.loads(other.rows("SELECT settings FROM studies_study")[0][0])["bots"] == ["dot:Leftwards"]


def test_a_lost_copy_is_noticed_and_mended(add, tmp_path):
    assert add(folder := folders.written(tmp_path / "dot"))
    making.study('bots = ["control"]', game="dot-v1")
    default_storage.delete(AddedGame.objects.get().file.name)
    found = checks.games()
    assert (found.status, "has lost the folder of dot-v1" in found.detail) == ("failure", True)
    assert not add(folder)
    games.fetch(AddedGame.objects.get(), copy := tmp_path / "copy")
    assert (copy / "dot.py").read_text() == folders.CODE


def test_a_changed_folder_needs_a_new_version(db, tmp_path):
    folders.made_up(), folders.made_up(version=2)
    with pytest.raises(InputError, match="set version = 3"):
        games.refuse_changed(read_folder(folders.written(tmp_path / "dot")))


def test_a_folder_that_needs_a_hidden_file_is_refused(add, tmp_path):
    folder = folders.written(tmp_path / "dot")
    (folder / ".level").touch()
    (folder / "dot.py").write_text(f"open('.level')\n{folders.CODE}")
    with pytest.raises(InputError, match=r"(?s)its copy does not.*\.level.*Hidden files"):
        add(folder)
    assert not AddedGame.objects.exists()


def test_a_crash_or_a_hang_ends_one_match(add, tmp_path, monkeypatch):
    add(folders.written(tmp_path / "dot", f"[options]\nswitch = '{tmp_path}/switch'"))
    settings = 'bots = ["control"]\nmatches.seconds = 3\nmatches.per_pair = 3\nclips.seconds = 1'
    crashed, hung, sound = making.study(settings, game="dot-v1").matches.all()
    (tmp_path / "switch").write_text("crash")
    tasks.play_match(crashed.pk)
    (tmp_path / "switch").write_text("hang")
    with monkeypatch.context() as patch:
        messages = Child.messages
        patch.setattr(Child, "messages", lambda child: messages(child, patience=2))
        tasks.play_match(hung.pk)
    (tmp_path / "switch").unlink()
    tasks.play_match(sound.pk)
    for match in (crashed, hung, sound):
        match.refresh_from_db()
    assert ("crashed" in crashed.error, "hung" in hung.error, sound.state) == (True, True, Job.State.DONE)
    assert (sound.seats.get().score, checks.games().status) == (7.5, "ok")
