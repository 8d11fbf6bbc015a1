"""`study`: the life of a study."""

from pathlib import Path
from typing import Annotated

import typer

from humanness.cli.startup import site

app = typer.Typer(help="Create, open and close studies.", no_args_is_help=True, rich_markup_mode=None)
Slug = Annotated[str, typer.Argument(metavar="SLUG")]


@app.command()
def create(file: Annotated[Path, typer.Argument(metavar="FILE.toml")]) -> None:
    """Create a draft study from a study file."""
    with site():
        from humanness.workflows.lifecycle import create_study
        from studies.files import read_study_file

        study = create_study(read_study_file(file))
        print(f"Created the draft study {study.slug}. Open it with: humanness study open {study.slug}")


@app.command("open")
def open_(slug: Slug) -> None:
    """Lock the protocol, schedule the matches, and let participants in."""
    with site():
        from humanness.workflows.lifecycle import open_study
        from studies.models import Study

        study = open_study(Study.named(slug))
        print(f"Opened {study.slug} at /s/{study.slug}/ with protocol {study.protocol_hash}")


@app.command()
def close(slug: Slug) -> None:
    """Take no more verdicts, and compute the final standings."""
    with site():
        from humanness.workflows.lifecycle import close_study
        from studies.models import Study

        close_study(Study.named(slug))
        print(f"Closed {slug}.")
