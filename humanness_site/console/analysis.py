"""Planning, the questionnaire analysis, and the report."""

from dataclasses import replace

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from humanness.scoring.errors import InputError
from humanness.scoring.planning import sizing
from humanness.scoring.report.analysis_tables import analysis_tables, design_sentence
from humanness.scoring.report.terminal import passing_assumptions
from humanness.scoring.votes.judgements import Votes
from humanness.scoring.votes.table import votes_from_rows
from humanness_site.console.access import organisers
from humanness_site.pages.downloads import download
from humanness_site.workflows import reporting
from judging import records
from judging.eligibility import build_records
from judging.models import Ballot
from judging.results import method_of
from studies.models import Study
from studies.roster import bots


class PlanForm(forms.Form):
    goal = forms.ChoiceField(
        label="I want to",
        choices=[
            ("precision", "score each bot to within ± so many points"),
            ("difference", "find a gap of so many points"),
        ],
    )
    points = forms.FloatField(min_value=0.1, max_value=40)
    basis = forms.ChoiceField(
        label="Going by",
        choices=[("defaults", "typical crowds"), ("pilot", "this study's votes so far, with its pilot")],
    )
    bots = forms.IntegerField(min_value=1)
    bots_per_clip = forms.TypedChoiceField(
        label="Bots mostly meet", coerce=int, choices=[(1, "people, or are shown alone"), (2, "each other")]
    )
    votes_per_match = forms.IntegerField(min_value=1, label="Votes a match")
    clips_per_judge = forms.IntegerField(min_value=1, label="Clips a judge")
    hourly_pay = forms.FloatField(min_value=0, label="Cost of a judge's hour, with fees")


class PassPlanForm(PlanForm):
    """For method 2."""

    tries = forms.IntegerField(min_value=1, label="Builds that an author tries")
    people = forms.IntegerField(required=False, label="People whose play you can get, if that is limited")
    decides = forms.ChoiceField(
        label="I will decide",
        choices=[("closed", "once the study has closed"), ("running", "while it runs, on wider intervals")],
    )


def _pilot_votes(study: Study) -> Votes:
    cast = Ballot.objects.filter(clip__study=study, participant__preview=False).exclude(cast_at=None)
    cast = cast.exclude(proven=False).not_showing(study.clips.exclude(exclusion=""))
    ballots = cast.filter(participant__exclusion="") | cast.filter(participant__pilot=True)
    return votes_from_rows([*records.ballot_rows(study, ballots), *records.imported_rows(study, "votes")])


@organisers
def plan(request: HttpRequest, study: Study) -> HttpResponse:
    protocol, usual, method = study.protocol, sizing.Design(), method_of(study)
    defaults = {
        "goal": "precision",
        "points": 5,
        "basis": "defaults",
        "decides": "closed",
        "bots": max(bots(study).count(), 2),
        "bots_per_clip": 1
        if protocol.live.gives_fpa or protocol.is_external or protocol.clips.per_match == 2
        else 2,
        "votes_per_match": usual.votes_per_match,
        "clips_per_judge": protocol.judging.clips,
        "hourly_pay": usual.hourly_pay,
        "tries": max(
            (build.tried for build in build_records(study, Ballot.objects.none()).values()), default=1
        ),
    }
    form, planned = (PassPlanForm if method.version > 1 else PlanForm)(defaults | request.GET.dict()), None
    if form.is_valid():
        given = dict(form.cleaned_data)
        goal, pilot = {given.pop("goal"): given.pop("points") / 100}, given.pop("basis") == "pilot"
        method = replace(method, running=given.pop("decides", "") == "running")
        players = max(protocol.clips.players, given["bots_per_clip"])
        try:
            design = sizing.Design(clip_seconds=protocol.clips.seconds, players_per_clip=players, **given)
            planned = sizing.plan(design, pilot=_pilot_votes(study) if pilot else None, method=method, **goal)
        except InputError as error:
            form.add_error(None, str(error))
    context = {"study": study, "tab": "plan", "form": form, "plan": planned}
    if planned and (passing := planned.get("passing")):
        context |= {"passing": passing, "assumed": passing_assumptions(passing)}
    return render(request, "console/plan.html", context)


@organisers
def analysis(request: HttpRequest, study: Study) -> HttpResponse:
    finished_only = bool(request.GET.get("finished"))
    if request.GET.get("as") == "report":
        return download(reporting.report_of(study, finished_only=finished_only), f"{study.slug}-report.html")
    analysed = reporting.analysis_of(study, finished_only=finished_only)
    context = {"study": study, "tab": "analysis", "finished_only": finished_only, "analysis": analysed}
    if analysed:
        context |= {"summary": design_sentence(analysed), "grids": analysis_tables(analysed)}
    return render(request, "console/analysis.html", context)
