"""How a job names the bot in each seat, and how the child gets it back."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from bots.builds.build import Build, extract
from bots.builtin import get_bot
from bots.hosted.agent import Agent, AgentPlayer
from bots.protocol import BotPlayer
from bots.sandbox.player import BuildPlayer
from humanness.arena.contract import Game
from humanness.arena.errors import SetupError


def seat_bots(bots: Sequence[str | Build | Agent | None]) -> tuple[list[Any], bytes]:
    """A job's `bots`, and its body. A name or None stays as it is; a build points into the body."""
    entries: list[Any] = []
    body = b""
    for bot in bots:
        if isinstance(bot, Build):
            entries.append({"game": bot.game, "start": len(body), "end": len(body) + len(bot.archive)})
            body += bot.archive
        elif isinstance(bot, Agent):
            entries.append({"agent": bot.name, "places": bot.places})
        else:
            entries.append(bot)
    return entries, body


def make_player(
    stack: ExitStack,
    game: Game,
    seat: int,
    entry: Any,
    body: bytes,
    *,
    unconfined: bool = False,
) -> BotPlayer | BuildPlayer | AgentPlayer:
    """A build is unpacked in the child's scratch folder, and its process ends with `stack`."""
    if isinstance(entry, str):
        return BotPlayer(get_bot(game.id, entry))
    if "agent" in entry:
        return stack.enter_context(closing(AgentPlayer(game, Agent(entry["agent"], entry["places"]))))
    if entry["game"] != game.id:
        raise SetupError(f"the build in seat {seat} plays {entry['game']}, not {game.id}.")
    folder = Path.cwd() / f"build{seat}"
    extract(body[entry["start"] : entry["end"]], folder)
    player = BuildPlayer(game, folder, unconfined=unconfined)
    stack.callback(player.process.close)
    return player
