"""`kitchen-v1` behind the game contract."""

from collections.abc import Iterator

from humanness.arena.contract import Action, Play, Setup, Stretch
from humanness.arena.kitchen import rules, spaces
from humanness.arena.kitchen.controls import LESSONS
from humanness.arena.kitchen.measures import MEASURES, measure, watch
from humanness.arena.kitchen.play import KitchenPlay
from humanness.arena.phrases import gettext_noop as _
from humanness.arena.replay import Replay
from humanness.arena.simulation import SimulatedGame, replayed


class KitchenGame(SimulatedGame):
    id = rules.ID
    title = "a cooperative game of two cooks"
    briefing = (
        _(
            "You and your partner share a kitchen and one score. Serve as many soups as you can. "
            "You are the bright cook with the tall hat, and your partner is grey."
        ),
        _(
            "Put three onions in a pot, and let them cook for three seconds. Then fetch a dish, fill it at "
            "the pot, and serve it at the bell."
        ),
        _(
            "You carry one thing at a time, and use whatever your arrow points at. An empty counter holds "
            "one thing, so you can free your hands there, or pass something to your partner."
        ),
        _("You cannot walk through each other. In some kitchens, neither of you can make a soup alone."),
    )
    legend = _(
        "Watch the bright cook with the tall hat, on the disc. The grey cook is a partner, whom you do not "
        "judge. Together they put three onions in a pot, fill a dish with the soup, and serve it at the bell."
    )
    score_label = _("Soups served")
    cooperative = True
    touch = True
    tick_rate = 1 / rules.TICK_SECONDS
    frame_rate = 20
    lull = 10  # a cook may have to wait for a pot, or for the partner
    seconds = 180
    maps = tuple(rules.MAPS)
    views = ("cook",)
    clip_size = spaces.CLIP_SIZE
    screen_size = spaces.SCREEN_SIZE
    lessons = LESSONS
    observations = spaces.OBSERVATIONS
    actions = spaces.ACTIONS
    measures = MEASURES

    def start(self, setup: Setup) -> Play:
        return KitchenPlay(setup)

    def clean(self, action: object) -> Action:
        return rules.clean(action)

    def measure(self, replay: Replay) -> list[dict[str, float | None]]:
        return measure([play.recent[-1] for play in replayed(self, replay) if play.tick])

    def watch(self, replay: Replay, ticks: int) -> Iterator[list[Stretch]]:
        return watch(replay, ticks)


GAME = KitchenGame()
