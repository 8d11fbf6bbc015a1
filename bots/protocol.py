"""The interface that every bot has, and how one fills a seat."""

from collections.abc import Callable
from typing import Any, Protocol

from humanness.arena.contract import Play

PROTOCOL = 1


class Bot(Protocol):
    """Made as `Bot(info)`. One whose attribute `pixels` is true gets its picture in each observation."""

    def act(self, observation: dict[str, Any]) -> dict[str, Any]: ...


BotFactory = Callable[[dict[str, Any]], Bot]


class BotPlayer:
    """A bot in a seat of the match loop."""

    def __init__(self, factory: BotFactory) -> None:
        self._factory = factory

    def sit(self, play: Play, seat: int) -> None:
        self._bot = self._factory(play.info(seat))
        self._pixels = bool(getattr(self._bot, "pixels", False))

    def act(self, play: Play, seat: int) -> object:
        return self._bot.act(play.observe(seat, self._pixels))
