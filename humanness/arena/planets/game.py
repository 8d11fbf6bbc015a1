"""`planets-v1` behind the game contract."""

from collections.abc import Iterator

from humanness.arena.contract import Action, Play, Setup, Stretch
from humanness.arena.phrases import gettext_noop
from humanness.arena.planets import rules, spaces, tutorial
from humanness.arena.planets.maps import DESIGNS
from humanness.arena.planets.measures import MEASURES, measure, watch
from humanness.arena.planets.play import PlanetsPlay
from humanness.arena.replay import Replay
from humanness.arena.simulation import SimulatedGame, replayed


class Planets(SimulatedGame):
    id = rules.ID
    title = "a real-time strategy game of planets and fleets"
    briefing = tutorial.BRIEFING
    legend = tutorial.LEGEND
    score_label = gettext_noop("Planets held, with those of an ally")
    seats = (2, 3, 4, 5, 6)
    seat_names = rules.FACTIONS
    tick_rate = rules.TICK_RATE
    frame_rate = 20
    lull = 30
    seconds = 300
    clip_speed = 3
    maps = tuple(DESIGNS)
    views = ("overhead",)
    clip_size = rules.CLIP_SIZE
    screen_size = rules.SCREEN_SIZE
    lessons = tutorial.LESSONS
    observations = spaces.OBSERVATIONS
    actions = spaces.ACTIONS
    measures = MEASURES

    def maps_for(self, seats: int) -> tuple[str, ...]:
        return tuple(name for name, design in DESIGNS.items() if seats in design.homes)

    def seat_colour(self, seat: int) -> tuple[int, int, int]:
        from humanness.arena.planets.sprites import COLOURS  # a headless match never loads the drawing

        return COLOURS[seat]

    def start(self, setup: Setup) -> Play:
        return PlanetsPlay(setup)

    def clean(self, action: object) -> Action:
        return rules.clean(action)

    def measure(self, replay: Replay) -> list[dict[str, float | None]]:
        return measure(replayed(self, replay))

    def watch(self, replay: Replay, ticks: int) -> Iterator[list[Stretch]]:
        return watch(replayed(self, replay), ticks)


GAME = Planets()
