"""`study`: the life of a study, and its data."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import Progress

from humanness_site.cli.match import retried
from humanness_site.cli.output import JsonFlag, err, fail, out, print_json, refuse, warn
from humanness_site.cli.plays import Plays
from humanness_site.cli.startup import site

app = typer.Typer(
    help="Run a study, and move its data in and out.", no_args_is_help=True, rich_markup_mode=None
)
Slug = Annotated[str, typer.Argument(metavar="SLUG", help="The `slug` in the study's file.")]
File = Annotated[Path, typer.Argument(metavar="FILE", help="A table: CSV, TSV or xlsx.")]
Listing = Annotated[Path, typer.Argument(metavar="LIST", help="A table of the videos, and who is in each.")]


def _must_be_empty(folder: Path) -> None:
    """Files left from an earlier export could hold the play of someone who has since withdrawn."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        refuse(f"{folder} is not an empty folder. Name a new one.")
    folder.mkdir(parents=True, exist_ok=True)


@app.command()
def create(
    file: Annotated[Path, typer.Argument(metavar="FILE.toml", help="A study file.")],
    owner: Annotated[
        str | None, typer.Option(metavar="NAME", help="The user who runs it in the console.")
    ] = None,
) -> None:
    """Create a draft study from a study file."""
    with site():
        from accounts.models import User
        from humanness_site.workflows.design import early_warnings
        from humanness_site.workflows.lifecycle import create_study
        from studies.files import read_study_file
        from studies.games import try_agents

        read = read_study_file(file)
        try_agents(read.protocol)
        study = create_study(read, User.named(owner) if owner else None, operator=True)
        warn(early_warnings(study))
        print(f"Created the draft study {study.slug}. Open it with: humanness study open {study.slug}")


@app.command()
def copy(
    slug: Slug,
    new: Annotated[str, typer.Argument(metavar="NEW", help="The slug of the new study.")],
    title: Annotated[str, typer.Option(help="Its title, if that should differ.")] = "",
) -> None:
    """Start a draft with a study's settings, instruments and organisers, and none of its data."""
    with site():
        from humanness_site.workflows.design import early_warnings
        from humanness_site.workflows.undo import copy_study
        from studies.models import Study

        study = copy_study(Study.named(slug), new, title, operator=True)
        warn(early_warnings(study))
        print(f"Created the draft study {study.slug}. Open it with: humanness study open {study.slug}")


@app.command()
def delete(
    slug: Slug,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first, even at a terminal.")] = False,
) -> None:
    """Delete a draft or a pilot for good, with its files."""
    with site():
        from humanness_site.workflows import undo
        from studies.models import Study

        undo.require_deletable(study := Study.named(slug))
        question = f"Delete {slug}, with its data and files? This cannot be undone."
        if not yes and sys.stdin.isatty() and not typer.confirm(question, err=True):
            fail("nothing was deleted.")
        undo.delete_study(study)
        print(f"Deleted {slug}.")


@app.command("open")
def open_(
    slug: Slug,
    pilot: Annotated[
        bool, typer.Option("--pilot", help="Let people in for a trial that will not count.")
    ] = False,
) -> None:
    """Lock the settings, schedule matches, and let people in."""
    with site():
        from humanness_site.workflows import design, lifecycle
        from studies.models import Study

        study = (lifecycle.start_pilot if pilot else lifecycle.open_study)(Study.named(slug))
        warn(design.warnings(study))
        where = f"{slug} at {study.get_absolute_url()}"
        print(f"Piloting {where}" if pilot else f"Opened {where} with protocol {study.protocol_hash}")


@app.command()
def close(slug: Slug) -> None:
    """Take no more verdicts, and compute the final standings."""
    with site():
        from humanness_site.workflows.lifecycle import close_study
        from studies.models import Study

        close_study(Study.named(slug))
        print(f"Closed {slug}.")


@app.command()
def publish(
    slug: Slug,
    note: Annotated[str, typer.Option(help="Shown on the leaderboard, such as what it corrects.")] = "",
    folder: Annotated[
        Path | None, typer.Option("--out", metavar="DIR", help="Also write a static copy.")
    ] = None,
) -> None:
    """Freeze the results as the next numbered leaderboard."""
    with site():
        from humanness_site.workflows.lifecycle import finish_closing
        from judging import publishing
        from studies.models import Study

        study = Study.named(slug)
        if folder:
            _must_be_empty(folder)
        finish_closing(study)
        board = publishing.publish(study, note)
        print(f"Published {board.get_absolute_url()} with checksum {board.results['checksum']}")
        for name, text in publishing.as_folder(board).items() if folder else ():
            (path := Path(folder or "", name)).parent.mkdir(exist_ok=True)
            path.write_text(text, encoding="utf-8", newline="")


