"""Gymnasium spaces that hold exactly what a bot is given and may return: plain numbers, names, lists and dicts."""

from typing import Any

import numpy as np
from gymnasium import spaces

from humanness.arena import spaces as shapes


class Number(spaces.Box):
    """A Box of no dimensions that holds Python's numbers too."""

    def contains(self, x: Any) -> bool:
        return super().contains(np.asarray(x))


class Choice(spaces.Space[str | None]):
    def __init__(self, options: tuple[str | None, ...]) -> None:
        super().__init__()
        self.options = options

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def sample(self, mask: Any = None, probability: Any = None) -> str | None:
        if mask is not None or probability is not None:
            weights = np.asarray(probability if mask is None else mask, float)
            return self.options[self.np_random.choice(len(self.options), p=weights / weights.sum())]
        return self.options[self.np_random.integers(len(self.options))]

    def contains(self, x: Any) -> bool:
        return isinstance(x, str | None) and x in self.options

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Choice) and other.options == self.options

    def __repr__(self) -> str:
        return f"Choice{self.options}"


class Listing(spaces.Sequence):
    """A Sequence of lists rather than tuples."""

    def sample(self, *args: Any, **kwargs: Any) -> Any:
        return list(super().sample(*args, **kwargs))

    def contains(self, x: Any) -> bool:
        return isinstance(x, list | tuple) and super().contains(tuple(x))


class Record(spaces.Dict):
    """A Dict some of whose keys may be left out."""

    optional: tuple[str, ...] = ()

    def contains(self, x: Any) -> bool:
        return (
            isinstance(x, dict)
            and all(key in x or key in self.optional for key in self.spaces)
            and all(key in self.spaces and value in self.spaces[key] for key, value in x.items())
        )


def make_space(shape: shapes.Space) -> spaces.Space[Any]:
    match shape:
        case shapes.Number(low, high, whole):
            return Number(low, high, (), np.int64 if whole else np.float64)
        case shapes.Steps(low, high):
            return spaces.Discrete(high - low + 1, start=low)
        case shapes.Choice(options):
            return Choice(options)
        case shapes.Listing(item):
            return Listing(make_space(item))
        case shapes.Picture(width, height):
            return spaces.Box(0, 255, (height, width, 3), np.uint8)
        case shapes.Record(fields, optional):
            record = Record({key: make_space(part) for key, part in fields.items()})
            record.optional = optional
            return record
    raise ValueError("a game folder's environment has spaces of its own")
