"""Live play on loopback: the time from a key press to its frame in Chromium, and four matches at once.

With the argument `folder`, it times the key presses in a game folder instead of the duel.
The players are scripts, in a study that is thrown away.
"""

import asyncio
import json
import random
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from websockets.asyncio.client import connect

from benchmarks.harness.site import Site, Visitor, chromium
from humanness.arena.duel.rules import TICK_RATE
from renderer.live.stream import HEADER

PRESSES, MATCHES, SECONDS = 100, 4, 30
STUDY = f"""game = "duel-v1"
bots = ["casual"]
matches = {{ seconds = {SECONDS}, per_pair = 0 }}
live = {{ human_share = 0, min_wait = 0, max_wait = 0, matches = 1 }}
"""

FOLDER_TICK_RATE = 30
# Gymnasium's mountain car, stepped and drawn as it is. The car answers a key too gradually to be timed, so a band
# across the picture shows which way the latest step pushed.
FOLDER = {
    "game.toml": f"""format = 1
name = "car"
version = 1
title = "Mountain car"
env = "car:make"
tick_rate = {FOLDER_TICK_RATE}
idle = 1
keys = {{ ArrowLeft = 0, ArrowRight = 2 }}
""",
    "car.py": """import gymnasium

class Banded(gymnasium.Wrapper):
    shade = 0

    def step(self, action):
        self.shade = {0: 0, 2: 255}.get(int(action), self.shade)
        return super().step(action)

    def render(self):
        picture = super().render().copy()
        picture[160:200] = self.shade
        return picture

def make(render_mode):
    return Banded(gymnasium.make("MountainCar-v0", render_mode=render_mode))
""",
}

# Stands still, taps a key that turns, and watches the canvas for the first frame in which the view has moved.
PROBE = """async (presses) => {
  const view = document.getElementById("view");
  const copy = new OffscreenCanvas(view.width, 1).getContext("2d", { willReadFrequently: true });
  const draw = CanvasRenderingContext2D.prototype.drawImage;
  let row = null, onChange = null;
  CanvasRenderingContext2D.prototype.drawImage = function (image, ...rest) {
    draw.call(this, image, ...rest);
    const drawnAt = performance.now(), before = row;
    copy.drawImage(image, 0, view.height * 0.45, view.width, 1, 0, 0, view.width, 1);
    row = copy.getImageData(0, 0, view.width, 1).data;
    const change = before ? row.reduce((sum, value, n) => sum + Math.abs(value - before[n]), 0) / row.length : 0;
    if (change > 1.5) onChange?.(drawnAt);
  };
  const delays = [];
  for (let n = 0; n < presses; n++) {
    await new Promise((resolve) => setTimeout(resolve, 250 + 60 * Math.random()));
    const code = n % 2 ? "ArrowLeft" : "ArrowRight", pressedAt = performance.now();
    const changed = new Promise((resolve) => (onChange = resolve));
    for (const type of ["keydown", "keyup"]) dispatchEvent(new KeyboardEvent(type, { code }));
    delays.push((await changed) - pressedAt);
  }
  return delays;
}"""


def _key_to_frame(site: Site) -> list[float]:
    with chromium() as browser:
        page = browser.new_page()
        visitor = Visitor(site, "live")
        visitor.post("play/", share="no")
        page.context.add_cookies(
            [{"name": k, "value": v, "url": visitor.base} for k, v in visitor.cookies.items()]
        )
        page.goto(visitor.base + "play/")
        page.click("#join")
        page.wait_for_selector("#enough")
        page.wait_for_timeout(2000)
        delays: list[float] = page.evaluate(PROBE, PRESSES)
        page.keyboard.press("Enter")
        page.wait_for_selector('[data-phase="result"]')
    return delays


async def _play(visitor: Visitor, practice: bool) -> list[tuple[int, float, int]]:
    """Runs, turns and fires without pause. Returns each frame's tick, arrival and size."""
    frames, dice = [], random.Random(0)
    async with connect(**visitor.socket_request()) as socket:
        for_good = [{"type": "key", "code": code, "down": True} for code in ("KeyW", "Mouse0")]
        async for message in socket:
            if isinstance(message, str):
                if practice and json.loads(message)["type"] == "match":
                    await socket.send(json.dumps({"type": "end_practice"}))
                continue
            number, tick, _, _ = HEADER.unpack_from(message)
            frames.append((tick, time.monotonic(), len(message)))
            look = {"type": "look", "by": dice.uniform(-2, 6)}
            replies: list[Any] = [
                {"type": "drawn", "frame": number},
                look,
                *(for_good if number == 1 else ()),
            ]
            for reply in replies if tick < SECONDS * TICK_RATE - 2 else ():
                await socket.send(json.dumps(reply))
    return frames


async def _four_at_once(site: Site) -> dict[str, float]:
    visitors = [Visitor(site, "live") for _ in range(MATCHES)]
    for visitor in visitors:
        visitor.post("play/", share="no")
        await _play(visitor, practice=True)
    await asyncio.sleep(1)
    late, rates = 0, []
    for frames in await asyncio.gather(*(_play(visitor, practice=False) for visitor in visitors)):
        ticks, arrivals, sizes = np.array(frames).T
        # Late: more than a tick behind the steady beat that the quickest frame kept. A missing frame is late too.
        behind = arrivals - ticks / TICK_RATE
        late += SECONDS * TICK_RATE - int((behind - behind.min() <= 1 / TICK_RATE).sum())
        rates.append(8 * sizes.sum() / SECONDS / 1e6)
    return {
        "late_share": round(late / (MATCHES * SECONDS * TICK_RATE), 4),
        "mbit_per_second": round(max(rates), 2),
    }


def _in_a_folder() -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder))
        (game := site.folder / "car").mkdir()
        for name, text in FOLDER.items():
            (game / name).write_text(text)
        site.run("game", "add", game)
        site.open_study("live", 'game = "car-v1"\nmatches.per_pair = 0')
        site.start()
        try:
            print(f"Timing {PRESSES} key presses", file=sys.stderr)
            median, high = np.percentile(_key_to_frame(site), [50, 95])
        finally:
            site.stop()
    ratio = round(high * FOLDER_TICK_RATE / 1000, 2)
    return {"median_ms": round(median, 1), "p95_ms": round(high, 1), "ratio": ratio}


def run(game: str = "duel") -> dict[str, Any]:
    if game not in ("duel", "folder"):
        sys.exit("usage: python -m benchmarks live [folder]")
    if game == "folder":
        return _in_a_folder()
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder))
        site.open_study("live", STUDY)
        site.start()
        try:
            print(f"Timing {PRESSES} key presses", file=sys.stderr)
            median, high = np.percentile(_key_to_frame(site), [50, 95])
            print(f"Playing {MATCHES} matches at once", file=sys.stderr)
            load = asyncio.run(_four_at_once(site))
        finally:
            site.stop()
    ratio = round(high * TICK_RATE / 1000, 2)
    return {"median_ms": round(median, 1), "p95_ms": round(high, 1), **load, "ratio": ratio}
