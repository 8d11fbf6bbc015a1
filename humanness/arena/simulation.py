"""What the games share that are plain Python, and so play a replay back by playing its actions again."""

from abc import abstractmethod
from collections.abc import Generator, Iterator, Mapping, Sequence
from typing import Any, ClassVar

from humanness.arena.contract import Action, Frame, Game, Play, Setup, Size
from humanness.arena.errors import ReplayError
from humanness.arena.replay import Replay

ENGINE = "humanness 1"
MAX_IGNORED = 200  # lines a seat


class Logged(Play):
    """A match that keeps its actions for the replay, and its refused orders for the bot's author."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self._actions: list[list[Action | None]] = []
        self._contact: list[int] = []
        self._ignored: list[list[str]] = [[] for _ in range(setup.seats)]

    def log(self, actions: Mapping[int, Action], contact: bool) -> None:
        self._actions.append([actions.get(seat) for seat in range(self.setup.seats)])
        self._contact.append(int(contact))

    def ignore(self, seat: int, reason: str) -> None:
        lines = self._ignored[seat]
        if len(lines) < MAX_IGNORED:
            lines.append(f"Ignored at tick {self.tick}: {reason}")
        elif len(lines) == MAX_IGNORED:
            lines.append("Later ignored orders are not listed.")

    def ignored(self, seat: int) -> list[str]:
        return self._ignored[seat]

    def replay(self, game_id: str, engine: str, final: Any, data: dict[str, Any]) -> Replay:
        seed, map_name = self.setup.seed, self.setup.map
        return Replay(
            game_id, engine, seed, map_name, self._actions, self._contact, self.scores(), final, data
        )


class Simulation(Logged):
    """Its rules must give the same match on every machine and in every release: use whole numbers, and of
    `random.Random` only `random()`, whose sequence Python keeps."""

    game_id: ClassVar[str]

    @abstractmethod
    def step(self, actions: Mapping[int, Action]) -> bool:
        """Apply the rules for one tick. Returns whether the players were in contact."""

    @property
    @abstractmethod
    def decided(self) -> bool:
        """Whether the match has ended before its time."""

    @abstractmethod
    def state(self) -> Any:
        """Enough to tell one ending from another, as JSON holds it: lists, never tuples."""

    @abstractmethod
    def picture(self, seat: int, view: str, phase: float, size: Size | None = None) -> Frame:
        """For a clip, by default of `clip_size`. `phase` runs from 0 to 1 over the tick that was played last."""

    @property
    def over(self) -> bool:
        return self.tick >= self.setup.ticks or self.decided

    def acting(self) -> tuple[int, ...]:
        return tuple(range(self.setup.seats))

    def advance(self, actions: Mapping[int, Action]) -> None:
        self.log(actions, self.step(actions))
        self.tick += 1

    def finish(self) -> Replay:
        return self.replay(self.game_id, ENGINE, self.state(), {"ticks": self.setup.ticks})

    def close(self) -> None:
        pass


def replayed(game: Game, replay: Replay) -> Iterator[Any]:
    """The game's one `Simulation`: at the start, and again after each tick."""
    if replay.engine != ENGINE:
        raise ReplayError(f"the replay was recorded by {replay.engine}, and this is {ENGINE}")
    play = game.start(Setup(replay.seed, replay.map, replay.data["ticks"], len(replay.scores)))
    assert isinstance(play, Simulation)
    yield play
    for actions in replay.actions:
        play.advance({seat: action for seat, action in enumerate(actions) if action is not None})
        if play.tick == replay.ticks and play.state() != replay.final:
            raise ReplayError("the playback has left the recorded match")
        yield play


class SimulatedGame(Game):
    """A game whose `start` gives a `Simulation`."""

    def frames(
        self, replay: Replay, seat: int, view: str, moments: Sequence[float], size: Size | None = None
    ) -> Generator[Frame]:
        states = replayed(self, replay)
        play = next(states)
        for moment in moments:
            while play.tick < moment:
                next(states)
            yield play.picture(seat, view, 1 - (play.tick - moment), size)
