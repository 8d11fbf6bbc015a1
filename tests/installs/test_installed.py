"""The wheel, installed outside the checkout, as a user starts it."""

import json
import signal
import site as python_site
import socket
import subprocess
import sys
import urllib.request
import venv
from pathlib import Path

import av
import psutil
import pytest

from benchmarks.harness.site import COMMAND, Site, Visitor, wait_for

ROOT = Path(__file__).parents[2]


def install_wheel(folder):
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", folder, ROOT], check=True
    )
    venv.create(folder / "venv")
    python = folder / "venv/bin/python"
    wheel = next(folder.glob("*.whl"))
    subprocess.run(
        [sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", wheel], check=True
    )
    # The dependencies are borrowed. A plain path does not bring the checkout, which hangs on a .pth file there.
    packages = next(folder.glob("venv/lib/*/site-packages"))
    (packages / "dependencies.pth").write_text("\n".join(python_site.getsitepackages()))
    where = subprocess.check_output(
        [python, "-I", "-c", "import humanness; print(humanness.__file__)"], text=True
    )
    assert where.startswith(str(packages))
    return str(folder / "venv/bin/humanness")


def test_the_demo_records_stops_cleanly_and_keeps_everything(tmp_path):
    site = Site(tmp_path, (install_wheel(tmp_path),))
    site.run("match", "kitchen-v1", "clone", "mimic", "--seconds", 1)  # whose weights must be in the wheel
    try:
        site.start("demo")
        wait_for(lambda: f"{site.url}/s/demo/" in site.log, "the duel's address")
        assert f"Humanness is at {site.url}/s/kitchen/" in site.log
        assert "has no people, only bots, because" in site.log and "--from overcooked_ai" in site.log
        assert site.rows("SELECT 1 FROM studies_entrant WHERE builtin = 'mimic'")
        assert "practice study" in Visitor(site, "demo").get("")
        judge = Visitor(site, "kitchen")
        assert "humanness study import-plays kitchen people.jsonl" in judge.get("")
        assert urllib.request.urlopen(f"{site.url}/static/examples/kitchen-v1.mp4").status == 200
        assert "import" in urllib.request.urlopen(f"{site.url}/static/judge.js").read().decode()
        wait_for(lambda: "A ballot is ready" in site.log, "the first clip")
        ballot = json.loads(judge.post("judge/deal"))["ballots"][0]
        urllib.request.urlretrieve(site.url + ballot["video"], tmp_path / "clip.mp4")
        with av.open(tmp_path / "clip.mp4") as clip:
            assert (clip.duration, clip.streams.video[0].codec.name) == (19_950_000, "h264")

        def family():
            found = psutil.Process(site.process.pid).children(recursive=True)
            return found if len(found) > 3 else None

        processes = wait_for(family, "engines to be running")
        assert site.stop() == 0
        assert psutil.wait_procs(processes, timeout=10)[1] == []
        assert "Traceback" not in site.log
        assert site.rows("SELECT 1 FROM clips_match WHERE state IN ('running', 'failed')") == []

        matches = site.rows("SELECT code FROM clips_match")
        site.start("demo", int(site.url.rpartition(":")[2]))
        assert json.loads(judge.post("judge/deal"))["ballots"][0]["code"] == ballot["code"]
        assert site.rows("SELECT code FROM clips_match") == matches
        assert site.rows("SELECT 1 FROM judging_ballot WHERE verdict != ''") == []
        assert site.rows("SELECT 1 FROM studies_entrant WHERE kind = 'human'") == []

        processes = wait_for(family, "recording to go on")
        site.process.kill()
        assert psutil.wait_procs(processes, timeout=30)[1] == []
    finally:
        site.stop()


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_under_nohup_the_site_outlives_its_terminal(tmp_path):
    site = Site(tmp_path, ("nohup", *COMMAND))
    try:
        site.start()
        ignored = Path(f"/proc/{site.process.pid}/status").read_text().partition("SigIgn:")[2].split()[0]
        assert int(ignored, 16) >> (signal.SIGHUP - 1) & 1
    finally:
        site.stop()


def refusal(site, *arguments):
    done = site.run(*arguments, check=False)
    assert done.returncode == 2
    assert "Traceback" not in done.stderr
    return done.stderr


def test_a_busy_port_is_named(site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} is in use" in refusal(site, "demo", "--port", port)


def test_a_host_that_could_answer_nobody_is_named(site):
    assert "set HUMANNESS_URL" in refusal(site, "serve", "--host", "127.0.0.2", "--port", 0)


def test_an_unwritable_folder_is_named(site):
    site.data.write_text("a file is in the way")
    assert f"cannot write to the data folder {site.data}" in refusal(site, "serve")


def test_an_unknown_study_is_named(site):
    assert "there is no study 'nope'" in refusal(site, "study", "open", "nope")


def test_the_offline_verbs_start_no_server():
    script = "import sys, humanness_site.cli.main; print({'django', 'celery', 'vizdoom', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
