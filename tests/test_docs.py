"""The manual stays true: its guide runs, its links lead somewhere, and it lists every verb, option and study key."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest
import typer.main
from pydantic import BaseModel

from benchmarks.harness.site import Visitor, wait_for
from humanness_site.cli.main import app
from studies.files import read_study_file
from studies.protocol import Protocol
from tests import making

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "benchmarks/README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def judge_one_clip(site):
    judge = Visitor(site, "racing")
    code = (ballot := json.loads(judge.post("judge/deal"))["ballots"][0])["code"]
    wait_for(lambda: json.loads(judge.post(f"judge/{code}/start"))["wait"] == 0, "the clip's end")
    judge.post(f"judge/{code}/vote", verdict="human", proof=judge.proof(ballot))


def test_the_guide(site):
    (site.folder / "videos").mkdir()
    for language, text in re.findall(
        r"```(\w+)\n(.*?)```", (ROOT / "docs/researchers/guide.md").read_text(), re.S
    ):
        if language == "csv":
            (site.folder / "videos.csv").write_text(text)
            for n, name in enumerate(re.findall(r"^videos/[^,]+", text, re.M)):
                making.video(site.folder / name, 40 * n)
        elif language == "toml":
            (site.folder / "study.toml").write_text(text)
        for command in text.splitlines() if language == "sh" else ():
            if command == "humanness serve":
                site.start()
                judge_one_clip(site)
            else:
                site.run(*shlex.split(command)[1:])
    published = json.loads((site.folder / "leaderboard/leaderboard.json").read_text())
    assert (published["number"], published["crowd"]["votes"]) == (1, 1)
    assert len(list(site.folder.glob("export/videos/*.mp4"))) == 4
    assert "1 vote from 1 judge" in (site.folder / "report.html").read_text()


def test_the_notebook(tmp_path):
    cells = re.findall(r"```python\n(.*?)```", (ROOT / "docs/researchers/python.md").read_text(), re.S)
    script = "\n".join([*cells, "assert len(ratings.scales) == 2 and results.entrants.name[0] == 'mirror'"])
    printed = subprocess.check_output([sys.executable, "-W", "error", "-c", script], cwd=tmp_path, text=True)
    assert f"# {printed.partition(' Use one of')[0]}" in script
    assert {path.name for path in tmp_path.iterdir()} == {"humanness.pdf", "ratings.html"}


def anchors(page):
    prose = re.sub(
        r"^```.*?^```", "", page.read_text(), flags=re.S | re.M
    )  # a comment in a script is no heading
    headings = re.findall(r"^#+ (.*)", prose, re.M)
    return [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def broken_links(page):
    broken = []
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append((file, anchor))
    return broken


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    assert broken_links(page) == []


def test_a_broken_link_or_anchor_is_noticed(tmp_path):
    (page := tmp_path / "a.md").write_text("# A `b`\n[1](a.md#a-b) [2](gone.md) [3](#c)\n```sh\n# c\n```\n")
    assert broken_links(page) == [("gone.md", ""), ("", "c")]


def test_pages_that_the_code_names_exist():
    sources = [path for package in ROOT.glob("*/__init__.py") for path in package.parent.rglob("*.py")]
    named = {page for path in sources for page in re.findall(r"\bdocs/[\w/-]+\.md", path.read_text())}
    assert named and [page for page in named if not (ROOT / page).exists()] == []


def test_files_that_the_architecture_page_names_exist():
    page = (ROOT / "docs/contributors/architecture.md").read_text().replace("NAME", "kitchen")
    named = re.findall(r"`(\w+/[\w/.]*\w[./]\w*)`", page)
    assert named and [path for path in named if not (ROOT / path).exists()] == []


def verbs(command, words=()):
    if not hasattr(command, "commands"):
        yield " ".join(words), command
    for name, each in getattr(command, "commands", {}).items():
        yield from verbs(each, (*words, name))


VERBS = dict(verbs(typer.main.get_command(app)))


def options(command):
    shown = [each for each in command.params if not getattr(each, "hidden", False)]
    return {name for each in shown for name in each.opts if name.startswith("--")}


def test_every_verb_and_option_is_listed():
    reference, manual = (ROOT / "docs/reference.md").read_text(), "".join(map(Path.read_text, PAGES))
    assert [verb for verb in VERBS if not re.search(rf"`{verb}[ `]", reference)] == []
    assert set().union(*map(options, VERBS.values())) - set(re.findall(r"--[a-z-]+", manual)) == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_commands_are_as_shown(page):
    text = page.read_text()
    for verb, rest in re.findall(rf"\bhumanness ({'|'.join(VERBS)})\b([^`#\n]*)", text):
        assert set(re.findall(r"--[a-z-]+", rest)) <= options(VERBS[verb]), verb + rest
    assert not re.search(r"humanness\[|install '?humanness", text), "it is on no package index"


def test_every_key_of_a_study_file_is_listed():
    def keys(section):
        for name, field in section.model_fields.items():
            kinds = (field.annotation, *get_args(field.annotation))
            inner = [kind for kind in kinds if isinstance(kind, type) and issubclass(kind, BaseModel)]
            yield from keys(inner[0]) if inner else [name]

    page = (ROOT / "docs/researchers/studies.md").read_text()
    assert [key for key in keys(Protocol) if not re.search(rf"\b{key}(`| =)", page)] == []


@pytest.mark.parametrize("path", sorted(ROOT.glob("examples/*.toml")), ids=lambda path: path.name)
def test_examples_are_sound(path):
    assert read_study_file(path).protocol.bots
