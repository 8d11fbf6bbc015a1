"""`--out`, which may be the replay viewer, of `match` and `replay`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from humanness_site.cli.files import check_writable, save
from humanness_site.cli.output import refuse

if TYPE_CHECKING:
    from renderer.viewer.journal import Journal


def is_viewer(path: Path | None) -> bool:
    return path is not None and path.suffix.lower() in (".html", ".htm")


def check_out(path: Path, apart_from: Path | None) -> None:
    check_writable(path, apart_from)
    if path.suffix.lower() in (".gif", ".webm", ".avi", ".mkv", ".png", ".jpg", ".json", ".jsonl"):
        refuse(
            f"cannot write {path}: --out takes a name in .mp4 for a video, or in .html for the replay viewer."
        )


def save_viewer(path: Path, journal: "Journal", names: Sequence[str], **more: Any) -> None:
    from humanness_site.cli.match import retried
    from renderer.viewer.page import viewer_html

    save(path, retried(lambda report: viewer_html(journal, names, progress=report, **more)).encode())
