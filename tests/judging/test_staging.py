from datetime import timedelta

import pytest
from django.utils import timezone

from humanness.scoring.errors import InputError
from humanness_site.workflows.withdrawal import withdraw
from judging import records, staging
from judging.imports import import_votes
from judging.models import ImportedRow, TableImport
from tests import making

pytestmark = pytest.mark.django_db


@pytest.fixture
def study():
    return making.study(game="external")


def table(tmp_path, *judges):
    rows = [f"{judge},c,new,bot,ann,human,player1" for judge in (*judges, *(f"j{n}" for n in range(200)))]
    (path := tmp_path / "v.csv").write_text(
        "\n".join(["judge,clip,player1,player1_kind,player2,player2_kind,verdict", *rows])
    )
    return path


def test_readers_see_all_of_an_import_or_none(study, tmp_path):
    seen = []

    def look(stage, share):
        seen.append(
            (ImportedRow.written.count(), len(list(records.vote_rows(study))), study.entrants.count())
        )

    import_votes(study, table(tmp_path), look)
    assert any(0 < written < 200 for written, _, _ in seen)
    assert {(read, entrants) for _, read, entrants in seen} == {(0, 0)}
    assert [row["judge"] for row in records.vote_rows(study)] == [f"j{n}" for n in range(200)]
    assert study.entrants.count() == 2


def test_what_a_killed_import_leaves_is_cleared_up(study, tmp_path, monkeypatch):
    with monkeypatch.context() as killed:
        killed.setattr(staging, "_clear", lambda imports: None)
        killed.setattr(staging.Stage, "show", lambda stage: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            import_votes(study, table(tmp_path))
    staging.clear_abandoned()
    assert (ImportedRow.written.count(), study.imported_rows.count()) == (200, 0)
    TableImport.objects.update(due=timezone.now() - timedelta(seconds=1))
    staging.clear_abandoned()
    assert (ImportedRow.written.count(), study.entrants.count(), TableImport.objects.count()) == (0, 0, 0)
    assert import_votes(study, table(tmp_path)).added == 200


def test_an_import_that_was_given_up_for_dead_is_never_shown(study, tmp_path):
    with pytest.raises(InputError, match="Nothing was added"):
        import_votes(study, table(tmp_path), lambda stage, share: TableImport.objects.update(due=None))
    assert (ImportedRow.written.count(), study.entrants.count()) == (0, 0)


def test_someone_who_withdraws_during_an_import_is_not_in_it(study, tmp_path):
    judge = making.participant(study)
    path = table(tmp_path, *map(str, range(100)), code := judge.code)
    import_votes(study, path, lambda stage, _: stage.startswith("Storing") and judge.pk and withdraw(judge))
    judges = {row["judge"] for row in records.vote_rows(study)}
    assert (code in judges, len(judges)) == (False, 300)
