"""Freezes a leaderboard, and writes it in each of its forms."""

import csv
import hashlib
import io
import json
import unicodedata
from importlib.resources import files

from django.db import transaction
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.text import slugify

from accounts.codes import digest
from humanness.scoring.errors import InputError
from humanness.scoring.report.result_tables import is_undecided
from humanness.scoring.report.text_table import one_line
from humanness.scoring.tables.cells import guard
from humanness.scoring.votes.document import (
    SCORES,
    EntrantRow,
    Estimate,
    Results,
    baseline_row,
    having,
)
from judging import results as computing
from judging.boards.files import badge_text, figures_of
from judging.boards.tables import PEOPLE
from judging.corrections import corrections, in_a_sentence
from judging.electorate import electorate, in_words
from judging.formats import places
from judging.groups.findings import find_groups
from judging.groups.public import AWAITING, favoured, for_the_public, without_blocs
from judging.models import Leaderboard
from judging.presentation import lay_out
from judging.standings import refresh
from studies.models import Study

MAX_NOTE = 2000
_FIGURES = (
    "value",
    "low",
    "high",
    "plain",
    "rank",
    "rank_low",
    "rank_high",
    "provisional",
    "votes",
    "judges",
    "matches",
)
_ENTRANT = ("name", "kind", "passes", "build", "builds_tried", "failure_rate")


