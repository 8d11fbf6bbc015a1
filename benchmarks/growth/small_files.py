"""Whether a small file can cost much: each odd file's CPU and memory, over those of a plain one of its kind.

Each is given to the real command, under a cap on memory and time. `ratio` is the largest of all those ratios.
"""

import io
import os
import resource
import subprocess
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import openpyxl
from openpyxl.styles import Font

from benchmarks.harness.site import COMMAND

MEMORY_BYTES, CPU_SECONDS, ROUNDS = 2**30, 20, 3
_SHEET = "xl/worksheets/sheet1.xml"
_STUDY = 'format = 1\nslug = "SLUG"\ntitle = "A study"\ngame = "external"\n'
_INSTRUMENT = 'format = 1\nname = "mine"\n[[items]]\nid = "fun"\ntext = "Was it fun?"\nlow = 1\nhigh = 5\n'
_MANIFEST = 'protocol = 1\nname = "mine"\ngame = "kitchen-v1"\n'
_PLAY = '{"format": 1, "game": "kitchen-v1", "map": "cramped-room", "seed": 0, "actions": [[{}, {}]], "players": [%s]'
_PLAYERS = '{"name": "a", "kind": "bot"}, {"name": "b", "kind": "bot"}'
ANSWERS = "judge,opponent,fun\na,x,1\nb,x,3\n"
DEEP = "nested more than 32 levels deep"


class Case(NamedTuple):
    kind: str
    name: str  # the first of each kind is "plain"
    words: tuple[str, ...]  # of the command, which the file's name follows
    content: bytes
    refusal: str = ""  # without one, it must give what the plain file gives


class Cost(NamedTuple):
    status: int
    out: str
    error: str
    seconds: float
    megabytes: float


def _workbook(formatted: str = "", old: bytes = b"", new: bytes = b"") -> bytes:
    """With one cell that is only formatted, or with a change to the sheet's XML."""
    book = openpyxl.Workbook()
    book.active.append(["judge", "clip", "player1", "player1_kind", "verdict"])
    for n in range(20):
        book.active.append([n, n, "mirror", "bot", ("human", "bot")[n % 2]])
    if formatted:
        book.active[formatted].font = Font(bold=True)
    book.save(saved := io.BytesIO())
    parts = zipfile.ZipFile(saved)
    return _zip(
        {
            name: parts.read(name).replace(old, new) if name == _SHEET else parts.read(name)
            for name in parts.namelist()
        }
    )


def _zip(files: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def _build(manifest: str, **more: bytes) -> bytes:
    code = b"class Bot:\n    def __init__(self, info): ...\n    def act(self, observation): return {}\n"
    return _zip({"bot.toml": manifest.encode(), "bot.py": code, **more})


def cases() -> Iterator[Case]:
    end, score = b"</sheetData>", ("score", "--json")
    merged = end + b'<mergeCells><mergeCell ref="G1:Z1048576"/></mergeCells>'
    stray = b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>' + end
    yield Case("workbook", "plain", score, _workbook())
    yield Case("workbook", "a formatted cell in the last row", score, _workbook("E1048576"))
    yield Case("workbook", "a formatted cell in the last corner", score, _workbook("XFD1048576"))
    yield Case("workbook", "whole columns merged", score, _workbook("", end, merged))
    yield Case(
        "workbook", "a value in the last corner", score, _workbook("", end, stray), "far from the table"
    )
    yield Case("workbook", "30 MB of nested tags", score, _workbook("", end, b"<a>" * 10**7), "unpacks to")

    deep = {"a key of 15,000 parts": "a." * 15_000 + "a = 1", "15,000 brackets": "a = " + "[" * 15_000}
    for kind, words, text in (
        ("study file", ("study", "create"), _STUDY),
        ("instrument", ("analyse", "answers.csv", "--instrument"), _INSTRUMENT),
    ):
        yield Case(kind, "plain", words, text.encode())
        yield from (Case(kind, name, words, (text + line).encode(), DEEP) for name, line in deep.items())

    check = ("bot", "check")
    yield Case("build", "plain", check, _build(_MANIFEST))
    yield Case("build", "a key of 4,000 parts", check, _build(_MANIFEST + "a." * 4000 + "a = 1"), DEEP)
    yield Case(
        "build", "15,000 folders deep", check, _build(_MANIFEST, **{"a/" * 15_000 + "b": b""}), "longer than"
    )

    play = _PLAY % _PLAYERS
    yield Case("plays", "plain", ("replay",), f"{play}}}".encode())
    yield Case("plays", "15,000 brackets", ("replay",), f'{play}, "a": {"[" * 15_000}'.encode(), DEEP)
    yield Case(
        "plays", "500 lists, closed", ("replay",), f'{play}, "a": {"[" * 500}{"]" * 500}}}'.encode(), DEEP
    )


def _cap() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))


def cost_of(case: Case, folder: Path, slug: str = "study") -> Cost:
    (folder / "answers.csv").write_text(ANSWERS)
    file = folder / ("given.zip" if case.kind == "build" else "given")
    file.write_bytes(
        case.content.replace(b"SLUG", slug.encode()) if case.kind == "study file" else case.content
    )
    environment = os.environ | {"HUMANNESS_DATA": str(folder / "data"), "OPENBLAS_NUM_THREADS": "1"}
    environment.pop("DJANGO_SETTINGS_MODULE", None)
    with (folder / "out").open("w+") as out, (folder / "error").open("w+") as error:
        process = subprocess.Popen(
            [*COMMAND, *case.words, file.name],
            cwd=folder,
            env=environment,
            stdout=out,
            stderr=error,
            preexec_fn=_cap,
        )
        _, status, used = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    said = ((folder / name).read_text() for name in ("out", "error"))
    return Cost(
        process.returncode, next(said), next(said), used.ru_utime + used.ru_stime, used.ru_maxrss / 1024
    )


def is_right(case: Case, cost: Cost, plain: Cost) -> bool:
    if case.refusal:
        return cost.status in (1, 2) and case.refusal in " ".join((cost.out + cost.error).split())
    return cost.status == 0 and cost.out == plain.out


def run() -> dict[str, Any]:
    figures: dict[str, dict[str, float]] = {}
    with tempfile.TemporaryDirectory() as folder:
        for number, case in enumerate(cases()):
            costs = [cost_of(case, Path(folder), f"s{number}-{n}") for n in range(ROUNDS)]
            cost = costs[0]._replace(
                seconds=median(each.seconds for each in costs), megabytes=costs[-1].megabytes
            )
            if case.name == "plain":
                plain = cost
            if not is_right(case, cost, plain):
                raise SystemExit(f"{case.kind}, {case.name}: status {cost.status}. {cost.error}")
            figures[f"{case.kind}: {case.name}"] = {
                "bytes": len(case.content),
                "cpu": round(cost.seconds / plain.seconds, 2),
                "memory": round(cost.megabytes / plain.megabytes, 2),
            }
    return {**figures, "ratio": max(max(each["cpu"], each["memory"]) for each in figures.values())}
