"""A unit's gene, and the three scores by which it chooses (table 3.2 of Olofsson and Andersson)."""

import re
from typing import NamedTuple

POOL_SIZE = 100
PART_BITS = 32
_MOST = 2**PART_BITS - 1
_DIGITS = PART_BITS // 4
URGES = ("attack", "move", "occupy")


class Gene(NamedTuple):
    """Six parts of 32 bits, the highest first. Each stands for a number from 0 to 1."""

    attack_priority: int
    attack_parameter: int
    move_priority: int
    move_parameter: int
    occupy_priority: int
    occupy_parameter: int

    def __str__(self) -> str:
        return "".join(f"{part:0{_DIGITS}x}" for part in self)

    def scores(self, unit_share: float, health: int, base_share: float) -> tuple[float, float, float]:
        """For each of `URGES`. The shares are the side's own, of both sides' units and of both sides' bases."""
        return (
            self.attack_priority / _MOST * (unit_share + 1 - self.attack_parameter / _MOST),
            self.move_priority / _MOST * (1 - health / 10 + 1 - self.move_parameter / _MOST),
            self.occupy_priority / _MOST * (base_share + 1 - self.occupy_parameter / _MOST),
        )


def read_pool(texts: object) -> list[Gene]:
    """From what `str` makes of each gene."""
    if not isinstance(texts, list) or len(texts) != POOL_SIZE:
        raise ValueError(f"a pool is a list of {POOL_SIZE} genes.")
    digits = _DIGITS * len(Gene._fields)
    for number, text in enumerate(texts, 1):
        if not isinstance(text, str) or not re.fullmatch(f"[0-9a-fA-F]{{{digits}}}", text):
            raise ValueError(f"gene {number} is not {digits} hexadecimal digits.")
    return [Gene(*(int(text[at : at + _DIGITS], 16) for at in range(0, digits, _DIGITS))) for text in texts]
