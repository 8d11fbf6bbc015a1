"""Planning, the questionnaire analysis, and the report."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from humanness.scoring.errors import InputError
from humanness.scoring.planning import sizing
from humanness_site.console.access import organisers
from humanness_site.console.jobs import ask, following
from humanness_site.workflows.planning import planned
from judging.eligibility import build_records
from judging.models import Ballot
from judging.results import method_of
from studies.models import Study
from studies.roster import bots
from surveys.models import Response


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


class ChoicePlanForm(PassPlanForm):
    bots_per_clip = tries = people = None  # type: ignore[assignment]  # Django's way to drop a field
    goal = forms.ChoiceField(
        label="I want to",
        choices=[
            ("precision", "tell how often each bot is preferred to a person, to within ± so many points"),
            ("difference", "find a gap of so many points between two bots"),
        ],
    )
    votes_per_match = forms.IntegerField(min_value=1, label="Choices that show each match")
    clips_per_judge = forms.IntegerField(min_value=1, label="Pairs a judge")


class RatingPlanForm(PlanForm):
    basis = None  # type: ignore[assignment]
    points = forms.FloatField(min_value=0.1, max_value=40, label="Points, where the whole scale is 100")
    votes_per_match = forms.IntegerField(min_value=1, label="Ratings a match")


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
    own: dict[str, type[PlanForm]] = {"choice": ChoicePlanForm, "rating": RatingPlanForm}
    kind = own.get(protocol.judging.question, PassPlanForm if method.version > 1 else PlanForm)
    form = kind(defaults | request.GET.dict())
    context = {"study": study, "tab": "plan", "form": form}
    if form.is_valid() and form.cleaned_data.get("basis") == "pilot":
        context |= following(ask(study, "plan", form.cleaned_data))
    elif form.is_valid():
        try:
            context |= planned(study, form.cleaned_data)
        except InputError as error:
            form.add_error(None, str(error))
    return render(request, "console/plan.html", context)


@organisers
def analysis(request: HttpRequest, study: Study) -> HttpResponse:
    options = {"finished_only": bool(request.GET.get("finished"))}
    if request.GET.get("as") == "report":
        return redirect(ask(study, "report", options, retry=True))
    context = {"study": study, "tab": "analysis", **options}
    answered = Response.objects.filter(participant__study=study), study.imported_rows.filter(table="answers")
    if any(rows.exists() for rows in answered):
        context |= following(ask(study, "analysis", options))
    return render(request, "console/analysis.html", context)
