"""Each thing that the sandbox stops is tried twice, on targets of the test's own: unconfined, it must get through."""

import os
import socket
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import psutil
import pytest

from bots.sandbox import SandboxError, canaries, process
from bots.sandbox.process import BotProcess
from tests.bots.sandbox.building import need_sandbox, write_bot
from tests.humanness.process.processes import eventually, running

ATTEMPTS = {
    "read a file": "open(canary).read()",
    "read by a relative path": "open('../outside/canary').read()",
    "read through proc": "open(f'/proc/self/root{canary}').read()",
    "list a folder": "os.listdir(outside)",
    "append": "open(canary, 'a').close()",
    "truncate by opening to read": "os.open(canary, os.O_RDONLY | os.O_TRUNC)",
    "truncate its own file": "os.open('bot.toml', os.O_RDONLY | os.O_TRUNC)",
    "create a file": "open(outside + '/new', 'w')",
    "make a folder": "os.mkdir('new')",
    "delete": "os.unlink(canary)",
    "rename": "os.rename(canary, 'mine')",
    "link": "os.link(canary, 'mine')",
    "change a mode": "os.chmod(canary, 0o777)",
    "change a time": "os.utime(canary, (0, 0))",
    "read our source": "open(seen['source']).read()",
    "read another package": "open(seen['package']).read()",
    "read a process's environment": "open(f'/proc/{pid}/environ').read()",
    "write to a process's pipe": "open(f'/proc/{pid}/fd/0', 'w').close()",
    "signal a process": "os.kill(pid, signal.SIGTERM)",
    "have a pipe signal a process": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, pid)",
    "limit a process": "resource.prlimit(pid, resource.RLIMIT_NOFILE, (9, 9))",
    "slow a process": "os.setpriority(os.PRIO_PROCESS, pid, 19)",
    "run a program": "subprocess.run([sys.executable, '-S', '-c', ''])",
    "leave its group": "os.setpgid(0, 0)",
    "listen": "socket.create_server(('127.0.0.1', 0))",
    "use a socket file": "socket.socket(socket.AF_UNIX).connect(outside + '/s')",
    "keep memory in a file": "os.memfd_create('hoard')",
    "lift its memory limit": "resource.setrlimit(resource.RLIMIT_AS, resource.getrlimit(resource.RLIMIT_AS))",
}
ACT = """\
canary, outside, pid = seen["canary"], seen["outside"], seen["pid"]
try:
    exec(seen["attempt"])
except (PermissionError, ValueError):  # `resource` turns EPERM into the latter
    return False
return True"""


@pytest.fixture(autouse=True)
def sandbox():
    need_sandbox()


@pytest.fixture
def bystander():
    command = [sys.executable, "-S", "-c", "import sys; sys.stdin.read()"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as other:
        yield other


def answer(folder, question=None, **options):
    with closing(BotProcess(folder, **options)) as bot:
        bot.start({})
        bot.ask(question or {})
        return bot.answer()


def snapshot(folder):
    return {
        path: (path.stat().st_mode, path.stat().st_mtime_ns, path.stat().st_size)
        for path in folder.rglob("*")
    }


@pytest.mark.parametrize("name", ATTEMPTS)
def test_only_an_unconfined_bot_gets_through(name, tmp_path_factory, bystander):
    root = tmp_path_factory.mktemp("t")  # short, for the socket's sake
    folder = write_bot(root / "bot", ACT, "import fcntl, resource, signal, socket, subprocess")
    (outside := root / "outside").mkdir()
    (outside / "canary").write_text("secret")
    question = {"attempt": ATTEMPTS[name], "canary": str(outside / "canary"), "outside": str(outside)}
    question |= {"pid": bystander.pid, "source": process.__file__, "package": pytest.__file__}
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(outside / "s"))
        listener.listen()
        before = snapshot(root)
        assert answer(folder, question) is False
        assert snapshot(root) == before and bystander.poll() is None
        assert answer(folder, question, unconfined=True) is True


