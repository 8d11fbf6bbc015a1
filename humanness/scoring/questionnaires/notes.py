"""The notes of an analysis."""

from collections.abc import Callable
from typing import TypeVar

from humanness.scoring.errors import DoesNotFit, listing

Result = TypeVar("Result")


class Notes:
    """Collects reasons, and joins those that hold for several scales into one sentence."""

    def __init__(self) -> None:
        self._subjects: dict[str, list[str]] = {}

    def add(self, sentence: str, subject: str = "") -> None:
        """A subject takes the place of {} in the sentence."""
        self._subjects.setdefault(sentence, []).extend([subject] if subject else [])

    def attempt(self, what: str, compute: Callable[[], Result], subject: str = "") -> Result | None:
        try:
            return compute()
        except DoesNotFit as reason:
            self.add(f"{what} is left out{' for {}' if subject else ''}, because {reason}.", subject)
            return None

    def sentences(self) -> list[str]:
        return [
            text.replace("{}", listing(about)) if about else text for text, about in self._subjects.items()
        ]
