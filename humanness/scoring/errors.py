"""What can go wrong with a user's data, and how their words appear in messages."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message is for the user: it names the cause and, in a table, the row and column."""


class DoesNotFit(Exception):
    """Sound data that one analysis cannot use. The message ends the sentence "It is left out, because…"."""


def quote(text: str, limit: int = 60) -> str:
    """A user's text as it appears in a message: quoted, shortened, with control characters escaped."""
    return repr(text if len(text) <= limit else text[:limit] + "…")


def listing(names: list[str], most: int = 6) -> str:
    """ "a, b and c", or the first few and how many more."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that names the nearest known word, or nothing where none is near."""
    nearest = get_close_matches(word.casefold()[:100], list(known), n=1, cutoff=0.5)
    return f" Did you mean {quote(nearest[0])}?" if nearest else ""
