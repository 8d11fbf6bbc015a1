"""A study reads and writes tables through the same reader as the commands."""

import json
import re
import shlex

import pytest
from typer.testing import CliRunner

from humanness.cli.main import app
from humanness.workflows.export import export
from judging import records
from judging.imports import import_answers, import_votes
from scoring.errors import InputError
from tests import making

pytestmark = pytest.mark.django_db


def test_the_codebooks_command_works_without_votes(tmp_path, monkeypatch):
    export(making.study(), tmp_path)
    monkeypatch.chdir(tmp_path)
    words = shlex.split(re.search(r"humanness (score .*)", (tmp_path / "codebook.md").read_text())[1])
    result = CliRunner().invoke(app, words)
    assert json.loads(result.stdout) == json.loads((tmp_path / "results.json").read_text())
    assert "Warning: votes.csv has a header but no votes." in result.stderr
    assert "no votes yet" in CliRunner().invoke(app, ["score", "votes.csv", "--report", "r.html"]).stdout


def test_an_import_says_what_it_left_out(data):
    study = making.study()
    imported = import_answers(study, data / "field/tool-columns/export.csv")
    assert [row["value"] for row in records.answer_rows(study)] == ["6", "2", "5", "3", "7", "1"]
    assert all(words in " ".join(imported.warnings) for words in ("'SESSION_ID'", "marks spam"))
    assert import_votes(study, data / "field/mturk-prefixes/radios.csv").added == 12
    assert import_votes(study, data / "field/mturk-prefixes/batch.csv").added == 0


@pytest.mark.parametrize(
    ("importer", "table", "advice"),
    [
        (import_answers, "opponent,fun\na,1\na,-1\nb,7\n", "empty those cells"),
        (import_votes, "clip,who,kind,verdict\nc,a,bot,bot\n", "rename it"),
    ],
)
def test_an_import_advises_no_option_that_it_lacks(write, importer, table, advice):
    with pytest.raises(InputError, match=advice) as refusal:
        importer(making.study(), write(table))
    assert " --" not in str(refusal.value)
