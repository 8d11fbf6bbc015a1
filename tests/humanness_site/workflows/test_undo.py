"""Copying and deleting a study, and retiring a build."""

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.test import Client

from clips.models import BuildCheck, Job, LooseFile, Match
from clips.scheduling import schedule
from humanness.scoring.errors import InputError
from humanness_site.upkeep import schema
from humanness_site.workflows import chores, lifecycle, undo, withdrawal
from humanness_site.workflows.builds import retire
from judging import standings
from judging.ballots import recount
from judging.exclusions import exclude_clip
from judging.publishing import publish
from live import lineup
from studies.models import Build, Participant, Study
from tests import making

OVERVIEW = "/console/s/test/"


def press(who, address, action, **fields):
    return making.signed_in(who).post(address, {"do": action, **fields}, follow=True)


def row(study, name):
    return next(each for each in standings.refresh(study).results["entrants"] if each["name"] == name)


def test_a_copy_has_the_settings_instruments_and_organisers_and_no_data(db, tmp_path):
    (own := tmp_path / "own.toml").write_text(
        'format = 1\nname = "own"\n[[items]]\nid = "fun"\ntext = "Fun?"'
    )
    study = making.study(f"instruments = ['{own}']  # my words\njudging.clips = 7")
    own.unlink()
    owner = making.user("owner", study, "organiser")
    making.build(study, making.user("ada", study))
    making.vote(making.clip(study, "mine", "person"), "both")

    page = press(owner, OVERVIEW, "copy", slug="again", title="Again")
    copy = Study.named("again")
    assert (page.request["PATH_INFO"], copy.state, copy.protocol_hash) == ("/console/s/again/", "draft", "")
    assert copy.protocol.model_dump() == study.protocol.model_dump() | {"slug": "again", "title": "Again"}
    assert copy.instruments == study.instruments and "# my words" in copy.source
    assert [each.user for each in copy.members.all()] == [owner] and copy.invitation != study.invitation
    assert not (
        copy.clips.exists() or copy.participants.exists() or copy.entrants.exclude(build=None).exists()
    )
    for slug, cause in (("again", "exists already"), ("Not a slug", "lower-case letters")):
        page = press(owner, OVERVIEW, "copy", slug=slug, title="What I typed").text
        assert cause in page and 'value="What I typed"' in page


def test_a_restore_gives_a_deleted_studys_withdrawals_to_no_later_one_of_its_name(db):
    withdrawal.withdraw(making.participant(pilot := lifecycle.start_pilot(making.draft()), pilot=True))
    [noted] = withdrawal.recorded()
    undo.delete_study(pilot)
    later = making.draft()
    withdrawal.repeat([noted])
    assert not later.withdrawals.exists()


def test_an_organiser_who_may_not_create_studies_may_not_copy_one(db):
    study = making.draft()
    study.members.create(user=(promoted := making.user("ada")), role="organiser")
    assert press(promoted, OVERVIEW, "copy", slug="mine").status_code == 403


def test_deleting_a_pilot_takes_its_files_and_spares_what_another_study_uses(
    db, django_capture_on_commit_callbacks
):
    study, other = lifecycle.start_pilot(making.draft()), making.study(slug="other")
    owner = making.user("owner", study, "organiser")
    own, shared = (making.build(study, owner, name=name) for name in ("own", "shared"))
    making.build(other, owner, name="shared")
    kept = making.clip(other, "shared", "person")
    making.clip(study, "own", "person")
    (judge := making.Judge(study)).vote()
    making.trial(judge.participant, "own", "human")

    def stored(folder):
        return default_storage.save(f"{folder}/file", ContentFile(b"?"))

    BuildCheck.objects.filter(entrant=own).update(video=stored("videos"), journal=stored("replays"))
    study.imports.create(user=owner, files={"a.mp4": stored("uploads")})
    study.videos.create(original=stored("originals"), frame=stored("originals"))
    study.console_jobs.create(kind="export", file=stored("results"), upload=stored("uploads"))
    tables = {model._meta.label_lower: model for model in apps.get_models()}
    before = schema.stored_files(tables)

    with django_capture_on_commit_callbacks(execute=True):
        assert "has been deleted, with its files" in press(owner, OVERVIEW, "delete").text
    left = {shared.build.file.name, kept.video.name, kept.match.replay.name}
    assert set(filter(default_storage.exists, before)) == schema.stored_files(tables) == left
    assert [each.name for each in Build.objects.all()] == ["shared"] and not LooseFile.objects.exists()
    assert not Participant.objects.exclude(study=other).exists()
    assert judge.page("judge/").status_code == 404
    making.draft()  # the slug is free again


