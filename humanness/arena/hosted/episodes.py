"""An environment that never ends: when one episode is over, the next begins."""

import hashlib
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from humanness.arena.contract import Frame
from humanness.arena.hosted.link import GuestFault, Link

if TYPE_CHECKING:
    from humanness.arena.hosted.spec import Spec


class Seen(NamedTuple):
    packed: Any  # with the numbers of its arrays in `Episodes.body`
    legal: list[int] | None  # where the environment has an action mask


def episode_seed(seed: int, earlier: int) -> int:
    """The first episode has the match's own. A later one has a hash, so that it is no other match's first."""
    return (
        int.from_bytes(hashlib.sha256(f"{seed} episode {earlier}".encode()).digest()[:4]) >> 1
        if earlier
        else seed
    )


class Episodes:
    def __init__(self, spec: "Spec", python: str, folder: Path, seed: int) -> None:
        self._link, self._seed = Link(python, folder, spec.memory_gb), seed
        self.count = 0  # begun
        self.digest = 0  # of every observation and reward so far
        self.seen: dict[int, Seen] = {}  # by the seats that act next
        self.body = b""
        try:
            self.about: dict[str, Any] = self._make(spec)
            self.returns = [0.0] * len(self.about["agents"])
            self.begin()
        except BaseException:
            self.close()
            raise

    def _make(self, spec: "Spec") -> Any:
        try:
            return self._link.call("make", env=spec.env, options=spec.options)[0]
        except GuestFault as fault:
            for key in spec.options.keys() & vars(spec):  # typed at the end of game.toml
                if f"keyword argument {key!r}" in str(fault):
                    raise GuestFault(
                        f"{fault} In game.toml, {key} belongs above the line [options]."
                    ) from fault
            raise

    def begin(self) -> None:
        self._take(*self._link.call("reset", seed=episode_seed(self._seed, self.count)))
        self.count += 1
        if not self.seen:
            raise GuestFault("the environment has no agent that can act after reset.")

    def step(self, values: list[Any], draw: bool = False) -> tuple[Frame | None, bool]:
        """`values` has an action for every seat. Gives the picture, if asked, and whether an episode ended in it."""
        report, body = self._link.call("step", values=values, draw=draw)
        self._take(report, body)
        picture = self._link.picture(report["drawn"]) if draw else None
        if ended := not self.seen:
            self.begin()
        return picture, ended

    def _take(self, report: dict[str, Any], body: bytes) -> None:
        self.seen = {seat: Seen(packed, legal) for seat, packed, legal in report["seen"]}
        self.body, self.digest = body, report["digest"]
        self.returns = [sum(pair) for pair in zip(self.returns, report["rewards"], strict=True)]

    def render(self) -> Frame:
        return self._link.picture(self._link.call("render")[0]).copy()

    def close(self) -> None:
        self._link.close()
