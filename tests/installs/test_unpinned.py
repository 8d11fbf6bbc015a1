"""The wheel as pip installs it today, with the newest dependencies, on the newest Pythons.

3.14 is the last for which ViZDoom has a wheel, and 3.15 the last for which all the rest have.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import av
import pytest

from benchmarks.harness.site import Site, Visitor, wait_for
from tests.conftest import need
from tests.renderer.footage.filming import film

ROOT = Path(__file__).parents[2]
STUDY = 'game = "external"\n[clips]\nplayers = 1\nseconds = 2'


def install(python, folder):
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", folder, ROOT], check=True
    )
    subprocess.run([python, "-m", "venv", folder / "venv"], check=True)
    pip = [folder / "venv/bin/pip", "install", "--quiet", "--no-compile", "--only-binary", ":all:"]
    subprocess.run([*pip, next(folder.glob("*.whl"))], check=True)
    return str(folder / "venv/bin/humanness")


def frames_of(path):
    with av.open(path) as clip:
        return sum(1 for _ in clip.decode(video=0))


@pytest.mark.unpinned
@pytest.mark.parametrize(("version", "game"), [("3.14", "duel-v1"), ("3.15", "planets-v1")])
def test_a_match_is_recorded_and_a_video_is_imported_and_judged(tmp_path, version, game):
    python = need(shutil.which(f"python{version}"), f"python{version} is not on PATH. conda-forge has it.")
    site = Site(
        tmp_path, (install(python, tmp_path),), {"PYTHONDONTWRITEBYTECODE": ""}
    )  # compiled on first use

    site.run("bot", "new", "mine", "--game", game)
    site.run("match", game, "./mine", "control", "--seconds", 2, "--out", "match.mp4")
    assert frames_of(tmp_path / "match.mp4") > 10

    source = film(tmp_path / "source.mp4", range(0, 3000, 100))
    source.write_bytes(source.read_bytes().replace(b"secret-bot", "déjà-joué!".encode("latin-1")))
    (tmp_path / "videos.csv").write_text("file,player,kind\nsource.mp4,rails,bot\n")
    site.open_study("films", STUDY)
    assert "Imported 1 new" in site.run("study", "import-videos", "films", "videos.csv").stdout
    try:
        site.start()
        judge = Visitor(site, "films")
        code = (ballot := json.loads(judge.post("judge/deal"))["ballots"][0])["code"]
        wait_for(lambda: json.loads(judge.post(f"judge/{code}/start"))["wait"] == 0, "the clip's end")
        judge.post(f"judge/{code}/vote", verdict="human", proof=judge.proof(ballot))
    finally:
        site.stop()
    assert "Traceback" not in site.log

    site.run("study", "export", "films", "export", "--videos")
    assert frames_of(next(tmp_path.glob("export/videos/*.mp4"))) > 10
    site.run("score", "export/votes.csv", "--report", "report.html")
    assert "1 vote from 1 judge" in (tmp_path / "report.html").read_text()
