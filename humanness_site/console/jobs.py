"""Asking for a job, following it, and fetching what it made."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone

from clips import console_jobs
from clips.models import ConsoleJob, Job
from humanness_site.jobs.kinds import KINDS, basis_of
from humanness_site.pages.downloads import stored_download
from humanness_site.upkeep.work import is_served
from studies.models import Entrant, Member, Study

USUAL_WAIT = timedelta(seconds=10)  # for an idle worker to take a job


def ask(study: Study, kind: str, options: Mapping[str, Any], **more: Any) -> ConsoleJob:
    return console_jobs.ask(study, kind, options, basis_of(study, kind), **more)


def following(job: ConsoleJob) -> dict[str, Any]:
    """What `console/job.html` shows."""
    now, kind = timezone.now(), KINDS[job.kind]
    is_late = job.state == Job.State.QUEUED and now - job.created_at > USUAL_WAIT
    is_lost = job.state == Job.State.RUNNING and job.due is not None and job.due < now
    return {
        "job": job,
        "kind": kind,
        "is_waiting": job.state in (Job.State.QUEUED, Job.State.RUNNING),
        "no_worker": (is_late or is_lost) and not is_served(),
        "kept_until": job.created_at + console_jobs.KEPT_FOR,
    }


def _own_job(request: HttpRequest, code: str) -> ConsoleJob | None:
    """To anyone who could not ask for it, a job is one that is no longer kept."""
    kept = ConsoleJob.objects.filter(code=code, created_at__gt=timezone.now() - console_jobs.KEPT_FOR)
    if not (job := kept.select_related("study").first()):
        return None
    organises = job.study.role_of(request.user) == Member.Role.ORGANISER
    return job if (organises and not KINDS[job.kind].private) or job.reader_id == request.user.pk else None


def _gone(request: HttpRequest, code: str) -> HttpResponse:
    return render(request, "console/job_gone.html", {"code": code}, status=404)


@login_required
def job(request: HttpRequest, code: str) -> HttpResponse:
    if not (found := _own_job(request, code)):
        return _gone(request, code)
    study = found.study
    if request.method == "POST":
        if not found.basis:  # an import is asked for with its file, and a leaderboard after a warning
            raise BadRequest
        return redirect(ask(study, found.kind, found.options, reader=found.reader, retry=True))
    # A bot's author is not shown that the study has changed, since the change may be a person's match.
    compared = found.state == Job.State.DONE and not found.reader_id
    context = {
        "study": study,
        "tab": KINDS[found.kind].tab,
        "is_researcher": study.role_of(request.user) != Member.Role.ORGANISER,
        "is_stale": compared and found.basis != basis_of(study, found.kind),
    }
    return render(request, "console/job_page.html", context | following(found))


@login_required
def file(request: HttpRequest, code: str) -> HttpResponse:
    if not (found := _own_job(request, code)):
        return _gone(request, code)
    if not found.file:
        raise Http404
    kind = KINDS[found.kind]
    response = stored_download(str(found.file.name), found.study.slug + kind.download)
    if kind.policy and "open" in request.GET:
        response["Content-Disposition"], response["Content-Security-Policy"] = "inline", kind.policy
    return response


@login_required
def practice(request: HttpRequest, code: str) -> HttpResponse:
    """Only its author sees what a build printed."""
    own = Entrant.objects.filter(author=request.user.pk, build_check__journal__gt="")
    entrant = get_object_or_404(own, code=code)
    job = ask(entrant.study, "viewer", {"bot": code}, reader=request.user)
    return redirect(f"{reverse('job_file', args=[job.code])}?open" if job.file else job)
