"""A researcher's pages: joining a study, uploading builds, and each bot's own page."""

from datetime import timedelta
from functools import partial

from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.crypto import constant_time_compare

from accounts.addresses import site_address
from accounts.forms import SignUpForm
from accounts.models import User
from accounts.throttle import Limit, network_of
from accounts.views import show_recovery_code, signed_in
from bots.builds import MAX_UPLOAD_BYTES
from clips.admission import counted_builds, enter_build, why_no_uploads
from humanness.scoring.errors import InputError
from humanness.scoring.report.explain import RUNNING
from humanness.scoring.report.pass_chart import CAPTION, pass_chart
from humanness.scoring.report.reasons import reason_for, the_line
from humanness.scoring.report.result_tables import notable_adjustment, notable_unsure
from humanness.scoring.votes.document import EntrantRow, Results
from humanness_site.console.access import act, members, posted_text
from humanness_site.console.jobs import ask, following
from humanness_site.workflows.builds import choose, final_of, finalists, retire, why_no_retiring
from humanness_site.workflows.playstyle import why_no_playstyle
from humanness_site.workflows.summaries import note_edit
from judging.boards.marks import FLAGS, Bar
from judging.boards.tables import own_boards
from judging.groups.public import for_the_public
from judging.models import Standings
from judging.presentation import HEADINGS
from judging.tells import tells_of
from studies.models import Entrant, Member, Study
from studies.roster import playable

SIGN_UPS = Limit("sign-ups", 100, timedelta(hours=1))


def join(request: HttpRequest, slug: str) -> HttpResponse:
    study = get_object_or_404(Study, slug=slug)
    if study.role_of(request.user):
        return redirect("builds", slug)
    is_free = study.protocol.entries.open and study.state != Study.State.DRAFT
    if not is_free and not constant_time_compare(request.GET.get("code", ""), study.invitation):
        raise Http404
    user = request.user if isinstance(request.user, User) else None
    form = SignUpForm(request.POST or None)
    if request.method == "POST" and not study.is_closed:
        if user:
            study.members.get_or_create(user=user, defaults={"role": Member.Role.RESEARCHER})
            return redirect("builds", slug)
        if form.is_valid() and not SIGN_UPS.take(network_of(request)):
            form.add_error(None, "Many accounts have just been made from your network. Try again in an hour.")
        if form.is_valid():
            study.members.create(user=(user := form.save()), role=Member.Role.RESEARCHER)
            login(request, user)
            return show_recovery_code(request, user, reverse("builds", args=[slug]))
    return render(request, "console/join.html", {"study": study, "form": form})


def _upload(request: HttpRequest, study: Study) -> HttpResponse:
    if not (upload := request.FILES.get("file")):
        raise InputError("Choose a zip of your bot's folder first.")
    return redirect(enter_build(study, signed_in(request), upload.read(MAX_UPLOAD_BYTES + 1))[0])


def _choose(request: HttpRequest, study: Study) -> str:
    choose(study, user := signed_in(request), posted_text(request, "build", 50))
    build = finalists(study).get(user.pk)
    return f"Your final build is {build.name}." if build else "You have no build for a final round."


@members
def builds(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        return act(request, study, {"upload": _upload, "choose": _choose})
    user = signed_in(request)
    context = {
        "study": study,
        "tab": "builds",
        "is_researcher": study.role_of(user) == Member.Role.RESEARCHER,
        "entrants": study.entrants.filter(author=user).select_related("build_check").order_by("-pk"),
        "used": counted_builds(study, user).count(),
        "refusal": why_no_uploads(study),
        "address": site_address(request),
        "published": study.leaderboards.exists(),
        "final": final_of(study),
        "finalist": finalists(study).get(user.pk),
        "candidates": playable(study).filter(author=user).order_by("-pk"),
    }
    return render(request, "console/builds.html", context)


def _why(results: Results, own: EntrantRow) -> dict[str, object] | None:
    if "question" in results or not (reason := reason_for(results, own)):
        return None
    chart = pass_chart(results, own)
    return {"reason": reason, "chart": chart, "line": the_line(results) if chart else "", "caption": CAPTION}


def _own_scores(entrant: Entrant, results: Results | None, sees_others: bool) -> dict[str, object]:
    """A rank, the baseline, the test and the adjustment come from others' results, which may be unpublished."""
    rows = results["entrants"] if results else []
    own = next((each for each in rows if each["name"] == entrant.name), None)
    people = {score: results["baseline"][score] for score in HEADINGS} if results and sees_others else {}
    return {
        "own": own or {},
        "scores": [
            (
                title,
                share,
                Bar.of(share),
                Bar.of(people.get(score)),
                notable_unsure(share),
                notable_adjustment(own, share) if sees_others else None,
            )
            for score, title in HEADINGS.items()
            if own and (share := own[score])
        ],
        "own_boards": own_boards(results, entrant.name, sees_others=sees_others) if results else [],
        "sees_others": sees_others,
        "has_baseline": any(people.values()),
        "flags": [FLAGS[flag] for flag in own["flags"] if sees_others or flag != "uneven"] if own else [],
        "why": _why(results, own) if results and own and sees_others else None,
        "running": RUNNING if results and results["method"].get("running") else "",
    }


def _retire(entrant: Entrant, request: HttpRequest, study: Study) -> str:
    retire(entrant, signed_in(request))
    note_edit(study)
    return f"{entrant.name} has been retired."


@login_required
def bot(request: HttpRequest, code: str) -> HttpResponse:
    """An organiser sees how every bot fares. Only its author sees what it printed, and its practice clip."""
    entrant = get_object_or_404(Entrant.objects.exclude(kind=Entrant.Kind.HUMAN), code=code)
    study, is_author = entrant.study, entrant.author_id == request.user.pk
    organises = study.role_of(request.user) == Member.Role.ORGANISER
    if not is_author and not organises:
        raise Http404
    if request.method == "POST":
        return act(request, study, {"retire": partial(_retire, entrant)})
    rounds = Q(study__qualifier=study) | Q(study__final=study)
    siblings = study.entrants.filter(author=entrant.author_id, author__isnull=False).exclude(pk=entrant.pk)
    stored = Standings.objects.filter(study=study).values_list("results", flat=True)
    results = None if study.is_sealed else stored.first()
    if results and not organises:
        results = for_the_public(results, study)
    sees_others = (organises and not study.is_sealed) or study.shows_standings
    context = {
        "study": study,
        "entrant": entrant,
        "is_author": is_author,
        "is_researcher": not organises,
        "build_check": entrant.build_check if entrant.build_id else None,
        "faults": entrant.seats.exclude(fault="").order_by("-pk")[:5] if is_author else (),
        "earlier": siblings.select_related("build_check").order_by("-pk"),
        "may_retire": not why_no_retiring(entrant, signed_in(request)),
        "other_round": entrant.build and entrant.build.entrants.filter(rounds).first(),
        "tells": tells_of(entrant) if study.is_closed else None,
        **_own_scores(entrant, results, sees_others),
    }
    if absence := why_no_playstyle(entrant):
        context["no_playstyle"] = absence
    elif entrant.admitted:
        options, reader = {"bot": code, "sees_others": sees_others}, None if organises else request.user
        context |= following(ask(study, "playstyle", options, reader=reader))
        options = {"bot": code, "is_author": is_author}
        context["detection"] = following(ask(study, "detection", options, reader=reader))
    return render(request, "console/bot.html", context)
