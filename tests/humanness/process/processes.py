"""Finding the processes and files of a match that a test started."""

import time
from contextlib import suppress
from pathlib import Path

import psutil


def eventually(condition, patience=60):
    """The first true value of `condition`."""
    give_up = time.monotonic() + patience
    while not (value := condition()):
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.02)
    return value


def engines(pid):
    """The engines under a process, by the id in the names of their shared memory."""
    found = {}
    for process in psutil.Process(pid).children(recursive=True):
        with suppress(psutil.Error):
            if "+viz_instance_id" in (words := process.cmdline()):
                found[words[words.index("+viz_instance_id") + 1]] = process
    return found


def running(processes):
    alive = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                alive.append(process)
    return alive


def shared_memory(instances):
    return [path for instance in instances for path in Path("/dev/shm").glob(f"ViZDoom*{instance}")]
