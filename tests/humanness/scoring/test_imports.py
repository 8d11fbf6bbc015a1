"""A study reads and writes tables through the same reader as the commands."""

import json
import re
import shlex

import pytest
from typer.testing import CliRunner

from humanness.scoring.errors import InputError
from humanness_site.cli.main import app
from humanness_site.workflows.export import export
from judging import records
from judging.imports import import_answers, import_votes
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


VOTES = "{},clip,player,kind,verdict\ns1,c,a,bot,bot\ns2,c,a,bot,bot\ns1,d,a,bot,human\n"
ANSWERS = "{},opponent,fun\ns1,a,3\ns1,a,4\ns2,b,3\n"


@pytest.mark.parametrize("heading", ["subject id", "Respondent ID", "PROLIFIC_PID"])
@pytest.mark.parametrize(
    ("importer", "table", "more"),
    [(import_votes, VOTES, "s3,c,a,bot,bot\n"), (import_answers, ANSWERS, "s3,b,3\n")],
)
def test_rows_that_were_stored_without_their_judge_are_not_added_again(write, heading, importer, table, more):
    study = making.study()
    assert importer(study, write(table.format("user id"))).added == 3  # As 0.1.0 read all these headings.
    again = importer(study, write(table.format(heading)))
    assert again.added == 0
    assert "already holds 3 of these" in again.warnings[-1]
    assert [importer(study, write(table.format(heading) + more)).added for _ in range(2)] == [1, 0]
    assert importer(study, write(table.format("judge"))).added == 3


def test_answers_that_were_stored_under_another_id_are_not_added_again(write):
    study, table = making.study(), "id,{},opponent,fun\n1,s1,a,3\n1,s1,a,4\n2,s2,b,3\n"
    added = [import_answers(study, write(table.format(name))).added for name in ("user id", "subject id")]
    assert added == [3, 0]
