"""What can go wrong when a match is set up or played."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

_VERSION = re.compile(r"-v\d+$")


class SetupError(ValueError):
    """The match that was asked for cannot exist. Trying again will not help."""

    @classmethod
    def unknown(cls, noun: str, name: str, known: Iterable[str]) -> "SetupError":
        choices = sorted(known)
        stems = {_VERSION.sub("", each): each for each in choices}  # or any two games' ids would look alike
        near = get_close_matches(_VERSION.sub("", name), stems, n=1)
        hint = f" Did you mean {stems[near[0]]!r}?" if near else ""
        return cls(f"unknown {noun} {name!r}.{hint} Choose from: {', '.join(choices)}.")


class ReplayError(ValueError):
    """A replay is damaged, or does not play back as it was recorded."""


class PlaysError(SetupError):
    """A plays file cannot be read, or a match in it cannot have been played."""
