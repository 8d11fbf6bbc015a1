"""Results as anyone but an organiser gets them. A bloc may be an enemy's work, so it is not held against a bot."""

from collections.abc import Collection

from humanness.scoring.errors import listing
from humanness.scoring.votes.document import EntrantRow, Results
from humanness.scoring.votes.notes import BLOC_NOTE
from judging.groups.likeness import favourites
from judging.models import Findings
from studies.models import Study

AWAITING = "awaiting_review"
_KEPT = "The organiser looked at a group of judges who vote alike, and kept their votes."


def without_blocs(results: Results, cleared: Collection[str] = (), found: Collection[str] = ()) -> Results:
    """Each bot with a bloc, whether flagged or `found`, awaits review instead, unless it is `cleared`."""
    flagged = [bot["name"] for bot in results["entrants"] if "bloc" in bot["flags"] or bot["name"] in found]
    if not flagged:
        return results
    waiting = [name for name in flagged if name not in cleared]

    def shown(bot: EntrantRow) -> EntrantRow:
        flags = [flag for flag in bot["flags"] if flag != "bloc"]
        return {**bot, "flags": [AWAITING] * (bot["name"] in waiting) + flags}

    notes = [note for note in results["notes"] if not note.startswith(BLOC_NOTE)]
    notes += [f"The result of {listing(waiting)} is awaiting the organiser's review."] if waiting else []
    notes += [_KEPT] * (waiting != flagged)
    return {**results, "entrants": [shown(bot) for bot in results["entrants"]], "notes": notes}


def favoured(study: Study) -> set[str]:
    """The bots whose bloc was waiting in Review at the last search."""
    return set(Findings.objects.filter(study=study).values_list("favoured", flat=True).first() or ())


def for_the_public(results: Results, study: Study, *, has_groups: bool = True) -> Results:
    """A bot is cleared once its bloc has been kept, for as long as no other is waiting.

    Review finds blocs that the flag misses, such as a script that calls every other player a bot. They count
    too, except under method 1, whose public results stay those of release 0.1.0.
    A caller who knows that no bloc waits and no group was decided on saves two queries with `has_groups`.
    """
    if not (has_groups or any("bloc" in bot["flags"] for bot in results["entrants"])):
        return results
    decisions = study.decisions.filter(excludes=False, undone_at=None)
    kept, waiting = favourites(sign for each in decisions for sign in each.signs), favoured(study)
    return without_blocs(results, kept - waiting, kept | waiting if study.protocol.scoring.method > 1 else ())
