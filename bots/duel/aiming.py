"""Ways to turn. Each takes the present and the wanted heading, and gives this tick's `turn`."""

import math
import random
from collections import deque

from .geometry import clamp, turn_between


class Wobble:
    """An error that wanders by about `step` a tick, and fades over `memory` ticks."""

    def __init__(self, dice: random.Random, step: float, memory: float) -> None:
        self._dice, self._step, self._memory = dice, step, memory
        self._error = 0.0

    def next(self) -> float:
        self._error += self._dice.gauss(0, self._step) - self._error / self._memory
        return self._error


class SteadyAim:
    """Turns like a motor: it speeds up and slows down evenly, and never overshoots."""

    lag = 2.0  # ticks by which it trails a moving target

    def __init__(self, top_rate: float = 12, acceleration: float = 2.5) -> None:
        self._top_rate, self._acceleration = top_rate, acceleration
        self._rate = 0.0

    def turn(self, angle: float, wanted: float) -> float:
        error = turn_between(angle, wanted)
        if abs(error) > 150 and error * self._rate < 0:  # right behind, either way will do: keep going
            error = -error
        self._rate += clamp(clamp(error / 3.5, self._top_rate) - self._rate, self._acceleration)
        return self._rate


class MouseAim:
    """Turns like a hand on a mouse: in separate strokes, each a little too long or too short.

    A stroke has the bell-shaped speed of a minimum-jerk reach, and its duration grows with the logarithm of
    its size, as Fitts's law has it. A correction may start before the last stroke has ended.
    """

    lag = 6.0

    def __init__(self, dice: random.Random, sloppiness: float = 0.12) -> None:
        self._dice, self._sloppiness = dice, sloppiness
        self._planned: deque[float] = deque()
        self._wait = 0
        self._urgent = False

    def turn(self, angle: float, wanted: float, urgent: bool) -> float:
        """An urgent hand moves sooner and faster, and minds smaller errors."""
        self._wait = 0 if urgent and not self._urgent else self._wait - 1
        self._urgent = urgent
        if self._wait <= 0:
            error = turn_between(angle - sum(self._planned), wanted)
            if abs(error) > (0.8 if urgent else 5):
                self._stroke(error, urgent)
        return self._planned.popleft() if self._planned else 0.0

    def _stroke(self, error: float, urgent: bool) -> None:
        size = clamp(error, 150 if urgent else 110)  # the mouse runs out of desk
        size *= self._dice.gauss(1.07 if urgent else 0.95, self._sloppiness)
        pace = self._dice.uniform(0.85, 1.2) * (1 if urgent else 1.55)
        ticks = round(pace * (4.5 + 2 * math.log2(1 + abs(size) / 6)))
        self._planned.extend([0.0] * (ticks - len(self._planned)))
        for tick in range(ticks):
            self._planned[tick] += size * (_reached((tick + 1) / ticks) - _reached(tick / ticks))
        self._wait = round(ticks * self._dice.uniform(0.45, 0.85))


def _reached(time: float) -> float:
    """The share of a minimum-jerk reach that is covered in a share of its time."""
    return time**3 * (10 - 15 * time + 6 * time**2)
