"""`humanness recordings`. The archive is made up here, except in the tests that are marked `recordings`."""

import csv
import hashlib
import io
import json
import os
import pickle
import tarfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from humanness.arena.kitchen import recordings
from humanness_site.cli.main import app

TICKS = {  # out of order, as nothing promises that they are not
    "workerid_num": [7, 7, 7, 3],
    "layout_name": ["random0", "random0", "random0", "cramped_room"],
    "cur_gameloop": [2.0, 0.0, 1.0, 0.0],
    "joint_action": ["[[0, 0], 'INTERACT']", "[[0, -1], [1, 0]]", "[[-1, 0], [0, 1]]", "[[0, 0], [0, 0]]"],
}


def invoke(*words):
    return CliRunner().invoke(app, [str(word) for word in words])


def old_frame(columns):
    """Pickled as pandas 1 and NumPy 1 did it."""

    def pandas(name, state=None, *arguments):
        called = b"cpandas.core\n" + name + b"\n" + raw(arguments) + b"R"
        return called + (state + b"b" if state else b"")

    def raw(value):
        return pickle.dumps(value, 3)[2:-1].replace(b"numpy._core", b"numpy.core")

    def keyed(**parts):
        return b"(" + b"".join(raw(key.replace("v0", "0.14.1")) + part for key, part in parts.items()) + b"d"

    names = pandas(b"_new_Index", None, None, {"data": np.array(list(columns), object)})
    blocks = [{"values": np.array(list(columns.values()), object), "mgr_locs": np.arange(len(columns))}]
    manager = b"(NNN" + keyed(v0=keyed(axes=b"(" + names + b"l", blocks=raw(blocks))) + b"t"
    return pandas(b"DataFrame", keyed(_data=pandas(b"BlockManager", manager))) + b"."


@pytest.fixture
def archive(tmp_path, monkeypatch):
    """Writes one whose hash is taken for the authors'. pip is set to look nowhere."""
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("HUMANNESS_DATA", str(tmp_path / "data"))  # where a copy of what is fetched is kept
    monkeypatch.chdir(tmp_path)

    def write(table=None):
        (path := tmp_path / "index/overcooked-ai" / recordings.FILE).parent.mkdir(parents=True)
        files = {
            "setup.py": b"open('ran', 'w')",
            "x/human_data/clean_test_trials.pickle": table or old_frame(TICKS),
        }
        with tarfile.open(path, "w:gz") as tar:
            for name, content in files.items():
                (member := tarfile.TarInfo(name)).size = len(content)
                tar.addfile(member, io.BytesIO(content))
        monkeypatch.setattr(recordings, "SHA256", hashlib.sha256(path.read_bytes()).hexdigest())
        return path

    return write


@pytest.fixture
def index(archive, tmp_path, monkeypatch):
    """A package index on loopback, which the user's pip.conf names."""
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/index"
        settings = f"[install]\nindex-url = {address}\nextra-index-url = {address}/nothing\n"
        (tmp_path / "pip.conf").write_text(settings)
        monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
        monkeypatch.delenv("PIP_NO_INDEX")
        yield server
        server.shutdown()


def get(*words):
    return invoke("recordings", "kitchen-v1", "--out", "people.jsonl", *words)


def test_the_archive_comes_from_pips_index_and_none_of_it_runs(archive, index):
    archive()
    assert get().exit_code == 0
    first, second = map(json.loads, Path("people.jsonl").read_text().splitlines())
    assert (first["map"], first["actions"]) == ("cramped-room", [[{}, {}]])
    assert second["players"] == [{"name": "pair-7-a", "kind": "human"}, {"name": "pair-7-b", "kind": "human"}]
    deeds = [[action.get("do") for action in tick] for tick in second["actions"]]
    assert (second["map"], deeds) == (
        "forced-coordination",
        [["north", "east"], ["west", "south"], [None, "use"]],
    )
    assert "Carroll" in second["credit"]
    assert not Path("ran").exists()


def test_pips_folder_of_files_is_looked_in_too(archive, monkeypatch):
    monkeypatch.setenv("PIP_FIND_LINKS", f"/no/such/folder {archive().parent}")
    assert get().exit_code == 0


def test_without_an_index_it_says_what_to_fetch_and_takes_that(archive, index):
    path = archive()
    index.shutdown()
    index.server_close()
    result = get()
    assert (result.exit_code, Path("people.jsonl").exists()) == (1, False)
    assert "cannot be reached" in result.stderr
    assert f"--out people.jsonl --from {recordings.FILE}" in result.stderr
    assert get("--from", path).exit_code == 0


def test_a_changed_archive_is_refused(archive, index):
    with (path := archive()).open("ab") as file:
        file.write(b"\0")
    for words, status in (((), 1), (("--from", path), 2)):
        result = get(*words)
        assert (result.exit_code, "its SHA-256 is" in result.stderr) == (status, True)
    assert not Path("people.jsonl").exists()


def test_a_table_may_call_nothing_but_numpys_arrays(archive):
    result = get("--from", archive(b"cos\nmkdir\n(Vran\ntR."))
    assert (result.exit_code, Path("ran").exists()) == (2, False)
    assert "os.mkdir, which is not allowed" in result.stderr


def test_other_games_have_none(archive):
    result = invoke("recordings", "duel-v1", "--out", "people.jsonl")
    assert (result.exit_code, "kitchen-v1 has them" in result.stderr) == (2, True)


@pytest.mark.recordings
def test_every_recorded_game_replays_to_its_soups(tmp_path, monkeypatch):
    monkeypatch.setenv("HUMANNESS_DATA", str(tmp_path))
    result = invoke("recordings", "kitchen-v1", "--out", path := tmp_path / "people.jsonl")
    assert result.exit_code == 0, result.stderr
    replayed = json.loads(invoke("replay", path, "--json").stdout)
    found = [
        (play["players"][0]["name"], play["map"], len(play["actions"]), end["scores"])
        for play, end in zip(map(json.loads, path.read_text().splitlines()), replayed, strict=True)
    ]
    with (Path(__file__).parent / "data/kitchen-soups.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 76
    assert found == [
        (f"pair-{row['pair']}-a", row["map"], int(row["ticks"]), [int(row["soups"])] * 2) for row in rows
    ]
