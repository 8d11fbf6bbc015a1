import io
import zipfile
from contextlib import contextmanager
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from clips.console_jobs import erase_expired
from clips.models import ConsoleJob, Playstyle
from humanness_site.jobs.kinds import basis_of
from humanness_site.workflows import lifecycle
from humanness_site.workflows.withdrawal import withdraw
from judging import standings
from judging.ballots import recount
from judging.exclusions import exclude_clip, exclude_judges
from judging.imports import import_answers
from live import sharing
from tests import jobs, making

pytestmark = pytest.mark.django_db
BASE = "/console/s/test/"
VOTES = b"judge,clip,player1,player1_kind,verdict\nj,c,a,bot,human"
ANSWERS = b"judge,trial,opponent,item,value\nj,1,a,humanness,3"


@pytest.fixture
def study(tmp_path):
    study = making.study("quality.min_verdicts = 2")
    clip = making.clip(study, "casual", "control")
    making.vote(clip, "player1")
    seat = clip.match.seats.first()
    Playstyle.objects.create(seat=seat, entrant=seat.entrant, measures={})
    (tmp_path / "a.csv").write_bytes(ANSWERS)
    import_answers(study, tmp_path / "a.csv")
    recount(study)
    return study


@pytest.fixture
def owner(study):
    return making.signed_in(making.user("owner", study, "organiser"))


def press(client, page, action, **fields):
    return client.post(BASE + page, {"do": action, **fields}, follow=True)


def exported(client):
    return jobs.done(client, press(client, "data/", "export"))


ASKING = {
    "report": lambda client, _: client.get(BASE + "analysis/?as=report", follow=True),
    "analysis": lambda client, _: client.get(BASE + "analysis/"),
    "plan": lambda client, _: client.get(BASE + "plan/?basis=pilot"),
    "playstyle": lambda client, study: client.get(study.entrants.get(name="casual").get_absolute_url()),
    "export": lambda client, _: press(client, "data/", "export"),
    "import_votes": lambda client, _: press(
        client, "data/", "import_votes", file=SimpleUploadedFile("v", VOTES)
    ),
    "import_answers": lambda client, _: press(
        client, "data/", "import_answers", file=SimpleUploadedFile("a", ANSWERS)
    ),
    "publish": lambda client, _: press(client, "", "publish", number=1),
}


@pytest.mark.parametrize("kind", ASKING)
def test_a_heavy_page_starts_one_job_and_reads_no_vote_answer_or_measure(study, owner, kind):
    with CaptureQueriesContext(connection) as queries:
        pages = [ASKING[kind](owner, study).text for _ in range(2)]
    read = " ".join(query["sql"] for query in queries)
    assert not any(f'."{column}"' in read for column in ("verdict", "cells", "measures", "value"))
    asked = ConsoleJob.objects.exclude(kind="detection")  # a bot's page has that one too
    assert list(asked.values_list("kind", "state", "queue")) == [(kind, "queued", "console")]
    assert all("Waiting for a worker" in page for page in pages)


def test_a_result_is_served_again_until_the_study_changes(study, owner):
    first = exported(owner)
    job, clip, judge = first.context["job"], study.clips.get(), study.participants.get()
    assert "Computed on" in first.text and "has changed" not in first.text
    assert judge.code.encode() in zipfile.ZipFile(io.BytesIO(jobs.fetched(owner, first))).read(
        "test/votes.csv"
    )
    assert exported(owner).context["job"] == job
    bases = [basis_of(study, "export")]
    for change in (
        lambda: (making.vote(making.clip(study, "casual", "scripted"), "both", judge), recount(study)),
        lambda: exclude_judges(study, study.participants.all(), "A script"),
        lambda: exclude_judges(study, study.participants.all(), "Another reason"),
        lambda: making.vote(study.clips.create(players=2), "both", judge, counts=False),
        lambda: exclude_clip(clip, "Black"),
        lambda: study.participants.update(outcome="finished"),
        lambda: making.trial(judge, "casual", "bot"),
    ):
        change()
        bases.append(basis_of(study, "export"))
    assert len(set(bases)) == len(bases)
    assert "The study has changed since" in owner.get(job.get_absolute_url()).text
    assert exported(owner).context["job"] == ConsoleJob.objects.get() != job


