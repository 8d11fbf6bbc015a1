"""The child that draws a viewer's video, whose frame N shows the game as it stood after N ticks."""

from collections.abc import Iterator
from contextlib import ExitStack, closing
from fractions import Fraction
from pathlib import Path

import cv2

from humanness.arena.contract import Frame
from humanness.arena.games import get_game, receive
from humanness.arena.replay import Replay
from humanness.process import wire
from humanness.process.child import Link
from renderer.video.compose import BATCH, clip_size, side_by_side
from renderer.video.encode import write_mp4

_START = 0.001  # of a tick. No game draws the moment 0 itself


def run(link: Link, job: wire.Header, body: bytes) -> None:
    cv2.setNumThreads(1)
    replay = Replay.from_bytes(body)
    receive(job)
    game, moments = get_game(replay.game), [_START, *range(1, replay.ticks + 1)]

    def reported(frames: Iterator[Frame]) -> Iterator[Frame]:
        for index, frame in enumerate(frames):
            if index % BATCH == 0:
                link.send({"type": "progress", "stage": "Drawing", "share": index / len(moments)})
            yield frame

    with ExitStack() as stack:
        seats = range(min(2, len(replay.scores)))
        views = [
            stack.enter_context(closing(view))
            for view in game.frames_of(replay, seats, game.views[0], moments)
        ]
        frames, size = side_by_side(views, game.clip_size), clip_size(game.clip_size, len(views))
        write_mp4(
            path := Path("ticks.mp4"),
            reported(frames),
            size,
            Fraction(game.tick_rate).limit_denominator(1000),
        )
    link.send({"type": "video"}, path.read_bytes())
