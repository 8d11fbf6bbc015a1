"""`kitchen-v1` behind the game contract."""

from arena.contract import Action, Play, Setup
from arena.kitchen import rules, spaces
from arena.kitchen.play import KitchenPlay
from arena.replay import Replay
from arena.simulation import SimulatedGame


class KitchenGame(SimulatedGame):
    id = rules.ID
    title = "a cooperative game of two cooks"
    briefing = ()
    cooperative = True
    touch = True
    tick_rate = 1 / rules.TICK_SECONDS
    frame_rate = 20
    seconds = 180
    maps = tuple(rules.MAPS)
    views = ("cook",)
    clip_size = spaces.CLIP_SIZE
    screen_size = spaces.CLIP_SIZE
    lessons = ()
    observations = spaces.OBSERVATIONS
    actions = spaces.ACTIONS

    def start(self, setup: Setup) -> Play:
        return KitchenPlay(setup)

    def clean(self, action: object) -> Action:
        return rules.clean(action)

    def measure(self, replay: Replay) -> list[dict[str, float | None]]:
        return [{}, {}]


GAME = KitchenGame()
