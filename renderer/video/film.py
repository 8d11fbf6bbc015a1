"""The frames of a clip, before they are encoded."""

from collections.abc import Generator, Sequence
from contextlib import ExitStack, closing

import cv2

from humanness.arena.contract import Frame
from humanness.arena.games import get_game
from humanness.arena.replay import Replay
from renderer.video.compose import clip_size, side_by_side
from renderer.video.cut import cut, moments


class Film:
    """Its arguments are those of `renderer.jobs.ClipSpec`. It may start an engine, so use it only in a child."""

    def __init__(
        self,
        replay: Replay,
        seats: Sequence[int],
        seconds: float,
        view: str | None = None,
        speed: float | None = None,
        start: float | None = None,
        labelled: bool = True,
        view_width: int | None = None,
    ) -> None:
        game = self._game = get_game(replay.game)
        pace = (speed or game.clip_speed) * game.tick_rate  # ticks in a second of the clip
        length = max(1, round(seconds * pace))
        if start is None:
            ticks = cut(replay.contact, length, round(game.tick_rate))
        else:
            ticks = range(replay.ticks)[round(start * game.tick_rate) :][:length]
        self._replay, self.seats, self._labelled = replay, seats, labelled
        self._view, self.moments = view or game.views[0], moments(ticks, pace / game.frame_rate)
        self.view_size = game.view_size(view_width)
        self.scale = self.view_size[0] / game.clip_size[0]
        self.size = clip_size(self.view_size, len(seats), labelled)
        self.rate, self.count, self.start = game.frame_rate, len(self.moments), ticks.start / game.tick_rate

    def frames(self) -> Generator[Frame]:
        return self.composed(
            self._game.frames_of(self._replay, self.seats, self._view, self.moments, self.view_size)
        )

    def composed(self, views: Sequence[Generator[Frame]]) -> Generator[Frame]:
        cv2.setNumThreads(1)
        with ExitStack() as stack:
            for view in views:
                stack.enter_context(closing(view))
            yield from side_by_side(views, self.view_size, self._labelled)
