"""Where a judge's checks, control clips and older clips fall, and the rules that exclude a judge."""

import math
import random
from dataclasses import dataclass

from django.conf import settings
from django.db import transaction
from django.db.models import Count, Sum

from clips.models import match_key
from judging.models import Check
from judging.ratings import questions
from judging.shown import judged, markable
from judging.verdicts import Verdict, offered
from studies.models import Entrant, Participant, Study
from studies.sql import Sql

OLDER_PERCENT = 30


def _dice(participant: Participant, purpose: str) -> random.Random:
    """The same for every request of one judge, and not to be worked out by them."""
    return random.Random(f"{purpose} {participant.token_hash} {participant.code}")


def control_places(participant: Participant) -> list[int]:
    """Which of a judge's clips, counted from 0, must show a control."""
    protocol = participant.study.protocol
    count = min(protocol.quality.controls, protocol.judging.clips)
    return _dice(participant, "controls").sample(range(protocol.judging.clips), count) if count else []


def is_older_place(participant: Participant, place: int) -> bool:
    """Whether this one of a judge's clips, counted from 0, must show no entrant that is catching up.

    One falls at random in each of the stretches 0–1, 2–3, 4–6, 7–10, 11–13 and so on. Each stretch ends just before
    the share would drop below 30%, so the share holds wherever a judge stops after their first clip.
    """
    total = participant.study.protocol.judging.clips

    def end(stretch: int) -> int:
        return (0, 2)[stretch] if stretch < 2 else (stretch - 1) * 100 // OLDER_PERCENT + 1

    stretch = 1 if place < 2 else max(2, math.ceil(place * OLDER_PERCENT / 100) + 1)
    if end(stretch) > total:
        return False
    places, controls = range(end(stretch - 1), end(stretch)), control_places(participant)
    dice = _dice(participant, f"older {stretch} {settings.SECRET_KEY}")
    return place == dice.choice([each for each in places if each not in controls] or places)


@dataclass(frozen=True)
class DueCheck:
    number: int
    choices: tuple[Verdict, ...]
    wanted: Verdict


def task_length(study: Study) -> int:
    """In ballots. A study may have imported fewer than it would show, and a judge gets one clip of a match."""
    wanted = study.protocol.judging.clips
    if not study.protocol.is_external:
        return wanted
    each = 2 if study.protocol.is_choice else 1
    shown = f"SELECT DISTINCT {match_key('c')} FROM clips_clip c WHERE study_id = %s AND on_show LIMIT %s"
    return int(Sql().rows(f"SELECT COUNT(*) FROM ({shown}) AS shown", study.pk, each * wanted)[0][0]) // each


def _as_the_last_ballot(participant: Participant) -> tuple[Verdict, ...]:
    """The answers that a check offers. Where there are only ratings, the points of the first scale."""
    judging = participant.study.protocol.judging
    if judging.question == "rating" and (instrument := participant.study.clip_instrument):
        scale = next(each for each in questions(instrument, 1) if each.item.kind == "likert")
        return tuple(Verdict(point.value, point.number or point.label, ()) for point in scale.points)
    cast = participant.ballots.exclude(cast_at=None).order_by("-pk")
    return offered(judging, 1 if cast.values_list("clip__players", "second").first() == (1, None) else 2)


def due_check(participant: Participant, clips_done: int) -> DueCheck | None:
    """Each check falls after a random clip of its own stretch of the task, so that they are spread out."""
    if not (checks := participant.study.protocol.quality.checks):
        return None
    [(number,)] = Sql().rows("SELECT COUNT(*) FROM judging_check WHERE participant_id = %s", participant.pk)
    if number >= checks:
        return None
    dice = _dice(participant, f"check {number}")
    if clips_done <= int((number + dice.random()) * task_length(participant.study) / checks):
        return None
    choices = _as_the_last_ballot(participant)
    return DueCheck(number, choices, dice.choice([each for each in choices if each.humans is not None]))


@transaction.atomic
def answer_check(participant: Participant, check: DueCheck, verdict: str) -> None:
    passed = verdict == check.wanted.value
    Check.objects.get_or_create(participant=participant, number=check.number, defaults={"passed": passed})
    failed = participant.checks.filter(passed=False).count()
    if failed >= participant.study.protocol.quality.checks_to_fail and not participant.is_settled:
        participant.outcome, participant.ended_at = Participant.Outcome.FAILED_CHECKS, None
        participant.save(update_fields=["outcome", "ended_at"])


def broken_rule(participant: Participant) -> str:
    """Why the study's rules exclude a judge who has ended, or nothing."""
    rules = participant.study.protocol.quality
    if participant.outcome == Participant.Outcome.FAILED_CHECKS:
        return f"Failed {rules.checks_to_fail} of the instructed-response checks"
    cast = participant.ballots.exclude(cast_at=None)
    totals = cast.aggregate(
        verdicts=Count("pk"), hidden=Sum("hidden", default=0), stalls=Sum("stalls", default=0)
    )
    is_choice = participant.study.protocol.is_choice
    marked = markable(judged(cast), is_choice)
    fooled = sum(each.kind == Entrant.Kind.CONTROL and each.said == "human" for each in marked)
    mistake = "Chose a control over a person" if is_choice else "Called a control human"
    if 0 < totals["verdicts"] < rules.min_verdicts:
        return f"Gave fewer than {rules.min_verdicts} verdicts"
    for count, most, what in (
        (totals["hidden"], rules.max_hidden_tabs, "Left the tab during clips"),
        (totals["stalls"], rules.max_stalls, "Playback stalled"),
        (fooled, rules.max_controls_called_human, mistake),
    ):
        if most is not None and count > most:
            return f"{what} more than {most} times"
    return ""
