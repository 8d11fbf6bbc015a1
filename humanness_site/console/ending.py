"""The overview's buttons that copy or delete a study, or draw up its final round."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import urlencode

from accounts.views import signed_in
from humanness.scoring.errors import InputError
from humanness.scoring.report.result_tables import counted
from humanness_site.console.access import Action, posted_text
from humanness_site.console.forms.problems import reworded
from humanness_site.console.forms.schema import described
from humanness_site.workflows import builds, finals, undo
from studies.models import Study

DELETING_SECONDS = 5  # for which a request may hold up a web thread


def _copy(request: HttpRequest, study: Study) -> HttpResponse:
    if not signed_in(request).organises:
        raise PermissionDenied
    slug, title = posted_text(request, "slug", 50), posted_text(request, "title", 200)
    try:
        copy = undo.copy_study(study, slug, title)
    except InputError as error:
        messages.error(request, reworded(str(error), "", described())[0])
        return redirect(f"{request.path}?{urlencode({'slug': slug, 'title': title})}")  # keeps what was typed
    messages.success(request, f"This is a new draft, with the settings of {study.slug} and none of its data.")
    return redirect("overview", copy.slug)


def _delete(request: HttpRequest, study: Study) -> HttpResponse:
    is_erased = undo.delete_study(study, DELETING_SECONDS)
    rest = ", with its files." if is_erased else ". It was large, so a worker erases the rest of its files."
    messages.success(request, f"The study {study.slug} has been deleted{rest}")
    return redirect("console")


def _final(request: HttpRequest, study: Study) -> HttpResponse:
    final = builds.final_of(study) or finals.draw_up(study)  # the form may be sent twice
    messages.success(request, "This is the final round. Check its settings, and open it.")
    return redirect("overview", final.slug)


def _check_again(request: HttpRequest, study: Study) -> str:
    return f"Queued {counted(builds.check_again(study), 'check')} again."


ENDING_ACTIONS: dict[str, Action] = {
    "copy": _copy,
    "delete": _delete,
    "final": _final,
    "check_again": _check_again,
}
