"""Bunting's six skill levels, and the timers that hold a bot to one (his Tables 1 to 4)."""

import random

# By level: the least and most seconds of a reaction.
REACTIONS = {
    1: (0.475, 0.51),
    2: (0.46, 0.475),
    3: (0.41, 0.46),
    4: (0.36, 0.41),
    5: (0.3, 0.36),
    6: (0.1, 0.25),
}
STANDARD = 3  # "Gamer", the level of the people whom he timed
# The most seconds that they took. Diplomacy is our addition.
TASKS = {"research": 5, "upgrade": 2, "send": 3, "diplomacy": 10}


def quickness(level: int) -> float:
    """The symmetric difference between the standard level's mean reaction and this one's."""
    standard, own = sum(REACTIONS[STANDARD]) / 2, sum(REACTIONS[level]) / 2
    return (standard - own) / ((standard + own) / 2)


def pause_range(level: int, task: str) -> tuple[float, float]:
    return REACTIONS[level][0], TASKS[task] * (1 - quickness(level))


class Timers:
    """One for each task, and one for looking at the game at all. Without dice, each pause is its range's middle."""

    def __init__(self, level: int, tick_rate: int, dice: random.Random | None) -> None:
        self._level, self._tick_rate, self._dice = level, tick_rate, dice
        self._next_look = 0
        self._ready: dict[str, int] = {}
        for task in TASKS:
            self.restart(task, 0)

    def _ticks(self, seconds: float) -> int:
        return max(1, round(seconds * self._tick_rate))

    def looks(self, tick: int) -> bool:
        if due := tick >= self._next_look:
            self._next_look = tick + self._ticks(REACTIONS[self._level][0])
        return due

    def ready(self, task: str, tick: int) -> bool:
        return tick >= self._ready[task]

    def restart(self, task: str, tick: int) -> None:
        least, most = pause_range(self._level, task)
        share = self._dice.random() if self._dice else 0.5
        self._ready[task] = tick + self._ticks(least + share * (most - least))
