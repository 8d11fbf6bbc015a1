"""Whatever dies or hangs, the match fails with its cause and nothing is left behind."""

import os
import signal
import subprocess
import sys
from contextlib import closing, suppress

import psutil
import pytest

from humanness.process.supervisor import PATIENCE, Child, MatchFailed
from renderer import jobs
from tests.humanness.process.processes import engines, eventually, running, shared_memory

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")

MATCH = {"game": "duel-v1", "bots": ["control", "control"], "seed": 1, "seconds": 3600, "map": None}
# A supervisor. Given an argument, it starts its child as on a system that refuses namespaces.
SUPERVISOR = """
import subprocess, sys
from renderer import jobs

def without_namespaces(command, spawn=subprocess.Popen, **options):
    code = "from humanness.process import child, isolation; isolation._works = lambda as_user: False; child.main()"
    return spawn([command[0], "-I", "-c", code, *command[-2:]], **options)

if sys.argv[1:]:
    subprocess.Popen = without_namespaces
jobs.play(jobs.MatchSpec("duel-v1", ("control", "control"), 1, 3600), lambda *news: print(news, flush=True))
"""


@pytest.mark.parametrize(
    ("victim", "blow", "cause"),
    [
        ("-host", signal.SIGKILL, "crashed: an engine died"),
        ("-join", signal.SIGKILL, "crashed: an engine died"),
        ("-join", signal.SIGSTOP, "hung: no sign of life for 2 seconds"),
        ("humanness.process.child", signal.SIGSEGV, "crashed: its process was ended by signal 11"),
    ],
)
def test_a_fault_in_mid_match_fails_it_with_the_cause(victim, blow, cause):
    with closing(Child("renderer.record", {"match": MATCH})) as child:
        assert next(child.messages())[0]["type"] == "progress"
        leader = psutil.Process(child.group)
        family = [leader, *leader.children(recursive=True)]
        next(process for process in family if victim in process.cmdline()).send_signal(blow)
        with pytest.raises(MatchFailed, match=cause):
            list(child.messages(2 if blow == signal.SIGSTOP else PATIENCE))
    eventually(lambda: not running(family))
    assert not child.folder.exists()
    child.close()  # a second time does no harm


def test_an_error_in_the_child_comes_back_as_its_cause():
    with pytest.raises(MatchFailed, match="ReplayError: the replay is damaged"):
        jobs.draw(b"not a replay", jobs.ClipSpec((0, 1), 20))


@pytest.mark.parametrize(("fallback", "starting"), [(False, False), (True, False), (True, True)])
def test_a_killed_supervisor_leaves_nothing(tmp_path, fallback, starting):
    command = [sys.executable, "-c", SUPERVISOR, *["fallback"] * fallback]
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    family = []
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as supervisor:
        try:
            if not starting:
                assert b"Playing" in supervisor.stdout.readline()
            found = eventually(lambda: engines(supervisor.pid))
            if starting:  # held here, the engine's shared memory keeps its names
                next(iter(found.values())).suspend()
            family = psutil.Process(supervisor.pid).children(recursive=True)
            assert list(tmp_path.iterdir())
            supervisor.kill()
            eventually(lambda: not running(family))
        finally:
            supervisor.kill()
            for process in running(family):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
    assert list(tmp_path.iterdir()) == []
    assert shared_memory(found) == []


def test_where_the_system_allows_it_a_match_has_only_a_loopback_of_its_own():
    code = (
        "import os, socket; from humanness.process.isolation import isolate; where = '/proc/self/ns/net';"
        "before = os.readlink(where); print(isolate(), os.readlink(where) != before);"
        "probe = socket.socket(type=socket.SOCK_DGRAM); probe.bind(('127.0.0.1', 0)); probe.settimeout(30);"
        "probe.sendto(b'echo', probe.getsockname()); print(probe.recv(4).decode())"
    )
    isolated, moved, echo = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert isolated == moved and echo == "echo"
