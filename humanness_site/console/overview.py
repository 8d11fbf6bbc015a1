"""A study at a glance, and the buttons that move it on."""

from datetime import timedelta
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone

from accounts.addresses import site_address
from accounts.codes import new_code
from bots.builtin import builtin_bots
from clips.leases import enqueue
from clips.models import Job
from clips.scheduling import pairs_of, schedule
from humanness.scoring.errors import InputError
from humanness.scoring.report.result_tables import counted
from humanness_site.console import checklist
from humanness_site.console.access import Action, act, members, posted_number, posted_text
from humanness_site.console.ending import ENDING_ACTIONS
from humanness_site.console.forms.problems import reworded
from humanness_site.console.forms.questionnaires import MOMENTS, preview
from humanness_site.console.forms.schema import described
from humanness_site.console.jobs import ask
from humanness_site.workflows import lifecycle
from humanness_site.workflows.joining import preview_key
from humanness_site.workflows.summaries import failed_jobs, is_behind, summary_of
from humanness_site.workflows.withdrawal import withdraw
from judging import publishing
from live.plans import invite_pair
from studies.models import Entrant, Member, Study
from studies.roster import enter_builtin

FRESH_FOR = timedelta(minutes=1)  # after this, the page says how old its counts are


def _must_be_running(study: Study) -> None:
    if study.is_closed or study.protocol.is_external:
        raise InputError("This study plays no more matches.")


def _pilot(request: HttpRequest, study: Study) -> str:
    lifecycle.start_pilot(study)
    return "The pilot has begun. Whoever takes part now is set aside when the study opens."


def _open(request: HttpRequest, study: Study) -> str:
    lifecycle.open_study(study)
    return "The study is open, and its protocol is locked."


def _close(request: HttpRequest, study: Study) -> str:
    lifecycle.begin_closing(study)
    return "The study has closed. A worker now computes its final standings."


def _publish(request: HttpRequest, study: Study) -> HttpResponse:
    if (number := request.POST.get("number")) and number != str(study.leaderboards.count() + 1):
        raise InputError("That leaderboard has been published already.")
    note = posted_text(request, "note", publishing.MAX_NOTE)
    options = {"number": int(number or study.leaderboards.count() + 1), "note": note, "state": study.state}
    return redirect(ask(study, "publish", options))


def _add_bot(request: HttpRequest, study: Study) -> str:
    _must_be_running(study)
    entrant = enter_builtin(study, request.POST.get("bot", ""))
    if study.is_open:
        schedule(study, study.protocol.matches.per_pair, only=entrant)
    return f"{entrant.name} has entered."


def _schedule(request: HttpRequest, study: Study) -> str:
    _must_be_running(study)
    per_pair = posted_number(request, "per_pair", 1, 1000)
    if not pairs_of(study):
        raise InputError("A match takes two bots. Add one first.")
    if not (added := schedule(study, per_pair)):
        return f"Every pair has {counted(per_pair, 'match', 'matches')} already."
    return f"Queued {counted(added, 'more match', 'more matches')}."


def _retry(request: HttpRequest, study: Study) -> str:
    failed = [job for jobs in failed_jobs(study) for job in jobs]
    for job in failed:
        job.state, job.attempts = Job.State.QUEUED, 0
        job.save(update_fields=["state", "attempts"])
        enqueue(job)
    return f"Queued {counted(len(failed), 'job')} again."


def _preview(request: HttpRequest, study: Study) -> HttpResponse:
    request.session[preview_key(study)] = posted_text(request, "condition", 50)
    for earlier in study.participants.filter(user=request.user.pk):
        withdraw(earlier)
    return redirect(study)


def _renew_invitation(request: HttpRequest, study: Study) -> str:
    Study.objects.filter(pk=study.pk).update(invitation=new_code())
    return "The earlier invitation link no longer works."


def _researcher(request: HttpRequest, study: Study) -> Member:
    """Organisers are not each other's to change, so a study always keeps one."""
    researchers = study.members.filter(role=Member.Role.RESEARCHER)
    if member := researchers.filter(pk=posted_number(request, "member", 1, 2**62)).first():
        return member
    raise InputError("That is not a researcher of this study.")


