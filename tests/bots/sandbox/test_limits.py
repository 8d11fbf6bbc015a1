"""Who is blamed when a bot's process gives no answer, and in which words."""

import os
import signal
from contextlib import closing

import pytest

from bots.sandbox import BotFault, SandboxError, limits
from bots.sandbox.limits import Limits
from bots.sandbox.log import HEAD, TAIL
from bots.sandbox.process import BotProcess
from tests.bots.sandbox.building import need_sandbox, write_bot

TIGHT = Limits(start_cpu=1, cpu_reserve=0.2, sleep_reserve=0.3, threads=8)
BURN = "end = time.process_time() + {}\nwhile time.process_time() < end: pass\nreturn {{}}"
FAULTS = {
    "exception": ("1 / 0", "failed", 'File "bot.py", line 6, in act'),
    "exit": ("sys.exit(3)", "failed", "SystemExit: 3"),
    "sudden exit": ("os._exit(3)", "crashed", "status 3"),
    "abort": ("os.abort()", "crashed", "signal 6"),
    "segfault": ("ctypes.string_at(0)", "crashed", "signal 11"),
    "killing itself": ("import signal; signal.raise_signal(9)", "failed", "PermissionError"),
    "stopping itself": ("import signal; signal.raise_signal(signal.SIGSTOP)", "hung", "0.3 s"),
    "input": ("input()", "failed", "EOFError"),
    "loop": ("while True: pass", "was too slow", "20 ms of CPU a tick"),
    "always a little slow": (BURN.format(0.05), "was too slow", "20 ms of CPU a tick"),
    "sleep": ("time.sleep(600)", "hung", "0.3 s"),
    "sleep with chatter": ("while True: print('.'); time.sleep(0.005)", "hung", "0.3 s"),
    "closed pipes": ("os.closerange(0, 9); time.sleep(600)", "hung", "0.3 s"),
    "memory": ("bytearray(1 << 30)", "failed", "1024 MB of memory"),
    "memory by degrees": (
        "self.kept = [bytes(1000 << 20)]\nwhile True: self.kept = [self.kept]",
        "failed",
        "1024 MB of memory",
    ),
    "writing": ("open('notes', 'w')", "failed", "cannot write"),
    "flood": ("while True: print('x' * 1000)", "flooded its output", "1,000 bytes a tick"),
    "long reply": ("return 'x' * 100_000", "returned nonsense", "64,000 bytes"),
    "object": ("return {'turn': object()}", "failed", "not an action"),
    "forged reply": ("os.write(4, b'[' * 9000 + b'\\n')", "returned nonsense", "pipe"),
    "threads": (
        "from threading import Timer\nfor _ in range(9): Timer(600, print).start()\ntime.sleep(600)",
        "started too many threads",
        "8",
    ),
    "work in a thread": (
        "from threading import Thread\n(thread := Thread(target=exec, args=['while 1: pass'])).start(); thread.join()",
        "was too slow",
        "CPU",
    ),
}


@pytest.fixture(autouse=True)
def sandbox():
    need_sandbox()


def play(bot, ticks):
    bot.start({})
    answers = []
    for tick in range(ticks):
        bot.ask({"tick": tick})
        answers.append(bot.answer())
    return answers


def fault_of(folder, ticks=50):
    with closing(BotProcess(folder, limits=TIGHT)) as bot, pytest.raises(BotFault) as caught:
        play(bot, ticks)
    return caught.value, bot.log.text()


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_in_play_is_the_bots_and_is_named(name, tmp_path):
    act, kind, detail = FAULTS[name]
    fault, log = fault_of(write_bot(tmp_path, act, top="print('hello')"))
    assert fault.kind == kind and detail in fault.detail
    assert log.startswith("hello\n") and len(log) < HEAD + TAIL + 100
    assert str(tmp_path) not in fault.detail and "guest" not in fault.detail


@pytest.mark.parametrize(
    ("source", "detail"),
    [
        ("class Bot\n", "SyntaxError: expected ':' (bot.py, line 1)"),
        ("import pytest", "No module named 'pytest'. Here a bot can import"),
        ("import humanness", "No module named 'humanness'"),
        ("class Robot: pass", "no class named Bot"),
        ("class Bot:\n def __init__(self, info): pass", "no method named act"),
        ("class Bot: pass", "takes no arguments"),
        ("while True: pass", "1 s of CPU to start"),
        ("import time; time.sleep(600)", "slept"),
        ("import os\nwhile True: os.write(4, b'x' * 70_000)", "64,000 bytes"),
    ],
)
def test_a_fault_in_starting_is_the_bots_and_is_named(source, detail, tmp_path):
    fault, _ = fault_of(write_bot(tmp_path, files={"bot.py": source}))
    assert detail in fault.detail


def test_a_missing_onnxruntime_names_its_extra(tmp_path, monkeypatch):
    monkeypatch.setattr("bots.sandbox.process._packages", dict)
    fault, _ = fault_of(write_bot(tmp_path, top="import onnxruntime"))
    assert "No module named 'onnxruntime'. It comes with Humanness's extra `onnx`" in fault.detail


def test_the_allowance_is_renewed_each_tick(tmp_path):
    write_bot(tmp_path, "print('x' * 900)\n" + BURN.format(0.005))
    with closing(BotProcess(tmp_path, limits=Limits(cpu_reserve=0.15, output=5000))) as bot:
        assert play(bot, 60) == [{}] * 60


def test_a_bot_that_waits_for_the_cpu_is_not_blamed(tmp_path, monkeypatch):
    """It is shown to the meter as runnable, while getting no CPU, as on a machine that is overloaded."""
    real = limits._status
    monkeypatch.setattr(limits, "_status", lambda task: [b"R", *real(task)[1:]])
    write_bot(tmp_path, "time.sleep(600)")
    bot = BotProcess(tmp_path, limits=Limits(sleep_reserve=0.1, starvation=1))
    with closing(bot), pytest.raises(SandboxError, match="too busy"):
        play(bot, 1)


def test_a_bot_that_is_killed_from_outside_is_not_blamed(tmp_path):
    with closing(BotProcess(write_bot(tmp_path, "return os.getpid()"))) as bot:
        os.kill(play(bot, 1)[0], signal.SIGKILL)
        bot.ask({})
        with pytest.raises(SandboxError, match="killed from outside"):
            bot.answer()


def test_log_and_cause_are_plain_text(tmp_path):
    fault, log = fault_of(
        write_bot(tmp_path, "os.write(1, b'\\x1b[2J\\0\\xff'); raise OSError('\\x1b\\0\\ud800')")
    )
    assert log == "\ufffd[2J\ufffd\ufffd" and fault.detail.startswith("OSError: \ufffd\ufffd\ufffd\n")
