"""What a leaderboard says of labels that were corrected after the study opened."""

from collections import Counter

from humanness.scoring.report.result_tables import counted
from humanness.scoring.votes.document import Corrected
from studies.models import Entrant, Study


def _players(labels: dict[str, str]) -> str:
    """People go unnamed, as everywhere on a leaderboard."""
    players = [(labels[column], labels[f"{column}_kind"]) for column in ("player1", "player2")]
    return " and ".join(
        "a person" if kind == Entrant.Kind.HUMAN else f"the {kind} {name}" for name, kind in players if kind
    )


def corrections(study: Study) -> list[Corrected]:
    """Oldest first. None names its clips, since that would tell judges who is in them."""
    alike = Counter(
        (each.created_at, each.reason, _players(each.before), _players(each.after), each.changed)
        for each in study.corrections.order_by("pk")
    )
    return [
        {
            "corrected_at": at.isoformat(timespec="seconds"),
            "videos": count,
            "changed": list(changed),
            "was": was,
            "now": now,
            "reason": reason,
        }
        for (at, reason, was, now, changed), count in alike.items()
    ]


def in_a_sentence(correction: Corrected) -> str:
    videos, was, now = counted(correction["videos"], "video"), correction["was"], correction["now"]
    if was != now:
        return f"{videos} labelled as {was} became {now}."
    changed = [each for each in correction["changed"] if each in ("match", "group")] or ["person"]
    return f"{videos} of {was} got another {' and '.join(changed)}."
