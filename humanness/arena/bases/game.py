"""`bases-v1` behind the game contract."""

from collections.abc import Iterator

from humanness.arena.bases import measures, rules, spaces
from humanness.arena.bases.controls import LESSONS
from humanness.arena.bases.maps import MAPS
from humanness.arena.bases.play import BasesPlay
from humanness.arena.contract import Action, Play, Setup, Stretch
from humanness.arena.phrases import gettext_noop
from humanness.arena.replay import Replay
from humanness.arena.simulation import SimulatedGame, replayed


class Bases(SimulatedGame):
    id = rules.ID
    title = "a real-time strategy game of bases and armies"
    briefing = (
        gettext_noop(
            "Destroy every enemy unit, or lead when the time is up. There is a point each for having most units, "
            "most bases and most health. Your units are white and your bases gold. The enemy's are dark and hollow."
        ),
        gettext_noop(
            "Walk onto a base to take it. A grey cross is one that nobody holds. Each of your bases makes a unit "
            "every 24 seconds, and heals a unit that stands on it."
        ),
        gettext_noop(
            "Arrows are attackers, which hit harder. Shields are defenders, which last longer. A unit fights an "
            "enemy that you send it at, or that blocks its way. One that stands idle does not hit back."
        ),
    )
    legend = gettext_noop(
        "In each view, that player has the solid white units and the gold bases, and their opponent has the dark, "
        "hollow ones. Bases make units; arrows are attackers and shields are defenders."
    )
    score_label = gettext_noop("Points: one each for most units, most bases and most health")
    tick_rate = rules.TICK_RATE
    frame_rate = 20
    seconds = 300
    clip_speed = 4
    lull = 30  # A march across the map takes longer still.
    maps = tuple(MAPS)
    views = ("map",)
    clip_size = rules.CLIP_SIZE
    screen_size = rules.SCREEN_SIZE
    lessons = LESSONS
    observations = spaces.OBSERVATIONS
    actions = spaces.ACTIONS
    measures = measures.MEASURES

    def start(self, setup: Setup) -> Play:
        return BasesPlay(setup)

    def clean(self, action: object) -> Action:
        return rules.clean(action)

    def measure(self, replay: Replay) -> list[dict[str, float | None]]:
        return measures.measure(replayed(self, replay))

    def watch(self, replay: Replay, ticks: int) -> Iterator[list[Stretch]]:
        return measures.watch(replayed(self, replay), ticks)


GAME = Bases()
