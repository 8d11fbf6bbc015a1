"""Who may join: making single-use links, and listing a panel's ids."""

import csv
import io
import tempfile
from pathlib import Path

from django.contrib import messages
from django.db.models import Count, Min, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.addresses import site_address
from humanness.scoring.errors import InputError
from humanness_site.console.access import Action, act, organisers, posted_file, posted_number, posted_text
from humanness_site.pages.downloads import download
from studies import access
from studies.models import Study

MAX_PASTED = 1_000_000  # characters


def _make_links(request: HttpRequest, study: Study) -> str:
    access.make_links(study, count := posted_number(request, "count", 1, access.MAX_LINKS_AT_ONCE))
    return f"A batch of {count:,} is ready to download."


def _download_links(request: HttpRequest, study: Study) -> HttpResponse:
    batch = posted_number(request, "batch", 1, access.MAX_PLACES)
    address = f"{site_address(request)}{study.get_absolute_url()}?{access.PARAMETER}="
    writer = csv.writer(text := io.StringIO())
    writer.writerow(("link", "used"))
    for code, used in study.links.filter(batch=batch).order_by("pk").values_list("code", "used"):
        writer.writerow((address + code, "yes" if used else "no"))
    return download(text.getvalue(), f"{study.slug}-PRIVATE-links-{batch}.csv")


def _cancel_links(request: HttpRequest, study: Study) -> str:
    count = access.cancel_links(study, posted_number(request, "batch", 1, access.MAX_PLACES))
    return f"Unused links cancelled: {count:,}."


def _pasted_ids(text: str) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "pasted")).write_text(text, encoding="utf-8")
        try:
            return access.read_ids(path)
        except InputError as error:
            raise InputError(str(error).replace(str(path), "The list")) from error


def _add_ids(request: HttpRequest, study: Study) -> str | HttpResponse:
    try:
        ids = _pasted_ids(text) if (text := posted_text(request, "list", MAX_PASTED)) else []
        if "file" in request.FILES:
            with posted_file(request) as path:
                ids += access.read_ids(path)
        if not ids:
            raise InputError("Paste some ids, or choose a file.")
        added = access.list_ids(study, ids)
    except InputError as error:  # shown without a redirect, which would lose what was pasted
        messages.error(request, f"{error} Nothing was added.")
        return _page(request, study)
    known = len(ids) - added
    return f"New ids: {added:,}." + (
        f" Repeated, listed already or used already: {known:,}." if known else ""
    )


def _clear_ids(request: HttpRequest, study: Study) -> str:
    access.clear_ids(study)
    return "The list is empty. Those who have joined can go on."


def _page(request: HttpRequest, study: Study) -> HttpResponse:
    counts = {"spent": Count("pk", filter=Q(used=True)), "unused": Count("pk", filter=Q(used=False))}
    context = {
        "study": study,
        "tab": "access",
        "links": study.links.aggregate(**counts),
        "batches": study.links.values("batch").annotate(**counts).order_by("-batch"),
        "ids": study.listed_ids.aggregate(unused=Count("pk"), first_erased=Min("erase_at")),
        "joined": study.recruits.count() + study.former_recruits.count(),
        "at_once": access.MAX_LINKS_AT_ONCE,
        "limits": {"at_once": f"{access.MAX_LINKS_AT_ONCE:,}", "places": f"{access.MAX_PLACES:,}"},
        "pasted": request.POST.get("list", ""),
    }
    return render(request, "console/access.html", context)


ACTIONS: dict[str, Action] = {
    "make_links": _make_links,
    "download_links": _download_links,
    "cancel_links": _cancel_links,
    "add_ids": _add_ids,
    "clear_ids": _clear_ids,
}


@organisers
def admitting(request: HttpRequest, study: Study) -> HttpResponse:
    return act(request, study, ACTIONS) if request.method == "POST" else _page(request, study)
