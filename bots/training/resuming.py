"""What every trainer checks before it carries a run on."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from bots.training.errors import TrainingError
from humanness.nesting import read_json

_BAD_JSON = (ValueError, LookupError, TypeError, OverflowError, RecursionError)


@contextmanager
def reading(
    path: Path, version: int, settings: Mapping[str, object], *damage: type[Exception]
) -> Iterator[dict[str, Any]]:
    """The fields of a checkpoint that has this format and these settings.

    An error in the block counts as damage to the file, if it is one that bad JSON can cause or is among `damage`.
    """
    try:
        fields = read_json(path.read_bytes())
        if (found := fields["format"]) != version:
            raise TrainingError(f"{path} has format {found!r}; this release reads format {version}.")
        for key, wanted in settings.items():
            if (found := fields["settings"][key]) != wanted:
                raise TrainingError(
                    f"{path} belongs to a run with {key} {found}, not {wanted}. "
                    "Repeat that run's command to resume it, or choose another folder."
                )
        yield fields
    except TrainingError:
        raise
    except _BAD_JSON + damage as error:
        raise TrainingError(
            f"{path} is damaged, or is not a checkpoint. Remove it to start afresh."
        ) from error


def must_be_new(build: Path) -> None:
    if build.exists():
        raise TrainingError(f"{build} already exists. Choose another folder.")
