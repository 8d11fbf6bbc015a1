"""CPU to play, replay and encode a 20 s match, over that of the same engines and encoder alone.

The yardstick is this file run as a program. It sets up the same engines, feeds them the recorded buttons,
replays both sides and encodes them, in the product's own batches, and does nothing else: no bots,
observations, checks, captions or supervision. Both sides pay for starting Python and importing libraries.
"""

import ctypes
import os
import pickle
import resource
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from renderer.group import kill_group
from renderer.isolation import isolate

SECONDS = 20
MATCHES = (  # each arena once and each bot twice
    ("courtyard", ("casual", "scripted")),
    ("foundry", ("control", "casual")),
    ("cloister", ("scripted", "control")),
)
ROUNDS = 2
_ADOPT_ORPHANS = 36  # PR_SET_CHILD_SUBREAPER


def run() -> dict[str, Any]:
    from renderer import jobs

    # The CPU of a descendant counts only once it is reaped here, so this process must inherit every orphan.
    if sys.platform != "linux" or ctypes.CDLL(None).prctl(_ADOPT_ORPHANS, 1, 0, 0, 0):
        sys.exit("This benchmark needs Linux, to count the CPU of every engine.")
    product = yardstick = 0.0
    sizes = []
    for seed, (arena, bots) in enumerate(MATCHES * ROUNDS):
        match = jobs.MatchSpec("duel-v1", bots, seed, SECONDS, arena)
        ours, (replay, video) = _cpu(partial(jobs.play_and_draw, match, jobs.ClipSpec((0, 1), SECONDS)))
        with tempfile.TemporaryDirectory(prefix="humanness-") as folder:
            _prepare(replay, Path(folder))
            bare, _ = _cpu(partial(_run_yardstick, Path(folder)))
            bare_size = Path(folder, "clip.mp4").stat().st_size
        print(
            f"{arena}: ours {ours:.2f} s, {len(video.mp4):,} bytes; bare {bare:.2f} s, {bare_size:,} bytes",
            file=sys.stderr,
        )
        product, yardstick = product + ours, yardstick + bare
        sizes.append(len(video.mp4))
    return {
        "matches": len(sizes),
        "product_cpu_seconds": round(product / len(sizes), 2),
        "yardstick_cpu_seconds": round(yardstick / len(sizes), 2),
        "largest_clip_bytes": max(sizes),
        "ratio": round(product / yardstick, 3),
    }


def _cpu(work: Callable[[], Any]) -> tuple[float, Any]:
    def used() -> float:
        usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        return sum(usage.ru_utime + usage.ru_stime for usage in usages)

    before, result = used(), work()
    with suppress(ChildProcessError):
        while True:
            os.wait()
    return used() - before, result


def _prepare(replay: Any, folder: Path) -> None:
    """Work out beforehand everything that the yardstick would need our code for."""
    from arena.duel.engine import buttons
    from arena.duel.maps import ARENAS
    from arena.duel.play import WARM_UP
    from arena.duel.wad import build_wad
    from renderer.compose import BATCH, LABEL_HEIGHT

    host, idle = replay.data["host"], [buttons({})]
    hosts = idle + [buttons(tick[host]) for tick in replay.actions[:-1]]
    joiners = [buttons(tick[1 - host]) for tick in replay.actions]
    plan = {
        "seed": replay.data["engine_seed"],
        "buttons": list(zip(hosts, joiners, strict=True)),
        "sides": (1, 2) if host == 0 else (2, 1),
        "end": [[replay.final[seat][f"POSITION_{axis}"] for axis in "XY"] for seat in (host, 1 - host)],
        "warm_up": WARM_UP,
        "batch": BATCH,
        "top": LABEL_HEIGHT,
    }
    (folder / "plan").write_bytes(pickle.dumps(plan))
    (folder / "arena.wad").write_bytes(build_wad(ARENAS[replay.map]))


def _run_yardstick(folder: Path) -> None:
    with (folder / "log").open("wb") as log:
        process = subprocess.Popen(
            [sys.executable, "-I", __file__],
            stdout=log,
            stderr=log,
            cwd=folder,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,
        )
    try:
        process.wait(300)
    finally:
        kill_group(process.pid)
    if process.returncode:
        sys.exit(f"The yardstick failed:\n{(folder / 'log').read_text(errors='replace')[-2000:]}")


def _bare_play(plan: dict[str, Any], wad: Path) -> None:
    from arena.duel import engine, rules

    port, idle = engine.free_port(), engine.buttons({})
    host, joiner = (
        engine.configure(wad, name, rules.BOT_SIZE, plan["seed"], arguments)
        for name, arguments in (
            ("host", engine.host_arguments(port, "match.lmp")),
            ("joiner", engine.joiner_arguments(port)),
        )
    )
    host.set_labels_buffer_enabled(True)
    joiner.set_labels_buffer_enabled(True)
    (starting := threading.Thread(target=host.init)).start()
    joiner.init()
    starting.join()
    for _ in range(plan["warm_up"]):
        (stepping := threading.Thread(target=host.make_action, args=(idle,))).start()
        stepping.join(0.3)
        joiner.make_action(idle)
        stepping.join()
    for hosts, joiners in plan["buttons"]:
        host.make_action(hosts)
        joiner.make_action(joiners)
    states: list[Any] = [host.get_state(), joiner.get_state()]
    if [state.game_variables[:2].tolist() for state in states] != plan["end"]:
        sys.exit("the bare loop played a different match")
    for _ in range(plan["warm_up"]):
        host.make_action(idle)
        joiner.make_action(idle)
    host.close()
    joiner.close()


def _bare_draw(plan: dict[str, Any], wad: Path) -> None:
    import av
    import cv2
    import numpy as np

    from arena.duel import engine, rules
    from renderer.encode import MP4, X264

    cv2.setNumThreads(1)
    (width, height), top, ticks = rules.CLIP_SIZE, plan["top"], len(plan["buttons"])
    players: list[Any] = []
    for side in plan["sides"]:
        player = engine.configure(
            wad, f"side{side}", rules.CLIP_SIZE, plan["seed"], engine.playback_arguments()
        )
        player.init()
        player.replay_episode("match.lmp", side)
        player.advance_action(plan["warm_up"])
        players.append(player)

    def picture(player: Any) -> Any:
        player.advance_action()
        return player.get_state().screen_buffer

    canvas = np.zeros((top + height, 2 * width, 3), np.uint8)
    with av.open("clip.mp4", "w", options=MP4) as container:
        stream: Any = container.add_stream("libx264", rate=rules.TICK_RATE, options=X264)
        stream.width, stream.height, stream.pix_fmt = 2 * width, top + height, "yuv420p"
        for _ in range(ticks // plan["batch"]):
            planes: list[Any] = []
            views = [[picture(player) for _ in range(plan["batch"])] for player in players]
            for left, right in zip(*views, strict=True):
                canvas[top:, :width], canvas[top:, width:] = left, right
                planes.append(cv2.cvtColor(canvas, cv2.COLOR_RGB2YUV_I420))
            for plane in planes:
                container.mux(stream.encode(av.VideoFrame.from_numpy_buffer(plane, format="yuv420p")))
        container.mux(stream.encode(None))
    for player in players:
        player.close()


if __name__ == "__main__":
    isolate()
    for stage in (_bare_play, _bare_draw):
        stage(pickle.loads(Path("plan").read_bytes()), Path("arena.wad").resolve())
