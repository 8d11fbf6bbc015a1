"""A build in a seat of the match loop."""

import math
import time
from pathlib import Path

from arena.contract import Game, Play
from arena.spaces import objection
from bots.sandbox.faults import BotFault
from bots.sandbox.process import LATE, BotProcess


class BuildPlayer:
    """Its process starts at once, so that the bot loads while the game does.

    With a finite `patience`, the seat idles on a tick whose answer takes longer than that. The answer is
    used once it comes, and the bot is asked nothing more until then.
    """

    def __init__(
        self, game: Game, folder: Path, *, unconfined: bool = False, patience: float = math.inf
    ) -> None:
        self.process = BotProcess(folder, unconfined=unconfined)
        self._game = game
        self._patience = patience
        self._due: float | None = None  # while it owes an answer

    def sit(self, play: Play, seat: int) -> None:
        self._pixels = self.process.start(play.info(seat))

    def ask(self, play: Play, seat: int) -> None:
        """Set it thinking ahead of `act`, so that it does so alongside the other seats."""
        if self._due is None:
            self.process.ask(play.observe(seat, self._pixels))
            self._due = time.monotonic() + self._patience

    def act(self, play: Play, seat: int) -> object:
        self.ask(play, seat)
        assert self._due is not None
        action = self.process.answer(self._due - time.monotonic())
        if action is LATE:
            return {}
        self._due = None
        if nonsense := objection(self._game.actions, action):
            raise BotFault("returned nonsense", nonsense)
        return action
