"""Picks the movement keys that carry a player where it wants to go, and keep it off the walls."""

import math

from .geometry import Point, drift, towards
from .navigation import FloorPlan

Keys = tuple[int, int]  # an action's `forward` and `strafe`

STILL: Keys = (0, 0)
FRICTION = 0.90625  # the share of its velocity that a player keeps each tick
STRAFE_THRUST = 0.875  # units a tick gained each tick; running forward gains 1
TOP_SPEED = 1 / (1 - FRICTION)
ELBOW_ROOM = 36
# Over the next nine ticks, a player covers this many times its velocity, and this many times its thrust.
_COAST, _PUSH = 6.3, 36.0
_MOVES = {  # with the strength of their thrust
    (forward, strafe): math.hypot(forward, strafe * STRAFE_THRUST)
    for forward in (1, 0, -1)
    for strafe in (0, 1, -1)
    if forward or strafe
}


def thrust(keys: Keys, angle: float) -> Point:
    cos, sin = towards((0, 0), angle, 1)
    forward, right = keys[0], keys[1] * STRAFE_THRUST
    return forward * cos + right * sin, forward * sin - right * cos


class Legs:
    """`habit`, from 0 to about 0.3, is the reluctance to change keys. `hold` is the shortest key press."""

    def __init__(self, plan: FloorPlan, habit: float = 0.0, hold: int = 1) -> None:
        self._plan, self._habit, self._hold = plan, habit, hold
        self._keys, self._held = STILL, hold

    def keys(self, position: Point, velocity: Point, angle: float, direction: float | None) -> Keys:
        self._held += 1
        if self._held >= self._hold:
            keys = STILL if direction is None else self._best(position, velocity, angle, direction)
            if keys != self._keys:
                self._keys, self._held = keys, 0
        return self._keys

    def _best(self, position: Point, velocity: Point, angle: float, direction: float) -> Keys:
        wx, wy = drift(towards((0, 0), direction, TOP_SPEED), velocity, -0.4)  # leans against the skid
        wanted = math.hypot(wx, wy) or 1
        x, y = drift(position, velocity, _COAST)
        (fx, fy), (sx, sy) = thrust((1, 0), angle), thrust((0, 1), angle)
        best, best_merit = STILL, -math.inf
        for keys, strength in _MOVES.items():
            px, py = keys[0] * fx + keys[1] * sx, keys[0] * fy + keys[1] * sy
            merit = (px * wx + py * wy) / (strength * wanted)
            merit += self._habit * ((keys == self._keys) + (keys == (1, 0)) / 2)
            if merit > best_merit:  # a wall can only lower it
                merit -= max(0, ELBOW_ROOM - self._plan.room((x + px * _PUSH, y + py * _PUSH))) / 20
            if merit > best_merit:
                best, best_merit = keys, merit
        return best
