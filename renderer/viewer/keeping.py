"""Keeps a journal while bots play a match."""

import time
from collections.abc import Sequence

from bots.hosted.agent import AgentPlayer
from bots.sandbox import BotFault
from bots.sandbox.player import BuildPlayer
from humanness.arena.contract import Play
from humanness.arena.loop import Player
from renderer.viewer.journal import Journal, Onlooker


class Keeper:
    """Plays every seat, through the players that it is given, and notes what each does."""

    def __init__(self, journal: Journal, players: Sequence[Player], bots: Sequence[object]) -> None:
        self._journal, self._players = journal, players
        self._builds = {seat: bot.process for seat, bot in enumerate(bots) if isinstance(bot, BuildPlayer)}
        self._agents = {seat: bot for seat, bot in enumerate(bots) if isinstance(bot, AgentPlayer)}
        self._onlooker = Onlooker(journal)
        self._play: Play | None = None

    def sit(self, play: Play, seat: int) -> None:
        self._play = play
        try:
            self._players[seat].sit(play, seat)
        finally:
            self._note_output(0, seat)

    def look(self) -> None:
        if self._play:
            self._onlooker.look(self._play)

    def act(self, play: Play, seat: int) -> object:
        began = time.perf_counter()
        try:
            return self._players[seat].act(play, seat)
        except BotFault:
            self._journal.replay = play.finish() if play.tick else None  # while the game still runs
            raise
        finally:
            build = self._builds.get(seat)
            seconds = build.meter.spent if build else time.perf_counter() - began
            self._journal.seats[seat].ms[play.tick] = round(seconds * 1000, 2)
            self._note_output(play.tick, seat)

    def _note_output(self, tick: int, seat: int) -> None:
        bot = self._builds.get(seat) or self._agents.get(seat)
        if bot and bot.log and (text := bot.log.take()):
            printed = self._journal.seats[seat].printed
            printed[tick] = printed.get(tick, "") + text
