"""`towers-v1` behind the game contract."""

from collections.abc import Iterator

from humanness.arena.contract import Action, Play, Setup, Stretch
from humanness.arena.phrases import gettext_noop as _
from humanness.arena.replay import Replay
from humanness.arena.simulation import SimulatedGame, replayed
from humanness.arena.towers import board, rules, spaces
from humanness.arena.towers.controls import LESSONS
from humanness.arena.towers.measures import MEASURES, measure, watch
from humanness.arena.towers.play import TowersPlay


class Towers(SimulatedGame):
    id = rules.ID
    title = "a turn-based battle for two towers"
    briefing = (
        _(
            "Your pieces are white, and your tower is on the left. Knock down the other before yours falls. "
            "After 45 turns the healthier tower wins, and a tie goes to whoever moved second."
        ),
        _(
            "Gold buys units, and you can have five. You get 2 gold a turn, and 2 more for each mine on which "
            "a unit of yours stands. You can save up to 20."
        ),
        _(
            "Pikemen beat knights, knights beat archers, and archers beat pikemen. Knights walk furthest, and "
            "archers shoot from two tiles away. All three beat the ram, but five blows of a ram fell a tower."
        ),
        _(
            "In your turn each unit may walk and then strike. What it strikes hits back, if it can reach. "
            "A turn lasts 30 seconds at most, and ends by itself when you have nothing left to do."
        ),
    )
    legend = _(
        "Two sides take turns to attack each other's tower. Each view belongs to the side with the white, "
        "round pieces, whose tower it shows on the left. Every move is given the same time."
    )
    score_label = _("Tower health. A tie gives the second to move one more")
    tick_rate = 1
    frame_rate = 20
    turn_seconds = rules.TURN_SECONDS
    seconds = 2 * rules.TURNS * rules.MAX_MOVES
    clip_speed = 2
    maps = (board.NAME,)
    views = ("board",)
    clip_size = rules.CLIP_SIZE
    screen_size = rules.SCREEN_SIZE
    lessons = LESSONS
    observations = spaces.OBSERVATIONS
    actions = spaces.ACTIONS
    measures = MEASURES

    def start(self, setup: Setup) -> Play:
        return TowersPlay(setup)

    def clean(self, action: object) -> Action:
        return rules.clean(action)

    def measure(self, replay: Replay) -> list[dict[str, float | None]]:
        return measure(play.battle for play in replayed(self, replay))

    def watch(self, replay: Replay, ticks: int) -> Iterator[list[Stretch]]:
        return watch((play.battle for play in replayed(self, replay)), ticks)


GAME = Towers()
