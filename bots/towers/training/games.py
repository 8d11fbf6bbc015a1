"""The games from which a layer learns, and van Ham's rewards for what it chose in them."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bots.protocol import Bot
from bots.towers import network
from bots.towers.baseline import Baseline
from bots.towers.features import Row
from bots.towers.layered import LAYERS, Layered
from humanness.arena.contract import Setup
from humanness.arena.games import MAX_SEED
from humanness.arena.towers import board, rules
from humanness.arena.towers.battle import Battle, Unit
from humanness.arena.towers.play import TowersPlay

DISCOUNTS = {"target": 0.9, "recruit": 0.9, "strategy": 0.95}  # from one choice to the next
REWARD_SCALE = 0.1
SCENARIO_TURNS = 12
FIRST_SEED = MAX_SEED + 1  # training takes its seeds from here up, where no match can have them


@dataclass(frozen=True)
class Stage:
    layer: str
    round: int  # 0 for the scenarios, in which the layers above choose at random


@dataclass
class Step:
    rows: list[Row]
    held: int | None
    chosen: int
    before: float  # the reward's running total when the choice was made
    reward: float = 0


def new_play(seed: int) -> TowersPlay:
    return TowersPlay(Setup(seed, board.NAME, 2 * rules.TURNS * rules.MAX_MOVES))


def moves(play: TowersPlay, bots: Sequence[Bot], turns: int = rules.TURNS) -> Iterator[None]:
    """Plays on, pausing after each move."""
    while not play.over and play.battle.turn <= turns:
        [seat] = play.acting()
        play.advance({seat: bots[seat].act(play.observe(seat))})
        yield


def won(play: TowersPlay, seat: int) -> bool:
    return play.scores()[seat] > play.scores()[1 - seat]


def win_rate(weights: network.Weights, games: int) -> float:
    """Against `baseline`, as the finished bot would play, on the same games every time."""
    wins = 0
    for game in range(games):
        play, seat = new_play(FIRST_SEED + game), game % 2
        bots: list[Bot] = [Baseline(play.info(1 - seat))]
        bots.insert(seat, network.hrl(play.info(seat), weights))
        list(moves(play, bots))
        wins += won(play, seat)
    return wins / games


def scatter(battle: Battle, dice: random.Random) -> None:
    """A scenario: each side has one to five units, anywhere."""
    tiles = dice.sample(sorted(board.OPEN - set(board.YARD)), 2 * rules.MAX_UNITS)
    for seat, side in enumerate(battle.sides):
        side.gold, side.recruited = 0, dice.randint(1, rules.MAX_UNITS)
        for number in range(1, side.recruited + 1):
            kind, tile = dice.choice(list(rules.KINDS)), tiles.pop()
            side.units.append(
                Unit(number, kind, board.mirror(tile) if seat else tile, rules.KINDS[kind].health)
            )


class Rehearsal:
    """One game against `baseline`, in which one layer's choices are drawn by their odds and noted.

    Each unit's choices are an episode, and so are all the choices of recruits.
    """

    def __init__(self, weights: network.Weights, layers: int, stage: Stage, seat: int, seed: int) -> None:
        self._weights, self._layers, self._layer, self._seat = weights, layers, stage.layer, seat
        self._dice, self._play = random.Random(seed), new_play(seed)
        order = LAYERS[layers]
        self._random = () if stage.round else order[order.index(stage.layer) + 1 :]
        self._scattered = stage == Stage("target", 0)
        # With two layers, the target layer does the strategy layer's work too, and in whole games has both rewards.
        self._for_damage = stage.layer == "target"
        self._for_power = stage.layer != "target" or (layers == 2 and stage.round > 0)
        self._steps: dict[int, list[Step]] = defaultdict(list)
        self._damage: dict[int, int] = defaultdict(int)  # by unit: what it has dealt, less what it has taken
        self._powers: list[float] = []  # after each of the seat's turns and the reply to it
        self._last_turn: dict[int, int] = {}

    def run(self) -> tuple[list[list[Step]], bool | None]:
        """The episodes, and whether the game was won, unless it was only a skirmish."""
        play, seat, battle = self._play, self._seat, self._play.battle
        if self._scattered:
            scatter(battle, self._dice)
        bots: list[Bot] = [Baseline(play.info(1 - seat))]
        bots.insert(seat, Layered(play.info(seat), self._layers, self._choose))
        for _ in moves(play, bots, SCENARIO_TURNS if self._scattered else rules.TURNS):
            if (move := battle.last) and move.seat == seat:
                self._damage[move.unit.id] += move.dealt - move.taken
            elif move and move.victim:
                self._damage[move.victim.id] += move.taken - move.dealt
            while len(self._powers) < (battle.ended - seat) // 2:
                self._powers.append(battle.power(seat))
        self._powers.append(battle.power(seat))
        for unit, steps in self._steps.items():
            totals = [*(step.before for step in steps[1:]), self._closing(unit)]
            for step, after in zip(steps, totals, strict=True):
                step.reward = (after - step.before) * REWARD_SCALE
        return list(self._steps.values()), None if self._scattered else won(play, seat)

    def _choose(self, layer: str, unit: int, rows: list[Row], held: int | None) -> int:
        if layer in self._random:
            return self._dice.randrange(len(rows)) if held is None else held
        if len(rows) == 1:
            return 0
        odds = network.scores(self._weights, layer, rows, held)
        if layer == "target" != self._layer:
            return int(odds.argmax())
        chosen = network.draw(odds, self._dice)
        if layer == self._layer:
            total = self._total(unit, self._play.battle.power(self._seat))
            self._steps[unit].append(Step(rows, held, chosen, total))
            self._last_turn[unit] = len(self._powers)
        return chosen

    def _closing(self, unit: int) -> float:
        """The power level goes on changing after an episode's last choice, which answers for that too."""
        *earlier, total = self._powers[self._last_turn[unit] :]
        for power in reversed(earlier):
            total = power + DISCOUNTS["strategy"] * (total - power)
        return self._total(unit, total)

    def _total(self, unit: int, power: float) -> float:
        return self._for_damage * self._damage[unit] + self._for_power * power
