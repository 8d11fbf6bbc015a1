"""What can go wrong when a match is set up or played."""

from collections.abc import Iterable
from difflib import get_close_matches


class SetupError(ValueError):
    """The match that was asked for cannot exist. Trying again will not help."""

    @classmethod
    def unknown(cls, noun: str, name: str, known: Iterable[str]) -> "SetupError":
        choices = sorted(known)
        near = get_close_matches(name, choices, n=1)
        hint = f" Did you mean {near[0]!r}?" if near else ""
        return cls(f"unknown {noun} {name!r}.{hint} Choose from: {', '.join(choices)}.")


class ReplayError(ValueError):
    """A replay is damaged, or does not play back as it was recorded."""


class PlaysError(SetupError):
    """A plays file cannot be read, or a match in it cannot have been played."""
