"""Holds a seat to the number of orders that a person could give."""


class Allowance:
    """`a_minute` orders in the long run, and at most `burst` in a row. People and bots get the same."""

    def __init__(self, a_minute: int, burst: int, tick_rate: int) -> None:
        # Counted in parts of an order, so that every sum is whole.
        self._gain, self._cost = a_minute, 60 * tick_rate
        self._most = self._held = burst * self._cost

    @property
    def left(self) -> int:
        return self._held // self._cost

    def spend(self) -> bool:
        """Take one order. False if there is none to take."""
        if allowed := self._held >= self._cost:
            self._held -= self._cost
        return allowed

    def refill(self) -> None:
        """Once a tick."""
        self._held = min(self._most, self._held + self._gain)
