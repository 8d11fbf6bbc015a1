"""Van Ham's nine submetrics of playstyle, and his responsiveness and challenge."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import fmean

from humanness.arena.contract import Deeds, Measure, Stretch
from humanness.arena.measuring import ratio
from humanness.arena.phrases import gettext_noop as _
from humanness.arena.towers import board
from humanness.arena.towers.battle import Battle, Move
from humanness.arena.towers.board import Tile

MEASURES = (
    Measure("front_movement", _("Moves forward"), "share", "aggressiveness"),
    Measure("fraction_attacking", _("Turns with an attacker"), "share", "aggressiveness"),
    Measure("avg_turns_between_attacks", _("Pause between attacks"), "turns", "aggressiveness", inverse=True),
    Measure("back_movement", _("Moves back"), "share", "management"),
    Measure("idle_time", _("Turns without movement"), "share", "management"),
    Measure("n_units_defending", _("Units defending"), "units", "management"),
    Measure("side_movement", _("Moves sideways"), "share", "exploration"),
    Measure("n_unique_visited_tiles", _("Ground covered"), "tiles", "exploration"),
    Measure("n_units_gcp", _("Units at the gold mines"), "units", "exploration"),
    Measure("responsiveness", _("Chances to strike a unit taken"), "share"),
    Measure("challenge", _("Difficulty faced")),
)
# Each is a strategy, a centre, and how many tiles from it the zone reaches.
ZONES = (
    ("defend", board.TOWER, 3),
    ("attack", board.ENEMY_TOWER, 3),
    *(("gcp", at, 2) for at in board.MINES),
)


def direction(start: Tile, end: Tile) -> str:
    angle = abs(math.degrees(math.atan2(end[1] - start[1], end[0] - start[0])))
    return "front" if angle <= 30 else "back" if angle >= 150 else "side"


class _Log:
    """One seat's play."""

    def __init__(self) -> None:
        self.turns: list[Counter[str]] = []  # its units at the end of each, by strategy
        self.directions: Counter[str] = Counter()
        self.moving: set[int] = set()  # the turns in which a unit moved
        self.visited: set[Tile] = set()
        self.strategies: dict[int, str] = {}
        self.chances: set[tuple[int, int]] = set()  # a turn, and a unit that could strike a unit in it
        self.strikes = 0

    def stand(self, unit: int, tile: Tile) -> None:
        self.visited.add(tile)
        for strategy, centre, reach in ZONES:
            if board.apart(tile, centre) <= reach:
                self.strategies[unit] = strategy

    def figures(self, power: float) -> dict[str, float | None]:
        turns, moves = len(self.turns), self.directions.total()
        attacking = [count["attack"] > 0 for count in self.turns]
        spells = [(attack, len(list(spell))) for attack, spell in groupby(attacking)]
        pauses = [length for attack, length in spells[1:-1] if not attack]
        return {
            "front_movement": ratio(self.directions["front"], moves),
            "fraction_attacking": ratio(sum(attacking), turns),
            "avg_turns_between_attacks": fmean(pauses) if pauses else None,
            "back_movement": ratio(self.directions["back"], moves),
            "idle_time": ratio(turns - len(self.moving), turns),
            "n_units_defending": ratio(sum(count["defend"] for count in self.turns), turns),
            "side_movement": ratio(self.directions["side"], moves),
            "n_unique_visited_tiles": len(self.visited),
            "n_units_gcp": ratio(sum(count["gcp"] for count in self.turns), turns),
            "responsiveness": ratio(self.strikes, len(self.chances)),
            "challenge": ratio(-power, turns),
        }


class _Match:
    """Both seats' logs."""

    def __init__(self) -> None:
        self.logs, self._ended = (_Log(), _Log()), 0
        self._chances: set[tuple[int, int]] = set()

    def add(self, battle: Battle) -> None:
        """At the start, and after each move."""
        ended = self._ended
        self.logs[
            ended % 2
        ].chances |= self._chances  # they count once the seat has made a move in their sight
        if move := battle.last:
            log = self.logs[move.seat]
            log.stand(move.unit.id, move.unit.tile)
            log.strikes += move.victim is not None
            if len(move.path) > 1:
                log.directions[direction(move.path[0], move.path[-1])] += 1
                log.moving.add(ended)
        for turn in range(ended, battle.ended):
            self._close_turn(battle, turn % 2)
        self._ended = battle.ended
        self._chances = {
            (battle.ended, unit.id)
            for unit in battle.sides[battle.seat].units
            if battle.options(unit)[1].keys() - {board.ENEMY_TOWER}
        }

    def _close_turn(self, battle: Battle, seat: int) -> None:
        log = self.logs[seat]
        log.turns.append(Counter(log.strategies[unit.id] for unit in battle.sides[seat].units))

    def figures(self, battle: Battle, powers: Sequence[float] = (0, 0)) -> list[dict[str, float | None]]:
        """Since the last call, when the seats had `powers`."""
        if battle.moves:
            self._close_turn(battle, battle.seat)
        logs, self.logs = self.logs, (_Log(), _Log())
        for new, old in zip(self.logs, logs, strict=True):
            new.strategies = old.strategies
        return [log.figures(battle.power(seat) - powers[seat]) for seat, log in enumerate(logs)]


def measure(states: Iterator[Battle]) -> list[dict[str, float | None]]:
    """`states` gives the battle at the start and after each move."""
    match = _Match()
    for battle in states:
        match.add(battle)
    return match.figures(battle)


def watch(states: Iterator[Battle], size: int) -> Iterator[list[Stretch]]:
    match, battle = _Match(), next(states)
    match.add(battle)
    mover, powers = battle.seat, [battle.power(seat) for seat in (0, 1)]
    moves: list[tuple[int, Deeds]] = []
    for battle in states:
        match.add(battle)
        moves.append((mover, _in_words(battle.last)))
        mover = battle.seat
        if len(moves) == size:
            yield [
                Stretch([deeds if who == seat else None for who, deeds in moves], measures)
                for seat, measures in enumerate(match.figures(battle, powers))
            ]
            moves, powers = [], [battle.power(seat) for seat in (0, 1)]


def _in_words(move: Move | None) -> Deeds:
    if not move:
        return {"passes": 1}
    if not move.path:
        return {f"recruits a unit of the kind {move.unit.kind}": 1}
    deeds: Deeds = {}
    if len(move.path) > 1:
        way = {"front": "forward", "back": "back", "side": "sideways"}[direction(move.path[0], move.path[-1])]
        deeds[f"moves a unit {way}"] = len(move.path) - 1
    if move.target:
        deeds["strikes a unit" if move.victim else "strikes the tower"] = 1
    return deeds
