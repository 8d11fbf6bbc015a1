"""The floor: the product's engines and encoder at the product's settings, and nothing else.

It has no bots, observations, checks, captions or supervision. `python -I floor.py STAGE...` runs in a
folder that `benchmarks.recording.measuring.prepare` has filled, and imports only what a stage needs.
"""

import pickle
import sys
import threading
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from humanness.process.isolation import isolate

Plan = dict[str, Any]


def play(plan: Plan) -> None:
    """Feed the recorded buttons to two engines, which leave their own recording."""
    from humanness.arena.duel import engine, rules

    wad, port, idle = Path("arena.wad").resolve(), engine.free_port(), engine.buttons({})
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


def _view(plan: Plan, side: int) -> Iterator[Any]:
    import cv2

    from humanness.arena.duel import engine
    from humanness.arena.duel.palette import colour

    cv2.setNumThreads(1)
    player: Any = engine.configure_playback(
        Path("arena.wad").resolve(), f"side{side}", plan["size"], plan["seed"]
    )
    player.init()
    player.replay_episode("match.lmp", side)
    player.advance_action(plan["warm_up"])
    played = 0
    for tick in plan["ticks"]:
        player.advance_action(tick + 1 - played)
        played = tick + 1
        yield colour(player.get_state().screen_buffer)
    player.close()


def draw(plan: Plan) -> None:
    """Replay both sides and encode them, in the product's own batches."""
    import cv2
    import numpy as np

    from renderer.video.encode import write_mp4

    (width, height), top = plan["size"], plan["top"]
    rows, views = top + height, [_view(plan, side) for side in plan["sides"]]
    batch = np.zeros((plan["batch"], rows * 3 // 2, 2 * width), np.uint8)
    converted = np.empty((height * 3 // 2, width), np.uint8)
    # By frame, row and view; the colours have their two planes before the row.
    light = batch[:, top:rows].reshape(-1, height, 2, width)
    colours = batch[:, rows:].reshape(-1, 2, rows // 2, 2, width // 2)[:, :, top // 2 :]

    def frames() -> Iterator[Any]:
        count = len(batch)
        while count:
            for index, view in enumerate(views):
                count = 0
                for picture in islice(view, len(batch)):
                    cv2.cvtColor(picture, cv2.COLOR_RGB2YUV_I420, converted)
                    light[count, :, index] = converted[:height]
                    colours[count, :, :, index] = converted[height:].reshape(2, height // 2, width // 2)
                    count += 1
            yield from batch[:count]

    write_mp4(Path("clip.mp4"), frames(), (2 * width, rows), plan["rate"], plan["x264"])


def look(plan: Plan) -> None:
    """Replay both sides, and keep nothing."""
    for side in plan["sides"]:
        for _ in _view(plan, side):
            pass


def dump(plan: Plan) -> None:
    """Replay both sides, and add them under their labels to `frames.rgb`."""
    import numpy as np

    canvas = np.load("backdrop.npy")
    with Path("frames.rgb").open("ab") as file:
        for pictures in zip(*(_view(plan, side) for side in plan["sides"]), strict=True):
            canvas[-plan["size"][1] :] = np.hstack(pictures)
            file.write(canvas.data)


def encode(plan: Plan) -> None:
    """Hand `frames.rgb` to the product's encoder."""
    import cv2
    import numpy as np

    from renderer.video.encode import write_mp4

    cv2.setNumThreads(1)
    canvas = np.load("backdrop.npy")

    def frames() -> Iterator[Any]:
        with Path("frames.rgb").open("rb") as file:
            while file.readinto(canvas.data):
                yield cv2.cvtColor(canvas, cv2.COLOR_RGB2YUV_I420)

    write_mp4(Path("clip.mp4"), frames(), canvas.shape[1::-1], plan["rate"], plan["x264"])


if __name__ == "__main__":
    isolate()
    stages = {stage.__name__: stage for stage in (play, draw, look, dump, encode)}
    for name in sys.argv[1:]:
        stages[name](pickle.loads(Path("plan").read_bytes()))
