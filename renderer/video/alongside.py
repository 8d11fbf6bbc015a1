"""Films a game folder's match as it is played, since starting and stepping an environment twice is dear."""

import math
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from typing import Any, cast

from humanness.arena.contract import Frame, Game, Play, Setup
from humanness.arena.hosted.adapter import HostedGame, is_drawn
from humanness.arena.loop import Player, ticks_of
from humanness.arena.replay import Replay
from renderer.video.film import Film


def film_before(game: Game, setup: Setup, clip: dict[str, Any]) -> Film:
    """Such a match has no contact and lasts its whole time, so its clip's cut is known before it starts."""
    return Film(
        Replay(game.id, "", setup.seed, setup.map, [[]] * setup.ticks, [0] * setup.ticks, [], None, {}),
        **clip,
    )


def run_filmed(
    film: Film,
    encode: Callable[[Iterator[Frame]], None],
    game: Game,
    setup: Setup,
    players: Sequence[Player],
    between: Callable[[Play], None],
) -> Replay:
    """As `run_match`. The match moves on whenever `encode` asks for a frame."""
    game, shown = cast(HostedGame, game), {math.ceil(moment) for moment in film.moments}
    with closing(game.start(setup)) as play:
        play.is_drawn, ticks = is_drawn(shown), ticks_of(game, play, players, between)
        pictures: Generator[Any] = (play.drawn for tick in ticks if tick in shown)
        encode(film.composed(game.views_of(pictures, film.seats, film.moments, film.view_size)))
        for _ in ticks:  # those after the clip
            pass
        return play.finish()