@pytest.mark.parametrize("how", ["withdrawal", "private play", "expiry"])
def test_a_stored_result_is_erased(study, owner, how, django_capture_on_commit_callbacks):
    making.match(study, study.participants.get(), "casual")
    study.participants.update(shares_play=True)
    job = exported(owner).context["job"]
    assert default_storage.exists(job.file.name)
    with django_capture_on_commit_callbacks(execute=True):
        if how == "withdrawal":
            withdraw(study.participants.get())
        elif how == "private play":
            sharing.answer(study.participants.get(), shares=False)
        else:
            ConsoleJob.objects.update(created_at=timezone.now() - timedelta(hours=25))
            assert owner.get(job.get_absolute_url() + "file").status_code == 404  # with no worker too
            erase_expired()
    assert not default_storage.exists(job.file.name)
    assert "is not kept" in owner.get(job.get_absolute_url() + "file").text


def test_a_withdrawal_during_an_export_begins_it_again(study, owner):
    judge, asked = study.participants.get(), press(owner, "data/", "export")

    @contextmanager
    def overtaken(job, lease):
        with jobs.here(job, lease) as result:
            withdraw(judge)
            yield result

    jobs.work(overtaken)
    assert list(ConsoleJob.objects.values_list("state", "file")) == [("queued", "")]
    archive = zipfile.ZipFile(io.BytesIO(jobs.fetched(owner, jobs.done(owner, asked))))
    assert not any(judge.code.encode() in archive.read(name) for name in archive.namelist())


def test_a_failure_gives_its_cause_and_a_reload_does_not_repeat_it(study, owner):
    def broken(job, lease):
        raise OSError("the disk is <full>")

    address = owner.get(BASE + "analysis/").context["job"].get_absolute_url()
    while jobs.work(broken):
        pass
    assert "the disk is &lt;full&gt;" in owner.get(BASE + "analysis/").text
    assert "1 person gave" in jobs.done(owner, owner.post(address, follow=True)).text


def test_an_uploaded_table_goes_when_its_import_ends(study, owner, django_capture_on_commit_callbacks):
    job = press(owner, "data/", "import_votes", file=SimpleUploadedFile("v", b"nonsense")).context["job"]
    jobs.work()
    with django_capture_on_commit_callbacks(execute=True):
        erase_expired()
    assert "Nothing was imported" in owner.get(job.get_absolute_url()).text
    assert not default_storage.exists(job.upload.name)


def test_an_import_whose_job_died_after_it_ended_is_reported_in_full(study, owner):
    asked = ASKING["import_votes"](owner, study)

    def dying(job, lease):
        with jobs.here(job, lease):
            raise OSError("killed")

    jobs.work(dying)
    assert study.imported_rows.filter(table="votes").count() == 1
    assert "1 new votes" in jobs.done(owner, asked).text
    assert "0 new votes" in jobs.done(owner, ASKING["import_votes"](owner, study)).text


def test_the_page_says_when_no_worker_comes(study, owner):
    address = press(owner, "data/", "export").context["job"].get_absolute_url()
    ConsoleJob.objects.update(created_at=timezone.now() - timedelta(minutes=1))
    assert "No worker" in owner.get(address).text
    study.matches.update(state="running", due=timezone.now() + timedelta(minutes=1))
    assert "Waiting for a worker" in owner.get(address).text


def test_an_authors_playstyle_is_not_the_organisers(study, owner):
    author = making.user("ada", study)
    address, client = making.build(study, author).get_absolute_url(), making.signed_in(author)
    full, blind = (each.get(address).context["job"] for each in (owner, client))
    assert (full.reader, blind.reader) == (None, author)
    assert client.get(full.get_absolute_url()).status_code == 404


@pytest.mark.parametrize("by", ["chore", "job"])
def test_closing_leaves_its_rules_to_a_worker_and_no_leaderboard_comes_before_them(study, owner, by):
    press(owner, "", "close")
    assert study.participants.get().exclusion == ""
    if by == "chore":
        lifecycle.finish_closings()
    else:
        jobs.done(owner, press(owner, "", "publish", number=1))
        assert study.leaderboards.get().results["crowd"]["votes"] == 0
    assert study.participants.get().exclusion == "Gave fewer than 2 verdicts"


def test_nothing_is_taken_for_final_while_the_study_is_closing(study, owner):
    lifecycle.begin_closing(study)
    assert standings.refresh_due() == []
    assert "still being computed" in owner.get("/s/test/standings/").text
    lifecycle.finish_closings()
    assert [each.results["crowd"]["votes"] for each in standings.refresh_due()] == [0]
    assert "still being computed" not in owner.get("/s/test/standings/").text


def test_a_leaderboard_that_was_asked_for_before_the_close_is_not_published_after_it(study, owner):
    asked = press(owner, "", "publish", number=1)
    lifecycle.close_study(study)
    assert "Publish again" in jobs.done(owner, asked).text and not study.leaderboards.exists()


def test_a_preview_erases_no_result(study, owner):
    exported(owner)
    withdraw(making.participant(study, preview=True))
    assert ConsoleJob.objects.count() == 1
