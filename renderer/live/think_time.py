"""How long a bot seems to think about a move, in a game of turns."""

import random
from collections.abc import Sequence

# Until a study has people's own pauses: log-normal, with these medians in seconds. They are our guess.
OPENING, FOLLOWING = 3.5, 1.6
SPREAD, TEMPO_SPREAD = 0.55, 0.3  # of the logarithm: from move to move, and from player to player
HURRY = 0.5  # the most that one move takes of what is left on the clock

Pause = tuple[bool, float]  # whether the move opened its turn, and the seconds before it


class Pace:
    """Draws from one person's `pauses`, where it is given any."""

    def __init__(self, pauses: Sequence[Pause], dice: random.Random) -> None:
        self._pauses, self._dice = pauses, dice
        self._tempo = dice.lognormvariate(0, TEMPO_SPREAD)

    def pause(self, opening: bool, left: float) -> float:
        if alike := [seconds for opened, seconds in self._pauses if opened == opening]:
            drawn = self._dice.choice(alike) * self._dice.uniform(0.9, 1.1)
        else:
            drawn = (OPENING if opening else FOLLOWING) * self._tempo * self._dice.lognormvariate(0, SPREAD)
        return min(drawn, HURRY * left)
