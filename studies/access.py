"""Who may join a study: anyone, the holders of single-use links, or the panel's members on a list."""

import re
from datetime import timedelta
from enum import StrEnum
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from accounts.codes import digest
from humanness.scoring.errors import InputError, quote
from humanness.scoring.tables.cells import keyword, tidy
from humanness.scoring.tables.headers import read_header
from humanness.scoring.tables.reader import Schema, read_table
from studies.erasure import scrub_on_commit
from studies.models import EntryLink, ListedId, Study
from studies.recruits import MAX_ID, Entry, spelling

COOKIE = "humanness_link"
PARAMETER = "link"
MAX_LINKS_AT_ONCE = 10_000
MAX_PLACES = 100_000  # a study's links, or the ids that wait on its list
_ID = "participant id"
_ID_COLUMN: Schema = {_ID: ("prolific pid", "prolific id", "panel id", "worker id", "id")}
_SPOILT_NUMBER = re.compile(r"\d([.,]\d+)?E\+\d+")


class Barrier(StrEnum):
    """Why someone cannot join."""

    NO_LINK = "no_link"
    UNKNOWN_LINK = "unknown_link"
    SPENT_LINK = "spent_link"
    UNLISTED = "unlisted"


class Barred(Exception):
    """The visitor has no place in the study, or another has just taken it."""


def link_in_address(request: HttpRequest, study: Study) -> str:
    """Less what a mail program adds to it, such as the full stop of its sentence."""
    if study.protocol.recruitment.access != "links" or PARAMETER not in request.GET:
        return ""
    return re.sub(r"[^0-9a-z]", "", request.GET[PARAMETER].lower())[:40] or "none"


def remember_link(response: HttpResponse, study: Study, code: str) -> None:
    response.set_cookie(
        COOKIE,
        code,
        path=study.get_absolute_url(),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def remembered_link(request: HttpRequest) -> str:
    code = request.COOKIES.get(COOKIE, "")
    return code if code.isascii() and code.isalnum() else ""


def barrier(study: Study, link: str, entry: Entry | None) -> Barrier | None:
    """For someone who has not joined, and is no member of the study. It spends nothing."""
    match study.protocol.recruitment.access:
        case "links" if not link:
            return Barrier.NO_LINK
        case "links":
            if not (found := study.links.filter(code=link).first()):
                return Barrier.UNKNOWN_LINK
            return Barrier.SPENT_LINK if found.used else None
        case "ids":
            listed = study.listed_ids.filter(erase_at__gt=timezone.now())
            return None if entry and listed.filter(panel_id=entry.panel_id).exists() else Barrier.UNLISTED
    return None


def take_place(study: Study, link: str, entry: Entry | None) -> None:
    """At consent, with the study held. An id leaves the list, and is from then on kept as any recruit's is."""
    if barrier(study, link, entry):
        raise Barred
    if study.protocol.recruitment.access == "links":
        study.links.filter(code=link).update(used=True)
    elif entry:
        study.listed_ids.filter(panel_id=entry.panel_id).delete()


def _hold(study: Study, access: str) -> Study:
    study = Study.hold(study.pk)
    if study.is_closed:
        raise InputError("The study has closed, so nobody can join it.")
    if study.protocol.recruitment.access != access:
        raise InputError(f'That needs a study with access = "{access}" under [recruitment].')
    return study


def _require_room(places: int, what: str) -> None:
    if places > MAX_PLACES:
        raise InputError(f"That would make {places:,} {what}, and the limit is {MAX_PLACES:,}.")


@transaction.atomic
def make_links(study: Study, count: int) -> None:
    study = _hold(study, "links")
    _require_room(study.links.count() + count, "links")
    latest = study.links.order_by("-pk").first()
    batch = latest.batch + 1 if latest else 1
    EntryLink.objects.bulk_create((EntryLink(study=study, batch=batch) for _ in range(count)), 1000)


@transaction.atomic
def cancel_links(study: Study, batch: int) -> int:
    """Those of the batch that are unused. Returns their number."""
    return Study.hold(study.pk).links.filter(batch=batch, used=False).delete()[0]


def _bare_ids(path: Path) -> list[str]:
    """Of a list without a heading, which is one column or one row."""
    rows = ([tidy(cell) for cell in row] for row in read_header(path, {}).sheet.rows())
    filled = [cells for row in rows if (cells := list(filter(None, row)))]
    advice = f"Give one id on each line, or a table with a column named {quote(_ID)}."
    if len(filled) > 1 and any(len(row) > 1 for row in filled):
        raise InputError(f"It is not clear which column holds the ids. {advice}")
    ids = [cell for row in filled for cell in row]
    if [bool(re.search(r"\d", each)) for each in ids[:2]] == [False, True]:
        raise InputError(f"It is not clear whether {quote(ids[0])} is an id or a heading. {advice}")
    return ids


def read_ids(path: Path) -> list[str]:
    words = {keyword(word) for word in (_ID, *_ID_COLUMN[_ID])}
    header = read_header(path, dict.fromkeys(words, _ID))
    if any(keyword(column.name) in words for column in header.columns):
        ids = [row[_ID] for row in read_table(path, _ID_COLUMN).records() if row.get(_ID)]
    else:
        ids = _bare_ids(path)
    for each in ids:
        if _SPOILT_NUMBER.fullmatch(each):
            raise InputError(f"A spreadsheet has rounded the id {quote(each)}. Format its column as text.")
        if len(each) > MAX_ID or not each.isprintable() or " " in each or Entry(each).is_placeholder:
            raise InputError(
                f"{quote(each)} is not an id. An id has up to {MAX_ID} characters, and no space, brace or %."
            )
    if not ids:
        raise InputError("The list has no ids.")
    return ids


@transaction.atomic
def list_ids(study: Study, ids: list[str]) -> int:
    """Returns how many are new. One that waits already is kept for longer, and one that has joined is passed over."""
    study = _hold(study, "ids")
    joined = set(study.recruits.values_list("panel_id", flat=True))
    wanted = {spelling(study, each) for each in ids if each not in joined} - joined
    if left := set(study.former_recruits.values_list("token_hash", flat=True)):
        wanted = {each for each in wanted if digest(Entry(each).token(study)) not in left}
    waiting = set(study.listed_ids.values_list("panel_id", flat=True))
    _require_room(len(wanted | waiting), "ids")
    erase_at = timezone.now() + timedelta(days=study.protocol.ethics.retention_days)
    ListedId.objects.bulk_create(
        (ListedId(study=study, panel_id=each, erase_at=erase_at) for each in sorted(wanted)),
        1000,
        update_conflicts=True,
        update_fields=["erase_at"],
        unique_fields=["study", "panel_id"],
    )
    return len(wanted - waiting)


@transaction.atomic
def clear_ids(study: Study) -> None:
    Study.hold(study.pk).listed_ids.all().delete()
    scrub_on_commit()
