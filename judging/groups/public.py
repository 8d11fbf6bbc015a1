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


def _flagged(results: Results) -> list[str]:
    return [bot["name"] for bot in results["entrants"] if "bloc" in bot["flags"]]


def without_blocs(results: Results, cleared: Collection[str] = ()) -> Results:
    """Each bot with a bloc awaits review instead, unless it is `cleared`."""
    if not (flagged := _flagged(results)):
        return results
    waiting = [name for name in flagged if name not in cleared]

    def shown(bot: EntrantRow) -> EntrantRow:
        flags = [flag for flag in bot["flags"] if flag != "bloc"]
        return {**bot, "flags": [AWAITING] * (bot["name"] in waiting) + flags}

    notes = [note for note in results["notes"] if not note.startswith(BLOC_NOTE)]
    notes += [f"The result of {listing(waiting)} is awaiting the organiser's review."] if waiting else []
    notes += [_KEPT] * (waiting != flagged)
    return {**results, "entrants": [shown(bot) for bot in results["entrants"]], "notes": notes}


def for_the_public(results: Results, study: Study) -> Results:
    """A bot is cleared once its bloc has been kept, for as long as no other is waiting."""
    if not _flagged(results):
        return results
    kept = study.decisions.filter(excludes=False, undone_at=None)
    findings = Findings.objects.filter(study=study).values_list("favoured", flat=True)
    cleared = favourites(sign for each in kept for sign in each.signs) - set(findings.first() or ())
    return without_blocs(results, cleared)
