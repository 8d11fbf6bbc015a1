"""A study's participant table."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from judging.models import Check
from live.debrief import opponent_name
from live.models import Trial
from studies.models import Study
from surveys.models import Answer


def participant_rows(study: Study) -> Iterator[dict[str, Any]]:
    """The participant table: everyone but previews."""
    items = [(each.name, each.experience) for each in study.questionnaires if each.experience]
    answers = Answer.objects.filter(response__participant__study=study, response__trial=0)
    experience = dict(
        answers.filter(response__instrument=items[0][0], item=items[0][1]).values_list(
            "response__participant", "value"
        )
        if items
        else ()
    )
    trials = defaultdict(list)
    every = Trial.objects.filter(participant__study=study, number__gt=0)
    for trial in every.select_related("seat").prefetch_related("seat__match__seats__entrant"):
        trials[trial.participant_id].append(trial)
    people = study.participants.filter(preview=False).order_by("pk")
    checks = Counter(Check.objects.filter(participant__study=study).values_list("participant", "passed"))
    fields = ("pk", "code", "consented_at", "consent__version", "pilot", "outcome", "exclusion")
    for person in people.values_list(*fields, named=True).iterator():
        own = trials[person.pk]
        began = [trial for trial in own if trial.seat and not trial.is_pick]
        played = [trial for trial in own if trial.state == Trial.State.PLAYED and not trial.is_pick]
        ended = all(trial.revealed and trial.state != Trial.State.SKIPPED for trial in own)
        yield {
            "judge": person.code,
            "consented_at": person.consented_at.isoformat(timespec="seconds"),
            "consent_version": person.consent__version or "",
            "pilot": "yes" if person.pilot else "no",
            "outcome": person.outcome,
            "finished": "yes" if (ended if own else person.outcome == "finished") else "no",
            "excluded": person.exclusion,
            "checks_answered": checks[person.pk, True] + checks[person.pk, False],
            "checks_failed": checks[person.pk, False],
            "experience": experience.get(person.pk, ""),
            "games": len(played) if own else "",
            "wins": sum(map(_won, played)) if own and not study.protocol.is_cooperative else "",
            "opponent": opponent_name(began[0]) if began else "",
        }


def _won(trial: Trial) -> bool:
    other = trial.opponent_seat()
    return bool(trial.seat and other and (trial.seat.score or 0) > (other.score or 0))
