"""The process of one console job. It runs only our own code, and reaches the database and the storage itself."""

import gc
import os
import resource
import threading
import time
from contextlib import suppress
from pathlib import Path

import django

from humanness.process import wire
from humanness.process.child import Link
from humanness.scoring.errors import InputError

BEAT = 0.5  # seconds between two signs of life


def _cap_memory(most: int) -> None:
    """Unlike a limit on address space, this one does not count what libraries and threads only reserve."""
    with suppress(ValueError, OSError):  # a lower limit is set already, or macOS refuses
        resource.setrlimit(resource.RLIMIT_DATA, (most, most))


def _give_way() -> None:
    """Linux may share the CPU evenly between sessions, and this one is new, so the worker's niceness is lost on it."""
    with suppress(OSError):  # it does not
        Path("/proc/self/autogroup").write_text(str(os.nice(0)))


def run(link: Link, job: wire.Header, body: bytes) -> None:
    latest = {"type": "progress", "stage": "Starting", "share": 0.0}

    def beat() -> None:
        while True:
            link.send(latest.copy())
            time.sleep(BEAT)

    _give_way()
    threading.Thread(target=beat, daemon=True).start()
    gc.set_threshold(200_000)  # a job makes millions of small objects, and hardly any cycles
    django.setup()
    from clips.models import ConsoleJob
    from humanness_site.jobs.kinds import perform

    _cap_memory(job["memory"])
    try:
        html = perform(
            ConsoleJob.objects.get(pk=job["pk"]),
            Path.cwd(),
            lambda stage, share: latest.update(stage=stage, share=share),
        )
    except InputError as error:
        link.send({"type": "refused", "cause": str(error)})
    except MemoryError as error:
        error.__traceback__ = None  # which holds that memory
        cause = f"It needed more than the {job['memory'] / 1e9:.1f} GB of memory that a job may use."
        link.send({"type": "refused", "cause": f"{cause} Use the command, or a worker with more memory."})
    else:
        link.send({"type": "result", "html": html})
