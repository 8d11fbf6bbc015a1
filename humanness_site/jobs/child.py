"""The process of one console job. It runs only our own code, and reaches the database and the storage itself."""

import gc
import threading
import time
from pathlib import Path

import django

from humanness.process import wire
from humanness.process.child import Link
from humanness.scoring.errors import InputError

BEAT = 0.5  # seconds between two signs of life


def run(link: Link, job: wire.Header, body: bytes) -> None:
    latest = {"type": "progress", "stage": "Starting", "share": 0.0}

    def beat() -> None:
        while True:
            link.send(latest.copy())
            time.sleep(BEAT)

    threading.Thread(target=beat, daemon=True).start()
    gc.set_threshold(200_000)  # a job makes millions of small objects, and hardly any cycles
    django.setup()
    from clips.models import ConsoleJob
    from humanness_site.jobs.kinds import perform

    try:
        html = perform(
            ConsoleJob.objects.get(pk=job["pk"]),
            Path.cwd(),
            lambda stage, share: latest.update(stage=stage, share=share),
        )
    except InputError as error:
        link.send({"type": "refused", "cause": str(error)})
    else:
        link.send({"type": "result", "html": html})
