"""`--game DIR`, for the verbs that read plays or builds of a game folder's game."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from humanness_site.cli.output import fail, refuse

if TYPE_CHECKING:
    from humanness.arena.contract import Game

GameOption = Annotated[
    Path | None, typer.Option("--game", metavar="DIR", help="The game's folder, unless it is built in.")
]


def use_game(folder: Path | None) -> None:
    """From now on, `get_game` finds the folder's game."""
    if folder:
        game_named(str(folder))


def game_named(word: str) -> "Game":
    """By its id or its folder. A built-in id wins over a folder of that name, which `./NAME` still reaches."""
    from humanness.arena.errors import SetupError
    from humanness.arena.games import GAMES, get_game
    from humanness.process.supervisor import MatchFailed

    try:
        if word in GAMES or not (os.sep in word or os.path.lexists(word)):
            return get_game(word)
        from humanness.facade.games import open_game

        return open_game(word)
    except SetupError as error:
        refuse(error)
    except MatchFailed as error:
        fail(error)


def with_hint(error: Exception) -> str:
    return f"{error} For a game of your own, add --game DIR." if "unknown game" in str(error) else str(error)
