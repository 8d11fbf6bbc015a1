"""How every verb talks: results on stdout, everything else on stderr."""

import json
from collections.abc import Iterable
from typing import Annotated, Any, NoReturn

import typer
from rich.console import Console

# Markup is off because names and paths from users are printed as they are.
out = Console(markup=False, highlight=False, emoji=False)
err = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        err.print(f"Warning: {warning}")


def refuse(cause: object) -> NoReturn:
    """End with status 2: bad usage or input."""
    err.print(f"humanness: {cause}")
    raise typer.Exit(2)


def fail(cause: object) -> NoReturn:
    """End with status 1: a job or check failed."""
    err.print(f"humanness: {cause}")
    raise typer.Exit(1)
