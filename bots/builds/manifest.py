"""`bot.toml`."""

import json
import re
import unicodedata
from difflib import get_close_matches
from typing import Any

from bots.builds.contents import BuildError, quoted
from bots.protocol import PROTOCOL
from humanness.arena.errors import SetupError
from humanness.arena.games import GAMES, find_game
from humanness.nesting import read_toml

MAX_NAME = 60
_MAX_BYTES = 10_000
_EXAMPLES = {"protocol": str(PROTOCOL), "name": '"My bot"', "game": '"bases-v1"'}


def _parse(content: bytes) -> dict[str, Any]:
    if len(content) > _MAX_BYTES:
        raise BuildError(f"bot.toml is over {_MAX_BYTES} bytes.")
    try:
        return read_toml(re.sub(r"\r+\n?", "\n", content.decode(json.detect_encoding(content))))
    except UnicodeError as error:
        raise BuildError("bot.toml is not UTF-8 text. Save it as UTF-8.") from error
    except ValueError as error:
        raise BuildError(f"bot.toml is not valid TOML: {str(error)[:200]}.") from error


def clean_name(name: object) -> str:
    if not isinstance(name, str):
        raise BuildError(f"the name in bot.toml must be text in quotes, as in name = {_EXAMPLES['name']}.")
    name = re.sub("[ \xa0]+", " ", unicodedata.normalize("NFC", name)).strip()
    if not name or len(name) > MAX_NAME or not name.isprintable():
        raise BuildError(f"a bot's name is 1 to {MAX_NAME} printable characters, not {quoted(name)}.")
    return name


def read_manifest(content: bytes) -> tuple[str, str]:
    """The bot's name and game."""
    fields = _parse(content)
    # Before the keys, since a later protocol may have others.
    if "protocol" in fields and (type(fields["protocol"]) is not int or fields["protocol"] != PROTOCOL):
        raise BuildError(f"bot.toml must say protocol = {PROTOCOL}, the only one that this release speaks.")
    for key in fields:
        if key not in _EXAMPLES:
            nearest = get_close_matches(key.lower()[:80], _EXAMPLES, n=1, cutoff=0)[0]
            raise BuildError(
                f"bot.toml has the unknown key {quoted(key)}. The nearest is {nearest!r}; "
                f"the keys are {', '.join(_EXAMPLES)}."
            )
    for key, example in _EXAMPLES.items():
        if key not in fields:
            raise BuildError(f"bot.toml has no {key}. Add a line such as {key} = {example}.")
    game = fields["game"]
    if not isinstance(game, str):
        raise BuildError(f"the game in bot.toml must be text in quotes, as in game = {_EXAMPLES['game']}.")
    if not (game.isprintable() and find_game(game)):
        raise BuildError(f"bot.toml names an {SetupError.unknown('game', game[:80], GAMES)}")
    return clean_name(fields["name"]), game


def fitted_name(text: str, otherwise: str) -> str:
    """A name that a manifest allows, from a folder's. Of a long one the end is kept, which tells runs apart."""
    return "".join(filter(str.isprintable, text))[-MAX_NAME:].strip() or otherwise


def write_manifest(name: str, game_id: str) -> bytes:
    return (
        f'protocol = {PROTOCOL}\nname = {json.dumps(name, ensure_ascii=False)}\ngame = "{game_id}"\n'.encode()
    )
