"""A build in a seat of the match loop."""

from pathlib import Path

from bots.sandbox.faults import BotFault
from bots.sandbox.process import BotProcess
from humanness.arena.contract import Game, Play
from humanness.arena.spaces import objection


class BuildPlayer:
    """Its process starts at once, so that the bot loads while the game does."""

    def __init__(self, game: Game, folder: Path, *, unconfined: bool = False) -> None:
        self.process = BotProcess(folder, unconfined=unconfined)
        self._game = game
        self._owes_answer = False

    def sit(self, play: Play, seat: int) -> None:
        self._pixels = self.process.start(play.info(seat))

    def ask(self, play: Play, seat: int) -> None:
        """Set it thinking ahead of `act`, so that it does so alongside the other seats."""
        if not self._owes_answer:
            self.process.ask(play.observe(seat, self._pixels))
            self._owes_answer = True

    def act(self, play: Play, seat: int) -> object:
        self.ask(play, seat)
        action = self.process.answer()
        self._owes_answer = False
        if nonsense := objection(self._game.actions, action):
            raise BotFault("returned nonsense", nonsense)
        return action
