"""A function that plays a game folder's game under its interpreter, with all the rights of whoever runs it."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

from bots.sandbox.faults import BotFault
from bots.sandbox.log import HEAD, Log
from humanness.arena.contract import Game, Play
from humanness.arena.hosted.link import GuestFault, Link
from humanness.arena.spaces import objection

if TYPE_CHECKING:
    from humanness.arena.hosted.adapter import HostedGame
    from humanness.arena.hosted.play import HostedPlay


def is_agent_name(text: str) -> bool:
    return bool(re.fullmatch(r"\w+(\.\w+)*:\w+(\.\w+)*", text))


@dataclass(frozen=True)
class Agent:
    """A type of its own, so that no name from an upload or a form can become one by accident."""

    name: str  # module:function
    places: tuple[str, ...] = ()  # where else to look for the module, after the game's folder


class AgentPlayer:
    """It has a process of its own, so that it cannot disturb the environment's dice."""

    def __init__(self, game: Game, agent: Agent) -> None:
        game = cast("HostedGame", game)
        self._game, self._agent = game, agent
        self._link = Link(game.python, game.locate(), game.spec.memory_gb, agent.name, prints=True)
        self.log = Log()

    def _call(self, method: str, body: bytes = b"", **arguments: Any) -> Any:
        try:
            return self._link.call(method, body, **arguments)[0]
        except GuestFault as fault:
            raise BotFault("failed", str(fault)) from fault
        finally:
            self.log.add(self._link.printed(HEAD + 1))

    def sit(self, play: Play, seat: int) -> None:
        self._call("load", name=self._agent.name, seed=play.info(seat)["seed"], places=self._agent.places)

    def act(self, play: Play, seat: int) -> object:
        episodes = cast("HostedPlay", play).episodes
        value = self._call("act", episodes.body, seen=episodes.seen[seat].packed)
        action = value if isinstance(value, dict) else {"action": value}
        if nonsense := objection(self._game.actions, action):
            raise BotFault("returned nonsense", nonsense)
        return action

    def close(self) -> None:
        self._link.close()
