"""The machine judge on a bot's page, and in the viewer of its practice match."""

from humanness.facade.watching import moments_in
from humanness.scoring.detection.document import NOTICE, Mark, Verdict
from humanness.scoring.detection.play import Player
from humanness.scoring.votes.shares import ENOUGH
from judging.detection import watched_for
from renderer.jobs import Progress
from studies.models import Entrant


def verdict_for(entrant: Entrant, progress: Progress, *, blind: bool) -> Verdict:
    """Its tells have no moments, since those would be of matches that judges see."""
    from humanness.scoring.detection.verdicts import verdict_on  # scikit-learn is slow to load

    matches = watched_for(entrant, blind=blind, progress=progress)
    progress("Learning to tell it from people", 0.8)
    return verdict_on(matches, Player(entrant.name, entrant.kind))


def practice_moments(entrant: Entrant, verdict: Verdict) -> list[Mark]:
    """For its author alone, like the practice match itself."""
    journal = entrant.build_check.read_journal() if entrant.build_id and verdict["tells"] else None
    return moments_in(journal.replay, 0, verdict["tells"]) if journal and journal.replay else []


def detection_of(entrant: Entrant, progress: Progress, *, blind: bool, is_author: bool) -> dict[str, object]:
    from humanness.scoring.report.detection import AUC, BARS, auc_sentence, tell_picture

    verdict = verdict_for(entrant, progress, blind=blind)
    moments = {mark.words: mark for mark in practice_moments(entrant, verdict)} if is_author else {}
    return {
        "entrant": entrant,
        "auc": verdict["auc"],
        "summary": auc_sentence(verdict),
        "tells": [(tell_picture(tell, entrant.name), moments.get(tell["text"])) for tell in verdict["tells"]],
        "terms": {"auc": AUC, "bars": BARS, "notice": NOTICE},
        "batch": ENOUGH if blind else None,
    }
