"""Films a game folder's match as it is played, since starting and stepping an environment twice is dear."""

import math
import queue
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, cast

from humanness.arena.contract import Frame, Game, Play, Setup
from humanness.arena.hosted.adapter import HostedGame, is_drawn
from humanness.arena.hosted.play import HostedPlay
from humanness.arena.replay import Replay
from renderer.video.film import Film

WAITING = 2  # pictures


class Alongside:
    """Such a match has no contact and lasts its whole time, so its clip's cut is known before it starts.

    `encode` pulls frames and the match pushes them, so `encode` gets a thread.
    """

    def __init__(
        self,
        game: Game,
        setup: Setup,
        clip: dict[str, Any],
        encode: Callable[[Film, Iterator[Frame]], None],
    ) -> None:
        game = cast(HostedGame, game)
        blank = Replay(
            game.id, "", setup.seed, setup.map, [[]] * setup.ticks, [0] * setup.ticks, [], None, {}
        )
        self.film = film = Film(blank, **clip)
        self._ticks = {math.ceil(moment) for moment in film.moments}
        self._is_drawn = is_drawn(self._ticks)
        self._queue: queue.Queue[Frame | None] = queue.Queue(WAITING)
        views = game.views_of(self._pictures(), film.seats, film.moments, film.view_size)
        self._encoding = ThreadPoolExecutor(1).submit(encode, film, film.composed(views))

    def _pictures(self) -> Generator[Frame]:
        while (picture := self._queue.get()) is not None:
            yield picture

    def _put(self, picture: Frame | None) -> None:
        while not self._encoding.done():
            with suppress(queue.Full):
                return self._queue.put(picture, timeout=0.5)
        return None

    def look(self, play: Play) -> None:
        """Before each tick."""
        self._play = play = cast(HostedPlay, play)
        if play.tick in self._ticks:
            self._put(play.drawn)
        play.drawing = self._is_drawn(play.tick + 1)

    def finish(self) -> None:
        self.look(self._play)
        self._encoding.result()
