"""CPU to take a job from the file queue with 10,000 waiting, over that with 100."""

import tempfile
import time
from contextlib import suppress
from pathlib import Path
from queue import Empty
from statistics import median
from typing import Any

from kombu import Connection

from humanness_site.backends.services import broker

FEW, MANY, ROUNDS = 100, 10_000, 5


def channel_in(data: Path) -> Any:
    settings = broker(data)
    return Connection(
        transport=settings["broker_transport"], transport_options=settings["broker_transport_options"]
    ).channel()


def seconds_to_take(waiting: int) -> float:
    """A message, with so many always waiting. As a worker does, it looks in the other two queues each time."""
    with tempfile.TemporaryDirectory() as folder:
        channel, spent = channel_in(Path(folder)), 0.0
        for n in range(waiting):
            channel._put("matches", n)
        for n in range(MANY):
            began = time.process_time()
            for queue in ("clips", "matches", "builds"):
                with suppress(Empty):
                    channel._get(queue)
            spent += time.process_time() - began
            channel._put("matches", n)
    return spent / MANY


def run() -> dict[str, float]:
    rounds = [(seconds_to_take(FEW), seconds_to_take(MANY)) for _ in range(ROUNDS)]
    few, many = (median(each) for each in zip(*rounds, strict=True))
    return {"few_us": round(1e6 * few), "many_us": round(1e6 * many), "ratio": round(many / few, 2)}
