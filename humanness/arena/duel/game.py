"""`duel-v1` behind the game contract.

The engine's modules are imported where they are used, so that a web or Celery process, which only reads the
facts below, never loads the engine.
"""

from collections.abc import Generator, Iterator, Sequence
from importlib.util import find_spec

from humanness.arena.contract import Action, Frame, Game, Play, Setup, Size, Stretch
from humanness.arena.duel import rules, spaces
from humanness.arena.duel.controls import LESSONS
from humanness.arena.duel.maps import ARENAS
from humanness.arena.duel.measures import MEASURES, measure, watch
from humanness.arena.errors import SetupError
from humanness.arena.phrases import gettext_noop
from humanness.arena.replay import Replay


class Duel(Game):
    id = rules.ID
    title = "a one-against-one shooter"
    warning = gettext_noop("The game shows cartoon gun violence, with blood and flashing lights.")
    briefing = (
        gettext_noop("Shoot your opponent more often than they shoot you. Whoever dies comes back at once."),
    )
    score_label = gettext_noop("Kills, less one for each time that a player killed themselves")
    tick_rate = frame_rate = rules.TICK_RATE
    seconds = 60
    maps = tuple(ARENAS)
    views = ("first-person", "chase")
    clip_size = rules.CLIP_SIZE
    screen_size = rules.SCREEN_SIZE
    field_of_view = rules.FIELD_OF_VIEW
    lessons = LESSONS
    observations = spaces.OBSERVATIONS
    actions = spaces.ACTIONS
    measures = MEASURES

    def missing(self) -> str:
        if find_spec("vizdoom"):
            return ""
        return (
            f"{self.id} needs ViZDoom, which is not installed. The other games work without it. It runs on Python "
            "3.11 to 3.14, and has to be compiled except on Linux (x86-64 or Arm) and on Macs with Apple silicon. "
            "To install it: pip install vizdoom==1.3.2"
        )

    def start(self, setup: Setup) -> Play:
        from humanness.arena.duel.play import DuelPlay

        return DuelPlay(setup)

    def clean(self, action: object) -> Action:
        return rules.clean(action)

    def frames(
        self, replay: Replay, seat: int, view: str, moments: Sequence[float], size: Size | None = None
    ) -> Generator[Frame]:
        if lack := self.missing():
            raise SetupError(lack)
        from humanness.arena.duel.playback import frames

        return frames(replay, seat, view, moments, size or self.clip_size)

    def measure(self, replay: Replay) -> list[dict[str, float | None]]:
        return measure(replay)

    def watch(self, replay: Replay, ticks: int) -> Iterator[list[Stretch]]:
        return watch(replay, ticks)


GAME = Duel()
