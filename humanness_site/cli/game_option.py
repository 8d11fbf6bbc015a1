"""`--game DIR`, for the verbs that read plays or builds of a game folder's game."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from humanness_site.cli.output import fail, refuse

if TYPE_CHECKING:
    from humanness.arena.contract import Game

GameOption = Annotated[
    Path | None, typer.Option("--game", metavar="DIR", help="The game's folder, unless it is built in.")
]


def use_game(folder: Path | None) -> str | None:
    """From now on, `get_game` finds the folder's game. Gives its id."""
    return game_named(str(folder)).id if folder else None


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
        refuse(with_hint(error, "For a game of your own, give its folder."))
    except MatchFailed as error:
        fail(error)


def with_hint(error: Exception, hint: str = "For a game of your own, add --game DIR.") -> str:
    """Adds the way forward to an error about an unknown game. `hint` is for when no game folder was given."""
    from humanness.arena.games import GAMES, known_ids

    if not (unknown := re.search(r"unknown game '([^']*)'", text := str(error))):
        return text
    if not (given := [each for each in known_ids() if each not in GAMES]):
        return f"{text} {hint}"
    way = (
        f'To let the bot play that, set game = "{given[-1]}" in bot.toml.'
        if "bot.toml names" in text
        else f"Plays need the folder as it was for {unknown[1]}, so keep each version's in a file of their own."
    )
    return f"{text[: unknown.end()]}. The game folder is {given[-1]}. {way}"