def test_a_deletion_that_is_cut_short_shows_nobody_the_rest_and_a_worker_finishes_it(
    db, monkeypatch, django_capture_on_commit_callbacks
):
    study = lifecycle.start_pilot(making.draft())
    owner, clip = making.user("owner", study, "organiser"), making.clip(study, "casual", "person")
    (judge := making.Judge(study)).vote()
    files = clip.video.name, clip.match.replay.name
    monkeypatch.setattr("humanness_site.console.ending.DELETING_SECONDS", -1)

    with django_capture_on_commit_callbacks(execute=True):
        assert "a worker erases the rest" in press(owner, OVERVIEW, "delete").text
        left, client = Study.objects.get(), making.signed_in(owner)
        assert left.matches.exists() and not left.is_open and left.invitation != study.invitation
        assert client.get(OVERVIEW).status_code == judge.page("judge/").status_code == 404
        assert left.slug not in client.get("/console/").text + client.get("/api/v1/studies").text
        again = making.draft()

        assert any(undo.finish_erasing in each for each in chores.ROUNDS)
        undo.finish_erasing()
        undo._erase(left)  # as a second worker would that had found it too
    assert list(Study.objects.all()) == [again] and not Match.objects.exists()
    assert not any(map(default_storage.exists, files))


def test_deleting_knows_every_table_that_has_files():
    with_files = [model for model in apps.get_models() if schema.file_fields(model)]
    unreached = [m for m in with_files if not undo._WAYS_TO_STUDY.keys() & {f.name for f in m._meta.fields}]
    assert {model.__name__ for model in unreached} == {"Build", "AddedGame"}  # which are not one study's


def test_a_study_that_has_been_opened_is_not_deleted(db):
    stale = making.draft()
    owner = making.user("owner", stale, "organiser")
    for step in (lifecycle.open_study, lifecycle.close_study):
        step(stale)
        page = press(owner, OVERVIEW, "delete").text
        assert "has been opened, so it cannot be deleted" in page and 'value="delete"' not in page
        with pytest.raises(InputError, match="has been opened"):
            undo.delete_study(stale)


def test_the_commands_copy_and_delete(site):
    (site.folder / "s.toml").write_text(making.study_text())
    site.run("study", "create", "s.toml")
    assert "Created the draft study again" in site.run("study", "copy", "test", "again").stdout
    assert site.run("study", "delete", "test", "--yes").stdout == "Deleted test.\n"
    assert site.rows("SELECT slug, state FROM studies_study") == [("again", "draft")]


def test_a_retired_build_keeps_its_votes_and_its_try_and_gets_nothing_new(db):
    study = making.study("entries.max_builds = 2")
    ada = making.user("ada", study)
    old, _ = making.build(study, ada, name="old"), making.build(study, ada, name="new")
    clips = [making.clip(study, "old", "casual") for _ in range(10)]
    for clip in clips:
        making.vote(clip, "player1")
    recount(study)
    schedule(study, 1)
    before, held = row(study, "old")["tpa"], (judge := making.Judge(study)).hand()
    trial = making.participant(study).trials.create(number=1, planned=old)
    assert before["rank"] == 1 and held and lineup.bots_for(study, trial, 1) == [old]

    page = press(ada, old.get_absolute_url(), "retire").text
    assert "old has been retired" in page and 'value="retire"' not in page
    after = row(study, "old")
    assert (after["flags"], after["tpa"]["rank"], after["passes"]) == (["retired"], None, None)
    assert (after["tpa"]["votes"], after["tpa"]["value"]) == (10, before["value"])
    assert row(study, "new")["builds_tried"] == 2
    with pytest.raises(InputError, match="allows an author 2 builds"):
        making.build(study, ada, name="third")

    exclude_clip(clips[0], "")  # restoring a clip does not bring it back
    schedule(study, 3)
    assert judge.hand() == making.Judge(study).hand() == []
    assert not old.seats.filter(match__state=Job.State.QUEUED).exists()
    assert lineup.bots_for(study, trial, 1) not in ([], [old])
    assert making.signed_in(ada).get(f"/api/v1/builds/{old.code}").json()["retired_at"]
    assert "“old” has been retired" in Client().get(publish(study).get_absolute_url()).text


def test_who_may_retire_a_build(db):
    study = making.study()
    owner, ada, bob = (
        making.user("owner", study, "organiser"),
        making.user("ada", study),
        making.user("bob", study),
    )
    build = making.build(study, ada)
    assert press(bob, build.get_absolute_url(), "retire").status_code == 404
    with pytest.raises(InputError, match="Only an uploaded build"):
        retire(study.entrants.get(name="control"), owner)
    lifecycle.close_study(study)
    assert "only an organiser can retire" in press(ada, build.get_absolute_url(), "retire").text
    assert "mine has been retired." in press(owner, build.get_absolute_url(), "retire").text
    assert "retired already" in press(owner, build.get_absolute_url(), "retire").text
    standings.refresh_due()
    assert "Retired" in Client().get("/s/test/standings/").text
