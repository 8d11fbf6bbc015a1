"""Each kind of console job: what it is called, what its result depends on, and its work."""

import shutil
import zipfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from django.template.loader import render_to_string

from accounts.codes import digest
from clips.models import ConsoleJob
from humanness.scoring.errors import InputError
from humanness.scoring.report.analysis_tables import analysis_tables, design_sentence
from humanness_site.jobs import basis
from humanness_site.workflows import detection, export, planning, playstyle, reporting
from humanness_site.workflows.lifecycle import finish_closing
from humanness_site.workflows.practice import practice_viewer
from humanness_site.workflows.summaries import note_edit
from judging import imports, publishing
from judging.imports import Progress
from judging.staging import note_added
from renderer.viewer.page import policy as viewer_policy
from studies.models import Study

RESULT = "result"  # the name of a job's file, in its folder
_RELEASE = version("humanness")
Context = dict[str, Any]


def _report(job: ConsoleJob, folder: Path, progress: Progress) -> Context:
    report = reporting.report_of(job.study, finished_only=job.options["finished_only"], progress=progress)
    (folder / RESULT).write_text(report, encoding="utf-8")
    return {}


def _analysis(job: ConsoleJob, folder: Path, progress: Progress) -> Context:
    progress("Analysing the answers", 0.2)
    if not (analysed := reporting.analysis_of(job.study, finished_only=job.options["finished_only"])):
        return {}
    return {"analysis": analysed, "summary": design_sentence(analysed), "grids": analysis_tables(analysed)}


def _playstyle(job: ConsoleJob, folder: Path, progress: Progress) -> Context:
    progress("Comparing its play with people's", 0.2)
    if not (entrant := job.study.entrants.filter(code=job.options["bot"]).first()):
        raise InputError("The bot has left the study.")
    shown = playstyle.playstyle_of(entrant, sees_others=job.options["sees_others"], blind=bool(job.reader_id))
    return {"playstyle": shown}


def _detection(job: ConsoleJob, folder: Path, progress: Progress) -> Context:
    if not (entrant := job.study.entrants.filter(code=job.options["bot"]).first()):
        raise InputError("The bot has left the study.")
    return detection.detection_of(
        entrant, progress, blind=bool(job.reader_id), is_author=job.options["is_author"]
    )


def _viewer(job: ConsoleJob, folder: Path, progress: Progress) -> Context:
    viewer = practice_viewer(job.study.entrants.get(code=job.options["bot"]), progress)
    (folder / RESULT).write_text(viewer, encoding="utf-8")
    return {}


def _plan(job: ConsoleJob, folder: Path, progress: Progress) -> Context:
    progress("Reading the votes", 0.2)
    return planning.planned(job.study, job.options)


def _export(job: ConsoleJob, folder: Path, progress: Progress) -> Context:
    media, tables = job.options["media"], folder / job.study.slug
    export.export(job.study, tables, videos=media, replays=media, progress=progress)
    progress("Packing the files", 0.9)
    with zipfile.ZipFile(folder / RESULT, "w", compresslevel=1) as archive:
        for path in sorted(tables.rglob("*.*")):
            packing = zipfile.ZIP_DEFLATED if path.parent == tables else zipfile.ZIP_STORED
            archive.write(path, path.relative_to(folder), packing)
            path.unlink()
    return {}


def _import(
    load: Callable[[Study, Path, Progress], imports.Imported],
    rows: str,
    job: ConsoleJob,
    folder: Path,
    progress: Progress,
) -> Context:
    """Messages name the file as its sender does, and not by our path."""
    path, name = folder / "upload", job.options["name"]
    with job.upload.open("rb") as stored, path.open("wb") as copy:
        shutil.copyfileobj(stored, copy)
    # An attempt that died after its import had ended leaves nothing for the next to add.
    this, earlier = ConsoleJob.objects.filter(pk=job.pk), job.options.get("added", 0)
    noting = note_added.set(lambda added: this.update(options=job.options | {"added": earlier + added}))
    try:
        imported = load(job.study, path, progress)
    except InputError as error:
        raise InputError(str(error).replace(str(path), name)) from error
    finally:
        note_added.reset(noting)
    note_edit(job.study)
    warnings = [warning.replace(str(path), "The file") for warning in imported.warnings]
    return {"added": f"{earlier + imported.added:,}", "rows": rows, "warnings": warnings}


def _publish(job: ConsoleJob, folder: Path, progress: Progress) -> Context:
    if job.options["state"] != job.study.state:
        raise InputError("The study closed before this was published. Publish again for its final results.")
    progress("Scoring the votes", 0.2)
    return {"board": publishing.publish(job.study, job.options["note"], job.options["number"])}


@dataclass(frozen=True)
class Kind:
    title: str
    tab: str  # of the console
    work: Callable[[ConsoleJob, Path, Progress], Context]
    basis: Callable[[Study], Iterable[object]] | None = None  # None for one that changes the study
    template: str = ""  # of its result, which is given what the work returns
    download: str = ""  # the end of its file's name
    policy: str = ""  # for a file that may also be opened as a page: its Content-Security-Policy
    private: bool = False  # whether only its reader may see it, and not the organisers too


KINDS = {
    "report": Kind("The report", "analysis", _report, basis.everything, download="-report.html"),
    "analysis": Kind("The analysis", "analysis", _analysis, basis.answers, "analysis.html"),
    "playstyle": Kind("Playstyle", "builds", _playstyle, basis.play, "playstyle.html"),
    "detection": Kind("The machine judge", "builds", _detection, basis.matches, "detection.html"),
    "viewer": Kind(
        "The replay viewer",
        "builds",
        _viewer,
        basis.matches,
        download="-replay.html",
        policy=f"{viewer_policy()}; sandbox allow-scripts; frame-ancestors 'none'",
        private=True,
    ),
    "plan": Kind("The plan", "plan", _plan, basis.everything, "plan.html"),
    "export": Kind("The export", "data", _export, basis.everything, download=".zip"),
    "import_votes": Kind(
        "An import of votes", "data", partial(_import, imports.import_votes, "votes"), None, "import.html"
    ),
    "import_answers": Kind(
        "An import of answers",
        "data",
        partial(_import, imports.import_answers, "answers"),
        None,
        "import.html",
    ),
    "publish": Kind("Publishing", "overview", _publish, None, "publish.html"),
}


def basis_of(study: Study, kind: str) -> str:
    summary = KINDS[kind].basis
    return digest(repr([_RELEASE, *summary(study)])) if summary else ""


def perform(job: ConsoleJob, folder: Path, progress: Progress) -> str:
    """Gives the result's HTML, and leaves its file, if it has one, in `folder`."""
    kind = KINDS[job.kind]
    if job.kind in ("report", "analysis", "plan"):  # an export and a leaderboard see to this themselves
        job.study.require_unsealed()
    finish_closing(job.study)
    context = kind.work(job, folder, progress) | {"study": job.study}
    return render_to_string(f"console/jobs/{kind.template}", context) if kind.template else ""