@app.command()
def import_videos(slug: Slug, file: Listing) -> None:
    """Convert the videos of a list into clips."""
    with site(), Progress(console=err, transient=True, disable=not err.is_terminal) as bar:
        from clips import imports
        from humanness.process.supervisor import NoRoom
        from renderer.footage.listing import read_video_list
        from studies.models import Study

        task = bar.add_task("Converting")

        def report(done: int, total: int) -> None:
            if not err.is_terminal and done != bar.tasks[0].completed:
                err.print(f"Converted {done} of {total}")
            bar.update(task, completed=done, total=total)

        try:
            study = Study.named(slug)
            imported = imports.import_videos(
                study, read_video_list(file, pairs=study.protocol.is_choice), report
            )
        except NoRoom as error:
            fail(error)
    warn(imported.warnings)
    print(f"Imported {imported.added} new videos.")


@app.command()
def import_plays(slug: Slug, file: Plays) -> None:
    """Add recorded matches, and cut their clips."""
    with site():
        from clips import plays
        from clips.recording import store_held_replays
        from humanness.arena.errors import PlaysError
        from humanness.arena.plays import read_plays
        from humanness_site.workflows.design import early_warnings
        from judging import standings
        from studies.models import Study

        study = Study.named(slug)
        try:
            recorded = read_plays(file)
        except PlaysError as error:
            refuse(error)
        imported = retried(lambda report: plays.import_plays(study, recorded, file, report))
        store_held_replays()
        standings.refresh(study := Study.named(slug))
        warn([*imported.warnings, *early_warnings(study)])
    print(
        f"Imported {imported.added} new matches."
        + " The site's worker cuts their clips." * bool(imported.added)
    )


@app.command()
def import_votes(slug: Slug, file: File) -> None:
    """Add a vote table that was gathered elsewhere."""
    with site():
        from judging import imports, standings
        from studies.models import Study

        imported = imports.import_votes(study := Study.named(slug), file)
        standings.refresh(study)
    warn(imported.warnings)
    print(f"Imported {imported.added} new votes.")


@app.command()
def import_answers(slug: Slug, file: File) -> None:
    """Add an answer table that was gathered elsewhere."""
    with site():
        from judging import imports, standings
        from studies.models import Study

        imported = imports.import_answers(study := Study.named(slug), file)
        standings.refresh(study)
    warn(imported.warnings)
    print(f"Imported {imported.added} new answers.")


@app.command()
def export(
    slug: Slug,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    videos: Annotated[bool, typer.Option("--videos", help="Add the clips.")] = False,
    replays: Annotated[bool, typer.Option("--replays", help="Add the replays.")] = False,
    ids: Annotated[
        Path | None,
        typer.Option("--recruiter-ids", metavar="FILE", help="Write the panel's ids, outside DIR."),
    ] = None,
) -> None:
    """Write the tables, the results and a codebook."""
    with site():
        from humanness_site.workflows import export as exporting
        from studies.models import Study

        study = Study.named(slug)
        if ids and ids.resolve().is_relative_to(folder.resolve()):
            refuse(f"keep {ids} outside {folder}, which is for sharing.")
        study.require_unsealed()
        _must_be_empty(folder)
        if ids:
            ids.touch(mode=0o600)
            ids.chmod(0o600)
            with ids.open("w", encoding="utf-8", newline="") as file:
                exporting.write_recruiter_ids(study, file)
        exporting.export(study, folder, videos=videos, replays=replays)
        print(f"Exported {slug} to {folder}. Start with codebook.md.")


@app.command()
def compare(slug: Slug, file: File, as_json: JsonFlag = False) -> None:
    """List the mismatches with Prolific's export. Exits 1 if there are any."""
    with site():
        from humanness_site.workflows.joining import settle_recruits
        from studies.models import Study
        from studies.reconcile import mismatches

        settle_recruits(study := Study.named(slug))
        found = mismatches(study, file)
    if as_json:
        print_json([each._asdict() for each in found])
    else:
        out.print(
            "\n".join(f"{who}: {problem}" for who, problem in found) or "Everything matches.", soft_wrap=True
        )
    if found:
        fail(f"mismatches: {len(found)}")
