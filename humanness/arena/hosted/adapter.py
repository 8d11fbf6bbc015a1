"""A game folder behind the game contract. Only `start` and `frames` run the environment."""

import math
import sys
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from functools import cached_property
from itertools import tee
from pathlib import Path
from reprlib import repr as brief
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from humanness.arena.cleaning import flat
from humanness.arena.contract import Action, Deeds, Frame, Game, Lesson, Setup, Size, Stretch
from humanness.arena.errors import ReplayError, SetupError
from humanness.arena.hosted import keys
from humanness.arena.hosted.actions import ActionSpace
from humanness.arena.hosted.measures import MEASURES, measure
from humanness.arena.hosted.pictures import CAPTION, captioned, fit, fitted_size
from humanness.arena.hosted.play import ENGINE, HostedPlay
from humanness.arena.phrases import gettext_noop as _
from humanness.arena.replay import Replay
from humanness.arena.spaces import Anything, Numbers, Picture, Record

if TYPE_CHECKING:
    from humanness.arena.hosted.facts import Facts
    from humanness.arena.hosted.spec import Spec

LEAD_IN = 12  # ticks drawn before a clip's first, since exhaust and the like fade only as they are drawn
TURN_FRAMES = 10  # a second at least, so that a move shows promptly and a clock runs


def is_drawn(wanted: set[int]) -> Callable[[int], bool]:
    """Which ticks to draw, for a clip that shows these."""
    first = min(wanted)
    return lambda tick: tick in wanted or first - LEAD_IN <= tick < first


def _owned(picture: Frame) -> Frame:
    """One that the environment's next picture does not overwrite."""
    return picture if picture.flags.owndata else picture.copy()


