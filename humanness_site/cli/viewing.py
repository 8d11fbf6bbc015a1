"""`--out VIEWER.html`, of `match` and `replay`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from humanness_site.cli.files import save

if TYPE_CHECKING:
    from renderer.viewer.journal import Journal


def is_viewer(path: Path | None) -> bool:
    return path is not None and path.suffix.lower() in (".html", ".htm")


def save_viewer(path: Path, journal: "Journal", names: Sequence[str], **more: Any) -> None:
    from humanness_site.cli.match import retried
    from renderer.viewer.page import viewer_html

    save(path, retried(lambda report: viewer_html(journal, names, progress=report, **more)).encode())