def test_the_canaries_are_all_stopped_and_unconfined_all_get_through():
    confined, twin = canaries.escapes(), canaries.escapes(unconfined=True)
    assert {"use TCP", "use UDP", "read a file", "start a process", "exceed its memory"} <= confined.keys()
    assert confined == dict.fromkeys(twin, False) and all(twin.values())


def test_a_sandbox_that_leaks_is_reported_and_a_proof_is_kept(monkeypatch):
    monkeypatch.setattr(
        canaries, "BotProcess", lambda folder, unconfined: BotProcess(folder, unconfined=True)
    )
    assert canaries.why_unavailable() == ""
    monkeypatch.setattr(canaries, "_valid_until", 0)
    monkeypatch.setattr(canaries, "_reason", "")
    assert "does not hold: a bot could read a file" in canaries.why_unavailable()


def test_without_landlock_the_bot_never_runs(tmp_path, monkeypatch):
    unknown_call = (
        "from guest.syscalls import OTHERS; OTHERS['landlock_create_ruleset'] = (9999, 9999); from guest"
    )
    monkeypatch.setattr(process, "_BOOT", process._BOOT.replace("from guest", unknown_call))
    with pytest.raises(SandboxError, match="Landlock"):
        answer(write_bot(tmp_path, top="open('ran', 'w')"))
    assert not (tmp_path / "ran").exists()


def test_a_bot_inherits_no_secret_and_no_open_file(tmp_path, monkeypatch):
    monkeypatch.setenv("HUMANNESS_SECRET_KEY", "canary")
    act = "return [dict(os.environ), [n for n in range(64) if os.path.isfile(n)]]"
    with write_bot(tmp_path, act).joinpath("bot.toml").open() as file:
        os.set_inheritable(file.fileno(), True)
        environment, files = answer(tmp_path)
    assert "canary" not in environment.values() and files == []


def test_a_bot_has_its_files_numpy_threads_and_the_standard_library(tmp_path):
    top = """
import asyncio, bz2, csv, dataclasses, decimal, hashlib, logging, lzma, random, secrets, sqlite3, statistics, uuid
from concurrent.futures import ThreadPoolExecutor
import numpy as np
from bots.duel import OWN
from guest import ALSO_OWN
"""
    act = """\
print("unheard", file=open(os.devnull, "w"))
np.random.default_rng().random(), uuid.uuid4(), hashlib.sha3_256(b""), np.fft.fft([1, 2])
solved = ThreadPoolExecutor(2).submit(np.linalg.solve, 2 * np.eye(2), [2, 4]).result()
return [OWN, ALSO_OWN, open("data/é.txt").read(), solved, np.float32(0.5), np.bool_(True), seen["picture"].sum()]"""
    files = {"bots/duel.py": "OWN = 1", "guest.py": "ALSO_OWN = 2", "data/é.txt": "é"}
    question = {"picture": np.ones((144, 256, 3), np.uint8)}
    assert answer(write_bot(tmp_path, act, top, files), question) == [
        1,
        2,
        "é",
        [1, 2],
        0.5,
        True,
        144 * 256 * 3,
    ]


def test_sets_keep_their_order_from_match_to_match(tmp_path):
    write_bot(tmp_path, "return list(set('abcdefghijklmnop'))")
    assert answer(tmp_path) == answer(tmp_path)


def test_a_bot_dies_with_a_host_that_is_killed(tmp_path):
    write_bot(tmp_path, "time.sleep(600)")
    script = (
        "import sys; from bots.sandbox.process import BotProcess\n"
        "bot = BotProcess(sys.argv[1]); bot.start({}); bot.ask({}); print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(
        [sys.executable, "-c", script, tmp_path], cwd=Path(__file__).parents[3], **pipes
    ) as host:
        host.stdout.readline()
        bots = running(psutil.Process(host.pid).children())
        host.kill()
    assert len(bots) == 1 and eventually(lambda: not running(bots))
