"""Sizes a study by its own settings, from typical crowds or from its votes so far."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

from django.db.models import Max, QuerySet

from humanness.scoring.choices.table import choices_from_rows
from humanness.scoring.planning import designs, sizing
from humanness.scoring.report.design_plans import design_assumptions
from humanness.scoring.report.terminal import passing_assumptions
from humanness.scoring.votes.judgements import Votes
from humanness.scoring.votes.table import votes_from_rows
from judging import records
from judging.comparisons import choice_rows
from judging.models import Ballot
from judging.results import method_of
from studies.models import Study


def _pilot_ballots(study: Study) -> QuerySet[Ballot]:
    cast = Ballot.objects.filter(clip__study=study, participant__preview=False).exclude(cast_at=None)
    cast = cast.exclude(proven=False).not_showing(study.clips.exclude(exclusion=""))
    return cast.filter(participant__exclusion="") | cast.filter(participant__pilot=True)


def _pilot_votes(study: Study) -> Votes:
    rows = records.ballot_rows(study, _pilot_ballots(study))
    return votes_from_rows(chain(rows, records.imported_rows(study, "votes")))


def planned(study: Study, form: Mapping[str, Any]) -> dict[str, Any]:
    """`form` is what the Plan tab asks for."""
    given, clips = dict(form), study.protocol.clips
    goal, pilot = {given.pop("goal"): given.pop("points") / 100}, given.pop("basis", "") == "pilot"
    running = given.pop("decides", "") == "running"
    if (question := study.protocol.judging.question) != "verdict":
        design = sizing.Design(clip_seconds=clips.seconds, **given)
        if question == "choice":
            choices = choices_from_rows(choice_rows(study, _pilot_ballots(study))) if pilot else None
            plan = designs.plan_choices(design, pilot=choices, running=running, **goal)
        else:
            plan = designs.plan_ratings(design, **goal)
        return {"plan": plan, "assumed": design_assumptions(plan)}
    method = replace(method_of(study), running=running)
    # Imported videos show as many players as their list says, whatever the setting.
    imported = study.clips.aggregate(most=Max("players"))["most"] if study.protocol.is_external else None
    players = max(imported or study.protocol.clips.players, given["bots_per_clip"])
    design = sizing.Design(clip_seconds=clips.seconds, players_per_clip=players, **given)
    plan = sizing.plan(design, pilot=_pilot_votes(study) if pilot else None, method=method, **goal)
    passing = plan.get("passing")
    return {"plan": plan, "passing": passing, "assumed": passing and passing_assumptions(passing)}
