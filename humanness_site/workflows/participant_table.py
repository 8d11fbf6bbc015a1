"""A study's participant table."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from humanness.scoring.questionnaires import answers as answer_table
from humanness.scoring.questionnaires.instruments import Item
from humanness.scoring.report.participant_tables import Attendance, Section
from humanness.scoring.tables.cells import keyword
from humanness.scoring.votes import table as vote_table
from judging.models import Check
from live.debrief import opponent_name
from live.models import Trial
from studies.models import Study
from surveys.models import Answer

_OWN = ("judge", "condition", "consented_at", "consent_version", "pilot", "outcome", "finished", "excluded")
_OWN_COUNTS = ("checks_answered", "checks_failed", "experience", "games", "wins", "opponent")
# `--by` looks in the table of votes or answers first, so an item cannot be named as one of their columns either.
_TAKEN = {keyword(name) for name in (*_OWN, *_OWN_COUNTS, *vote_table.COLUMNS, *answer_table.COLUMNS, "map")}


def _experience(study: Study) -> tuple[str, str] | None:
    return next(((each.name, each.experience) for each in study.questionnaires if each.experience), None)


def _intake(study: Study) -> dict[str, tuple[str, Item]]:
    """The instrument and the item of each column. Headers are read without regard to case or punctuation."""
    asked = [(each.name, item) for each in study.questionnaires for item in each.items_at("intake")]
    uses = Counter(keyword(item.id) for _, item in asked)
    experience, taken, columns = _experience(study), set(_TAKEN), {}
    for instrument, item in asked:
        column = item.id
        if (instrument, item.id) != experience or column != "experience":
            if uses[keyword(column)] > 1:
                column = f"{instrument}.{column}"
            while keyword(column) in taken:
                column = f"{instrument}.{column}"
        taken.add(keyword(column))
        columns[column] = instrument, item
    return columns


def intake_columns(study: Study) -> dict[str, str]:
    """The participant table's further columns, each with its meaning."""
    return {
        column: f"Their answer at intake to {item.id} of {instrument}: “{item.text}”"
        for column, (instrument, item) in _intake(study).items()
        if column != "experience"
    }


def participants_section(study: Study) -> Section:
    items = {column: item for column, (_, item) in _intake(study).items()}
    wanted = ("condition", "finished", "excluded", *items)
    people = [{name: row[name] for name in wanted} for row in participant_rows(study)]
    conditions = [each.name for each in study.protocol.conditions]
    return Attendance(people, items, study.withdrawals.count(), conditions).section


def participant_rows(study: Study) -> Iterator[dict[str, Any]]:
    """The participant table: everyone but previews."""
    asked = {column: (instrument, item.id) for column, (instrument, item) in _intake(study).items()}
    if experience := _experience(study):
        asked["experience"] = experience
    answers = Answer.objects.filter(response__participant__study=study, response__trial=0)
    given = {
        column: dict(
            answers.filter(response__instrument=instrument, item=item).values_list(
                "response__participant", "value"
            )
        )
        for column, (instrument, item) in asked.items()
    }
    trials = defaultdict(list)
    has_winners = study.protocol.seats == 2 and not study.protocol.is_cooperative
    every = Trial.objects.filter(participant__study=study, number__gt=0)
    for trial in every.select_related("seat").prefetch_related("seat__match__seats__entrant"):
        trials[trial.participant_id].append(trial)
    people = study.participants.filter(preview=False).order_by("pk")
    checks = Counter(Check.objects.filter(participant__study=study).values_list("participant", "passed"))
    fields = ("pk", "code", "condition", "consented_at", "consent__version", "pilot", "outcome", "exclusion")
    for person in people.values_list(*fields, named=True).iterator():
        own = trials[person.pk]
        began = [trial for trial in own if trial.seat and trial.opponents == 1]
        played = [trial for trial in own if trial.state == Trial.State.PLAYED and not trial.is_pick]
        ended = all(trial.revealed and trial.state != Trial.State.SKIPPED for trial in own)
        yield {
            "judge": person.code,
            "condition": person.condition,
            "consented_at": person.consented_at.isoformat(timespec="seconds"),
            "consent_version": person.consent__version or "",
            "pilot": "yes" if person.pilot else "no",
            "outcome": person.outcome,
            "finished": "yes" if (ended if own else person.outcome == "finished") else "no",
            "excluded": person.exclusion,
            "checks_answered": checks[person.pk, True] + checks[person.pk, False],
            "checks_failed": checks[person.pk, False],
            "experience": "",
            "games": len(played) if own else "",
            "wins": sum(map(_won, played)) if own and has_winners else "",
            "opponent": opponent_name(began[0]) if began else "",
            **{column: by_person.get(person.pk, "") for column, by_person in given.items()},
        }


def _won(trial: Trial) -> bool:
    other = trial.opponent_seat()
    return bool(trial.seat and other and (trial.seat.score or 0) > (other.score or 0))
