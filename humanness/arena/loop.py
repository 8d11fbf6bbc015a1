"""The match loop, the same for recorded and live play."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from typing import Protocol

from humanness.arena.contract import Game, Play, Setup
from humanness.arena.replay import Replay


class Player(Protocol):
    """Whoever fills a seat."""

    def sit(self, play: Play, seat: int) -> None: ...

    def act(self, play: Play, seat: int) -> object: ...


def run_match(
    game: Game, setup: Setup, players: Sequence[Player], between: Callable[[Play], None] = lambda play: None
) -> Replay:
    """Play to the end. `between` runs before each tick: it may report progress, or wait for the clock."""
    with closing(game.start(setup)) as play:
        for _ in ticks_of(game, play, players, between):
            pass
        return play.finish()


def ticks_of(
    game: Game, play: Play, players: Sequence[Player], between: Callable[[Play], None]
) -> Iterator[int]:
    """Plays a tick each time that it is asked, and gives the number played."""
    for seat, player in enumerate(players):
        player.sit(play, seat)
    while not play.over:
        between(play)
        play.advance({seat: game.clean(players[seat].act(play, seat)) for seat in play.acting()})
        yield play.tick
