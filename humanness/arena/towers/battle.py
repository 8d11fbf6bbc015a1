"""The state of a match, and the rules that change it. They use no dice."""

from dataclasses import dataclass, field

from humanness.arena.contract import Action
from humanness.arena.towers import board, rules
from humanness.arena.towers.board import Path, Tile
from humanness.arena.towers.rules import KINDS


class Illegal(Exception):
    """A move that the rules refuse. The message says why."""


@dataclass(slots=True)
class Unit:
    id: int
    kind: str
    tile: Tile
    health: int
    walked: bool = False
    struck: bool = False


@dataclass
class Side:
    gold: int = rules.FIRST_GOLD
    tower: int = rules.TOWER_HEALTH
    units: list[Unit] = field(default_factory=list)
    recruited: int = 0

    @property
    def income(self) -> int:
        return rules.INCOME + rules.MINE_INCOME * sum(unit.tile in board.MINES for unit in self.units)


@dataclass(frozen=True)
class Move:
    """What a unit did, in the tiles of its own side. One that has just been recruited has no path."""

    seat: int
    unit: Unit
    path: Path = ()
    target: Tile | None = None
    victim: Unit | None = None  # None where the target is the tower
    dealt: int = 0
    taken: int = 0


class Battle:
    def __init__(self) -> None:
        self.sides = [Side(), Side()]
        self.ended = 0  # turns, of both sides together
        self.moves = 0  # in this turn
        self.last: Move | None = None
        self.sides[0].gold += rules.INCOME

    @property
    def seat(self) -> int:
        return self.ended % 2

    @property
    def turn(self) -> int:
        """From 1. Each side has one turn of each number."""
        return (self.ended - self.decided) // 2 + 1

    @property
    def decided(self) -> bool:
        return self.ended >= 2 * rules.TURNS or not (self.sides[0].tower and self.sides[1].tower)

    def power(self, seat: int) -> float:
        """Van Ham's power level, equation 1."""
        own, other = self.sides[seat], self.sides[1 - seat]
        army = sum(KINDS[unit.kind].cost * unit.health / KINDS[unit.kind].health for unit in own.units)
        return army + own.gold + 50 * (own.tower - other.tower) / rules.TOWER_HEALTH

    def foes(self) -> dict[Tile, Unit]:
        """Of the side whose turn it is, as in all that follows."""
        return {board.mirror(unit.tile): unit for unit in self.sides[1 - self.seat].units}

    def recruitable(self) -> list[str]:
        side = self.sides[self.seat]
        if len(side.units) >= rules.MAX_UNITS or not self._free_yard():
            return []
        return [name for name, kind in KINDS.items() if kind.cost <= side.gold]

    def options(self, unit: Unit) -> tuple[dict[Tile, Path], dict[Tile, Path]]:
        """The tiles to which it can walk, and those that it can strike, each with the path that it would take."""
        if unit.struck:
            return {}, {}
        kind, foes = KINDS[unit.kind], self.foes()
        speed = 0 if unit.walked else kind.speed
        friends = {friend.tile for friend in self.sides[self.seat].units if friend is not unit}
        paths = board.walks(unit.tile, speed, frozenset(foes))
        stands = {path[-1]: path for path in paths if path[-1] not in friends}
        strikes = {}
        for target in (*foes, board.ENEMY_TOWER):
            if board.apart(unit.tile, target) <= speed + kind.range:
                for tile, path in stands.items():
                    if board.apart(tile, target) <= kind.range:
                        strikes[target] = path
                        break
        del stands[unit.tile]
        return stands, strikes

    def blows(self, unit: Unit, stand: Tile, target: Tile) -> tuple[int, int]:
        """The health that the target would lose, and that the unit would."""
        damage = KINDS[unit.kind].damage
        if target == board.ENEMY_TOWER:
            health, back = self.sides[1 - self.seat].tower, rules.TOWER_DAMAGE
            dealt = min(health, damage["tower"])
        else:
            victim = self.foes()[target]
            kind, health = KINDS[victim.kind], victim.health
            back = kind.damage[unit.kind] // 2 if board.apart(stand, target) <= kind.range else 0
            dealt = min(health, damage[victim.kind])
        return dealt, min(unit.health, back) if dealt < health else 0

    def play(self, action: Action) -> None:
        """One move. An illegal one counts towards the turn's limit, so that nobody can stall."""
        self.last = None
        self.moves += 1
        ends = not action or action.keys() == {"end"}
        try:
            if action.keys() == {"recruit"}:
                self._recruit(action["recruit"])
            elif action.keys() == {"unit", "x", "y"}:
                self._send(action["unit"], (action["x"], action["y"]))
            elif not ends:
                raise Illegal(f"a move is unit with x and y, or recruit, or end, not {', '.join(action)}.")
        finally:
            if ends or self.decided or self.moves >= rules.MAX_MOVES:
                self._end_turn()
            while not self.decided and not self._has_a_move():
                self._end_turn()

    def _free_yard(self) -> list[Tile]:
        taken = [unit.tile for unit in self.sides[self.seat].units]
        return [tile for tile in board.YARD if tile not in taken]

    def _has_a_move(self) -> bool:
        units = sorted(self.sides[self.seat].units, key=lambda unit: unit.walked)
        return bool(self.recruitable()) or any(any(self.options(unit)) for unit in units)

    def _recruit(self, name: str) -> None:
        side, kind = self.sides[self.seat], KINDS[name]
        if len(side.units) >= rules.MAX_UNITS:
            raise Illegal(f"a side has at most {rules.MAX_UNITS} units.")
        if kind.cost > side.gold:
            raise Illegal(f"the {name} costs {kind.cost} gold, and there is {side.gold}.")
        if not (free := self._free_yard()):
            raise Illegal("the yard is full.")
        side.gold -= kind.cost
        side.recruited += 1
        side.units.append(Unit(side.recruited, name, free[0], kind.health))
        self.last = Move(self.seat, side.units[-1])

    def _send(self, number: int, tile: Tile) -> None:
        own, other = self.sides[self.seat], self.sides[1 - self.seat]
        if not (unit := next((unit for unit in own.units if unit.id == number), None)):
            raise Illegal(f"there is no unit {number}.")
        stands, strikes = self.options(unit)
        if not (path := stands.get(tile) or strikes.get(tile)):
            raise Illegal(f"unit {number} can neither walk to {tile} nor strike there in this turn.")
        unit.tile, unit.walked = path[-1], True
        if tile in stands:
            self.last = Move(self.seat, unit, path)
            return
        dealt, taken = self.blows(unit, unit.tile, tile)
        if victim := self.foes().get(tile):
            victim.health -= dealt
        else:
            other.tower -= dealt
        unit.health, unit.struck = unit.health - taken, True
        for side in self.sides:
            side.units = [each for each in side.units if each.health]
        self.last = Move(self.seat, unit, path, tile, victim, dealt, taken)

    def _end_turn(self) -> None:
        for unit in self.sides[self.seat].units:
            unit.walked = unit.struck = False
        self.ended, self.moves = self.ended + 1, 0
        if not self.decided:
            side = self.sides[self.seat]
            side.gold = min(rules.MAX_GOLD, side.gold + side.income)
