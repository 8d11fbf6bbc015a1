"""Django's `makemessages`, over the product's own packages wherever they are installed."""

import shutil
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.management.commands import makemessages

PACKAGES = ("accounts", "humanness/arena", "humanness_site", "judging", "live", "studies", "surveys")
_NO_WORDS = shutil.ignore_patterns("__pycache__", "migrations")


class Command(makemessages.Command):
    """The usual one searches the working directory, which lacks our pages or holds other libraries too."""

    def handle(self, *args: Any, **options: Any) -> str | None:
        # It also writes scratch files beside each template, and an installed package may be read-only.
        with TemporaryDirectory() as folder, chdir(folder):
            for package in PACKAGES:
                shutil.copytree(Path(__file__).parents[3] / package, package, ignore=_NO_WORDS)
            return super().handle(*args, **options)