def checksum(document: Results) -> str:
    """SHA-256 of the document without this key, as compact ASCII JSON with its keys sorted."""
    rest = {key: value for key, value in document.items() if key != "checksum"}
    return hashlib.sha256(json.dumps(rest, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def publish(study: Study, note: str = "", only_as: int | None = None) -> Leaderboard:
    """`only_as` is the number that its sender expects, so that a form which is sent twice publishes once."""
    if not study.is_locked:
        raise InputError(f"The study {study.slug} has not opened, so it has no results to publish.")
    study.require_unsealed()
    if len(note) > MAX_NOTE:
        raise InputError(f"The note has {len(note):,} characters, and the limit is {MAX_NOTE:,}.")
    if favoured(study) or study.decisions.filter(excludes=False, undone_at=None).exists():
        # The last search may be out of date, and a leaderboard keeps a mark, or the lack of one, for good.
        refresh(study)
        find_groups(study)
    corrected = corrections(study)  # first, so that none is listed that the scores lack
    document = for_the_public(computing.compute(study, blind=not study.is_closed), study)
    document["electorate"] = electorate(study)
    if corrected:
        document["corrections"] = corrected
    with transaction.atomic():
        Study.hold(study.pk)
        number = study.leaderboards.count() + 1
        if only_as not in (None, number):
            raise InputError("That leaderboard has been published already.")
        document |= {
            "number": number,
            "title": study.title,
            "published_at": timezone.now().isoformat(timespec="seconds"),
            "protocol": study.protocol_hash,
            "study_closed": study.is_closed,
            "note": note,
        }
        document["checksum"] = checksum(document)
        return study.leaderboards.create(number=number, document=json.dumps(document, indent=1))


def shown(board: Leaderboard) -> Results:
    """For the page and the badges. A document of release 0.1.0 may hold the flag `bloc`."""
    return without_blocs(board.results)


def _since_method_2(entrant: EntrantRow) -> dict[str, str | float | None]:
    cells: dict[str, str | float | None] = {}
    for score in SCORES:
        share = entrant[score]
        cells[f"{score}_undecided"] = share.get("undecided") if share else None
        adjusted = share.get("adjusted") if share else None
        figures = (adjusted["value"], adjusted["low"], adjusted["high"]) if adjusted else (None, None, None)
        cells |= zip((f"{score}_adjusted{end}" for end in ("", "_low", "_high")), figures, strict=True)
    return cells | {"outcome": test["outcome"] if (test := entrant.get("pass_test")) else None}


def _columns(results: Results, entrant: EntrantRow) -> list[tuple[str, object]]:
    """A leaderboard of method 1 keeps the columns with which it was published."""
    is_verdict = "question" not in results
    cells = [(key, entrant.get(key)) for key in _ENTRANT if is_verdict or key != "passes"]
    cells.append(("flags", " ".join(entrant["flags"])))
    scores = SCORES
    if not is_verdict:
        cells += figures_of(results, entrant)
        scores = ("fpa",) if results["baseline"]["fpa"] or having(results["entrants"], "fpa") else ()
    cells += [
        (f"{score}_{figure}", share.get(figure) if (share := entrant[score]) else None)
        for score in scores
        for figure in _FIGURES
    ]
    return (
        [*cells, *_since_method_2(entrant).items()]
        if is_verdict and results["method"]["version"] > 1
        else cells
    )


def as_csv(results: Results) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    people = baseline_row(results, PEOPLE if "question" in results else "Human baseline", "human")
    writer.writerow(name for name, _ in _columns(results, people))
    for each in [*results["entrants"], people]:
        writer.writerow(guard(cell) if isinstance(cell, str) else cell for _, cell in _columns(results, each))
    return text.getvalue()


def badge_names(results: Results) -> dict[str, EntrantRow]:
    """Each bot under a file name. Names that come out alike are told apart by a hash."""
    slugs = [slugify(entrant["name"]) for entrant in results["entrants"]]
    return {
        slug if slug and slugs.count(slug) == 1 else f"{slug}-{digest(entrant['name'])[:8]}": entrant
        for slug, entrant in zip(slugs, results["entrants"], strict=True)
    }


def _badge_width(text: str) -> int:
    return 16 + sum(12 if unicodedata.east_asian_width(letter) in "WF" else 7 for letter in text)


def _badge_text(entrant: EntrantRow, results: Results | None) -> str:
    if results and "question" in results:
        return badge_text(results, entrant)
    for score in SCORES:
        if not (share := entrant[score]):
            continue
        rank = "provisional" if share["provisional"] else "unranked"
        if share["rank"]:
            rank = f"rank {places(share)}"
        name = "humanness" if score == "humanness" else score.upper()
        outcome = ", passes" if entrant["passes"] else ", undecided" * is_undecided(entrant)
        return f"{name} {_with_interval(share)}, {rank}{outcome}"
    if not (picks := results.get("picks") if results else None):
        return "no votes"
    own = next((option for option in picks["options"] if option["name"] == entrant["name"]), None)
    return f"picked {_with_interval(own)}, chance {own['chance']:.0%}" if own else "not judged"


def _with_interval(share: Estimate) -> str:
    return f"{share['value']:.0%} ({100 * share['low']:.0f}–{100 * share['high']:.0f})"


def badge(entrant: EntrantRow, results: Results | None = None) -> str:
    label, value = one_line(entrant["name"]), _badge_text(entrant, results)
    value += ", awaiting review" * (AWAITING in entrant.get("flags", ()))
    left, right = _badge_width(label), _badge_width(value)
    sizes = {
        "left": left,
        "right": right,
        "width": left + right,
        "label_x": left // 2,
        "value_x": left + right // 2,
    }
    context = {name: str(size) for name, size in sizes.items()} | {"label": label, "value": value}
    return render_to_string("judging/badge.svg", context | {"passes": entrant["passes"]})


def page(board: Leaderboard, *, standalone: bool = False) -> str:
    """Its links to its own files are relative, so that the same page works in a folder anywhere."""
    results = shown(board)
    context = lay_out(results, board.study.questionnaires) | {
        "study": board.study,
        "standalone": standalone,
        "electorate": in_words(results["electorate"]) if "electorate" in results else "",
        "corrections": [(each, in_a_sentence(each)) for each in results.get("corrections", ())],
        "badges": badge_names(results),
        "boards": [] if standalone else board.study.leaderboards.defer("document"),
    }
    with translation.override("en"):
        return render_to_string("judging/leaderboard.html", context)


def as_folder(board: Leaderboard) -> dict[str, str]:
    """Every file of a static copy, by its path."""
    results, static = shown(board), files("humanness_site") / "static"
    return {
        "index.html": page(board, standalone=True),
        "leaderboard.json": board.document,
        "leaderboard.csv": as_csv(board.results),
        **{name: (static / name).read_text(encoding="utf-8") for name in ("site.css", "icon.svg")},
        **{f"badges/{name}.svg": badge(entrant, results) for name, entrant in badge_names(results).items()},
    }
