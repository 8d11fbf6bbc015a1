"""A match of a game folder's environment behind the game contract."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from reprlib import repr as brief
from typing import TYPE_CHECKING, Any

from humanness.arena.contract import Action, Controls, Frame, Observation, Setup
from humanness.arena.hosted.controls import HostedControls
from humanness.arena.hosted.episodes import Episodes
from humanness.arena.hosted.link import GuestFault, unpacked
from humanness.arena.hosted.pictures import fit
from humanness.arena.replay import Replay
from humanness.arena.simulation import Logged

if TYPE_CHECKING:
    from humanness.arena.hosted.adapter import HostedGame

ENGINE = "hosted 1"


class HostedPlay(Logged):
    def __init__(self, game: "HostedGame", setup: Setup) -> None:
        super().__init__(setup)
        self.game, facts = game, game.facts
        self.episodes = Episodes(game.spec, game.python, game.locate(), setup.seed)
        about = self.episodes.about
        if (about["agents"], about["actions"]) != (
            list(facts.agents),
            [asdict(each) for each in facts.actions],
        ):
            self.close()
            raise GuestFault(
                "the environment's agents or actions have changed since it was tried. Run `humanness game check` "
                "on its folder, and on a site add it as a new version."
            )
        self.is_drawn: Callable[[int], bool] = lambda tick: bool(setup.people)  # as it is played
        self.drawn: Frame | None = None  # the last tick. Without people, the next picture overwrites it
        self.ended = False  # whether that ended an episode, so that the next has not been shown yet
        self._now: Frame | None = None
        self._checks: list[int] = []
        self._keeper = None
        if not facts.repeats:
            from humanness.arena.hosted.kept import Keeper

            self._keeper = Keeper(game.picture_size, game.spec.tick_rate, setup.ticks)

    @property
    def over(self) -> bool:
        return self.tick >= self.setup.ticks

    def acting(self) -> tuple[int, ...]:
        return tuple(self.episodes.seen)

    def legal(self, seat: int) -> list[int] | None:
        return self.episodes.seen[seat].legal if seat in self.episodes.seen else None

    def info(self, seat: int) -> dict[str, Any]:
        game = self.game
        return {
            "seat": seat,
            "seed": self.setup.seed_for(seat),
            "map": {"name": self.setup.map},
            "rules": {
                "game": game.id,
                "ticks": self.setup.ticks,
                "tick_rate": game.tick_rate,
                "agent": game.facts.agents[seat],
                "actions": asdict(game.facts.actions[seat]),
                "idle": game.idle[seat],
            },
        }

    def observe(self, seat: int, pixels: bool = False) -> Observation:
        packed, legal = self.episodes.seen.get(seat, (None, None))
        seen = {"observation": unpacked(packed, self.episodes.body)}
        if legal is not None:
            seen["legal"] = list(legal)
        return seen | {"pixels": self.picture().copy()} if pixels else seen

    def picture(self) -> Frame:
        """What the seats act on next, at the game's `picture_size`."""
        if self._now is None:
            drawn = self.episodes.render() if self.drawn is None or self.ended else self.drawn
            self._now = fit(drawn, self.game.picture_size)
        return self._now

    def controls(self, seat: int) -> Controls:
        return HostedControls(self, seat)

    def advance(self, actions: Mapping[int, Action]) -> None:
        taken = {seat: self._allowed(seat, actions.get(seat) or {}) for seat in self.acting()}
        values = [self.game.value(taken.get(seat), seat) for seat in range(self.setup.seats)]
        for seat in taken:
            if (legal := self.legal(seat)) and values[seat] not in legal:
                values[seat] = legal[0]  # there is no passing
        self.log(taken, contact=False)  # so that no clip is ever cut by how it was played
        drawn, self.ended = self.episodes.step(values, bool(self._keeper) or self.is_drawn(self.tick + 1))
        self.drawn, self._now = drawn.copy() if self.setup.people and drawn is not None else drawn, None
        if self._keeper and self.drawn is not None:
            self._keeper.add(fit(self.drawn, self.game.picture_size))
        self.tick += 1
        self.turn = self.tick if self.game.turn_seconds else 0
        if self.tick % self.game.spec.tick_rate == 0:
            self._checks.append(self.episodes.digest)

    def _allowed(self, seat: int, action: Action) -> Action:
        if "action" not in action:
            return {}
        space, legal = self.game.facts.actions[seat], self.legal(seat)
        if (value := space.fit(action["action"])) is None:
            self.ignore(seat, f"{brief(action['action'])} is not among the actions ({space}).")
        elif legal and value not in legal:
            self.ignore(seat, f"the action mask rules out {value}.")
        else:
            return {"action": value}
        return {}

    def scores(self) -> list[float]:
        return [int(each) if each.is_integer() else round(each, 6) for each in self.episodes.returns]

    def has_left(self, replay: Replay) -> bool:
        """Whether this playback has ceased to be that match. It is known each second, and at the end."""
        if self.tick == replay.ticks:
            return self.episodes.digest != replay.final["digest"]
        return bool(self._checks) and self._checks[-1] != replay.data["checks"][len(self._checks) - 1]

    def finish(self) -> Replay:
        final = {"episodes": self.episodes.count, "digest": self.episodes.digest}
        data = {"pictures": self._keeper.finish()} if self._keeper else {"checks": self._checks}
        return self.replay(self.game.id, ENGINE, final, data)

    def close(self) -> None:
        self.episodes.close()