class HostedGame(Game):
    score_label = _("Reward")
    touch = True
    lull = 5
    maps = ("default",)
    views = ("render",)
    measures = MEASURES

    def __init__(self, spec: "Spec", facts: "Facts", hash: str, locate: Callable[[], Path]) -> None:
        """`locate` gives the folder, and is called only once a child is about to need it."""
        self.spec, self.facts, self.hash, self.locate = spec, facts, hash, locate
        self.alive: Callable[[], None] = lambda: None  # called at every tick of a playback, drawn or not
        self.id, self.title, self.seconds, self.repeats = spec.id, spec.title, spec.seconds, facts.repeats
        self.briefing = tuple(each.strip() for each in spec.briefing.split("\n\n") if each.strip())
        self.legend, self.warning = spec.legend, spec.warning
        self.seats = (len(facts.agents),)
        self.names = spec.seat_names or facts.agents
        self.seat_names = self.names if len(self.names) > 2 else ()
        self.tick_rate = self.frame_rate = spec.tick_rate
        if facts.form == "turns":
            self.turn_seconds = spec.turn_seconds
            self.frame_rate *= math.ceil(TURN_FRAMES / spec.tick_rate)
        self.picture_size = width, height = fitted_size(facts.picture)
        self._caption = CAPTION if len(facts.agents) > 1 or self.turn_seconds else 0
        self.clip_size = self.screen_size = width, height + self._caption
        self.observations = Record(
            {"observation": Anything(), "legal": Anything(), "pixels": Picture(width, height)}, ("legal",)
        )
        self.actions = Record(
            {"action": Numbers(tuple({len(each.low) for each in facts.actions}))}, ("action",)
        )
        self._check()
        fitted = [space.fit(spec.idle) for space in facts.actions]
        self.idle = [
            space.rest() if own is None else own for space, own in zip(facts.actions, fitted, strict=True)
        ]
        self.lessons = tuple(
            Lesson(keys.label(chord := keys.chord(text)), binding.does or self._does(binding.action), chord)
            for text, binding in spec.keys.items()
        )

    def _check(self) -> None:
        spec, spaces = self.spec, self.facts.actions
        if len(self.names) != len(spaces):
            raise SetupError(
                f"game.toml: seat_names needs one name for each of {', '.join(self.facts.agents)}, "
                f"and has {len(self.names)}."
            )
        named = {f"keys.{text}": binding.action for text, binding in spec.keys.items()}
        for where, value in (named if spec.idle is None else {"idle": spec.idle} | named).items():
            fits = [flat(fitted) or [] for space in spaces if (fitted := space.fit(value)) is not None]
            # A box's bounds are often single-precision, so that 0.4 is a hair outside one that ends at 0.4.
            if not any(math.dist(each, flat(value) or []) < 1e-4 for each in fits):
                raise SetupError(f"game.toml: {where} is {brief(value)}, and the actions are {spaces[0]}.")

    def _does(self, action: Any) -> str:
        meanings = dict(enumerate(self.facts.meanings)) if isinstance(action, int) else {}
        return meanings[action].capitalize() if meanings and action in meanings else f"Action {action}"

    @property
    def folder(self) -> str:
        return "hosted"

    @property
    def python(self) -> str:
        return self.facts.python or sys.executable

    def missing(self) -> str:
        if Path(self.python).is_file():
            return ""
        return (
            f"{self.id} runs under {self.python}, which this machine does not have. Install it at that path."
        )

    def ticket(self) -> dict[str, Any]:
        spec, facts = self.spec.model_dump(mode="json"), self.facts.model_dump(mode="json")
        return {"spec": spec | {"id": self.id}, "facts": facts, "hash": self.hash, "path": str(self.locate())}

    @classmethod
    def from_ticket(cls, ticket: dict[str, Any]) -> "HostedGame":
        """Its values have been checked already, and loading pydantic would add a twentieth to a recording."""
        spec: Any = SimpleNamespace(**ticket["spec"])
        facts: Any = SimpleNamespace(**ticket["facts"])
        spec.keys = {text: SimpleNamespace(**binding) for text, binding in spec.keys.items()}
        facts.actions = [ActionSpace(**each) for each in facts.actions]
        return cls(spec, facts, ticket["hash"], lambda: Path(ticket["path"]))

    def start(self, setup: Setup) -> HostedPlay:
        return HostedPlay(self, setup)

    def clean(self, action: object) -> Action:
        """Seats may differ in their actions, so the match itself holds each to its own."""
        if not isinstance(action, dict) or not (numbers := flat(action.get("action"))):
            return {}
        plain = [int(each) if each.is_integer() and abs(each) < 2**53 else each for each in numbers]
        return {"action": plain if len(plain) > 1 else plain[0]}

    def value(self, action: Action | None, seat: int) -> Any:
        """What the environment is given for an action of a replay."""
        return action["action"] if action else self.idle[seat]

    def measure(self, replay: Replay) -> list[dict[str, float | None]]:
        return [
            measure(
                [self.value(tick[seat], seat) for tick in replay.actions if tick[seat] is not None],
                self.idle[seat],
                self.tick_rate,
            )
            for seat in range(self.seats[0])
        ]

    def watch(self, replay: Replay, ticks: int) -> Iterator[list[Stretch]]:
        for start in range(0, replay.ticks - ticks + 1, ticks):
            stretches = []
            for seat, actions in enumerate(zip(*replay.actions[start : start + ticks], strict=True)):
                values = [self.value(each, seat) for each in actions if each is not None]
                deeds = [None if each is None else self._in_words(each, seat) for each in actions]
                stretches.append(Stretch(deeds, measure(values, self.idle[seat], self.tick_rate)))
            yield stretches

    def _in_words(self, action: Action, seat: int) -> Deeds:
        value, idle = self.value(action, seat), self.idle[seat]
        if isinstance(idle, int):  # one of a few actions
            is_idle = value == idle and not self.turn_seconds
            named = (each.does for each in self.spec.keys.values() if each.action == value and each.does)
            return {} if is_idle else {f"chooses “{next(named, self._does(value))}”": 1}
        parts = enumerate(zip(flat(value) or [], flat(idle) or [], strict=True))
        return {
            f"moves action[{index}]{self._keys_of.get(index, '')}": part - rest
            for index, (part, rest) in parts
            if part != rest
        }

    @cached_property
    def _keys_of(self) -> dict[int, str]:
        """For each number of an action, what the keys that set only that number are said to do."""
        named: dict[int, list[str]] = {}
        for key in self.spec.keys.values():
            parts = enumerate(zip(flat(key.action) or [], flat(self.idle[0]) or [], strict=False))
            if len(moved := [index for index, (part, rest) in parts if part != rest]) == 1 and key.does:
                named.setdefault(moved[0], []).append(f"“{key.does}”")
        return {index: f" ({' or '.join(dict.fromkeys(words))})" for index, words in named.items()}

    def view(self, picture: Frame, seat: int, word: str, size: Size, aside: str = "") -> Frame:
        """Every seat has the same picture, so a caption says which player is meant."""
        height = round(self._caption * size[0] / self.clip_size[0])
        picture = fit(picture, (size[0], size[1] - height))
        return captioned(picture, size, height, f"{word}: {self.names[seat]}", aside) if height else picture

    def frames(
        self, replay: Replay, seat: int, view: str, moments: Sequence[float], size: Size | None = None
    ) -> Generator[Frame]:
        with closing(self.frames_of(replay, [seat], view, moments, size)[0]) as lent:
            yield from map(_owned, lent)

    def frames_of(
        self,
        replay: Replay,
        seats: Sequence[int],
        view: str,
        moments: Sequence[float],
        size: Size | None = None,
    ) -> list[Generator[Frame]]:
        return self.views_of(
            self._pictures(replay, {math.ceil(each) for each in moments}), seats, moments, size
        )

    def views_of(
        self, pictures: Generator[Frame], seats: Sequence[int], moments: Sequence[float], size: Size | None
    ) -> list[Generator[Frame]]:
        """`pictures` has one for each tick in which a moment falls. All the seats share them."""
        size = size or self.clip_size
        room = size[0], size[1] - round(self._caption * size[0] / self.clip_size[0])

        def shown(seat: int, source: Iterator[Frame]) -> Generator[Frame]:
            last = 0
            with closing(pictures):
                for tick in map(math.ceil, moments):
                    if tick != last:
                        last, frame = tick, self.view(next(source), seat, "Watch", size)
                    yield frame

        fitted = (fit(picture, room) for picture in pictures)
        sources = tee(map(_owned, fitted), len(seats)) if len(seats) > 1 else [fitted]
        return [shown(seat, source) for seat, source in zip(seats, sources, strict=True)]

    def _pictures(self, replay: Replay, ticks: set[int]) -> Generator[Frame]:
        if replay.engine != ENGINE:
            raise ReplayError(f"the replay was recorded by {replay.engine}, and this is {ENGINE}")
        if "pictures" in replay.data:
            from humanness.arena.hosted.kept import kept_pictures

            yield from kept_pictures(replay.data["pictures"], ticks, self.alive)
            return
        with closing(self.start(Setup(replay.seed, replay.map, replay.ticks, self.seats[0]))) as play:
            play.is_drawn = is_drawn(ticks)
            for actions in replay.actions[: max(ticks)]:
                self.alive()
                play.advance({seat: action for seat, action in enumerate(actions) if action})
                if play.has_left(replay):
                    raise ReplayError(
                        f"the playback has left the recorded match by tick {play.tick}. The environment has "
                        "changed, or does not always repeat from a seed: then set repeats = false in game.toml"
                    )
                if play.tick in ticks and play.drawn is not None:
                    yield play.drawn