def _promote(request: HttpRequest, study: Study) -> str:
    member = _researcher(request, study)
    member.role = Member.Role.ORGANISER
    member.save()
    return f"{member.user.username} now organises this study too."


def _remove(request: HttpRequest, study: Study) -> str:
    (member := _researcher(request, study)).delete()
    return f"{member.user.username} has been removed. Replace the invitation link to keep them out."


def _pair(request: HttpRequest, study: Study) -> str:
    invite_pair(study)
    return "Give each of the two people one link of the new pair."


ACTIONS: dict[str, Action] = {
    "pilot": _pilot,
    "open": _open,
    "close": _close,
    "publish": _publish,
    "add_bot": _add_bot,
    "schedule": _schedule,
    "retry": _retry,
    "preview": _preview,
    "renew_invitation": _renew_invitation,
    "pair": _pair,
    "promote": _promote,
    "remove": _remove,
    **ENDING_ACTIONS,
}


def _activity(study: Study) -> dict[str, Any]:
    summary = summary_of(study)
    is_old = summary.counted_at and timezone.now() - summary.counted_at > FRESH_FOR
    return {
        **summary.figures,
        "study": study,
        "vote_count": sum(count for _, count in summary.figures["votes"]),
        "is_behind": is_behind(study, summary),
        "old_count": summary.counted_at if is_old else None,
    }


def _checklist(request: HttpRequest, study: Study, activity: dict[str, Any]) -> dict[str, Any]:
    address, steps = site_address(request), checklist.steps(study, activity)
    return {
        "steps": steps,
        "is_publishing": any(step.is_next and step.name == "publish" for step in steps),
        "address": address,
        "join_url": f"{address}{reverse('join', args=[study.slug])}?code={study.invitation}",
        "boards": study.leaderboards.defer("document"),
    }


def _seen(study: Study) -> dict[str, Any]:
    """What a participant reads."""
    protocol, on_clips = study.protocol, study.clip_instrument
    asked = on_clips.items_at("match") if on_clips else []
    moments = MOMENTS if protocol.live.enabled else ("intake", "end")
    previews = [(each.title, preview(each, f"q{n}", moments)) for n, each in enumerate(study.questionnaires)]
    if on_clips:
        previews.insert(0, ("After each clip", preview(on_clips, "clip", ("match",))))
    versions = [(each.name, protocol.under(each.name)) for each in protocol.conditions] or [("", protocol)]
    return {"asked": asked, "versions": versions, "previews": [each for each in previews if each[1]]}


@members
def overview(request: HttpRequest, study: Study) -> HttpResponse:
    if study.role_of(request.user) != Member.Role.ORGANISER:
        return redirect("builds", study.slug)
    if request.method == "POST":
        return act(request, study, ACTIONS)
    activity = _activity(study)
    if "activity" in request.GET:
        return render(request, "console/activity.html", activity)
    checked = _checklist(request, study, activity)
    if "checklist" in request.GET:
        return render(request, "console/checklist.html", activity | checked)
    entrants = study.entrants.exclude(kind=Entrant.Kind.HUMAN).select_related("author", "build_check")
    entrants = entrants.exclude(admitted=False, build=None)  # of an import that is under way
    matches = dict(activity["matches"])
    context = {
        "tab": "overview",
        "entrants": [(each, matches.get(each.pk)) for each in sorted(entrants, key=lambda each: each.pk)],
        "spare_bots": sorted(
            set(() if study.protocol.is_external else builtin_bots(study.protocol.game))
            - {each.name for each in entrants}
        ),
        "next_per_pair": max(activity["fewest_per_pair"] + 1, study.protocol.matches.per_pair),
        "warnings": [reworded(each, "", described())[0] for each in activity["warnings"]],
        "invitations": study.invitations.order_by("-pk")[:40],
        "held_back": activity["vote_count"] % study.protocol.standings.batch,
        "members": study.members.select_related("user").order_by("role", "user__username"),
    }
    return render(request, "console/overview.html", activity | checked | context | _seen(study))
