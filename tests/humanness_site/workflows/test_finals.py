"""A deadline, each author's final build, and the final round. The votes are made up."""

from datetime import UTC, datetime

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from clips import admission, tasks
from clips.models import BuildCheck, Job
from clips.plays import import_plays
from humanness.arena.plays import read_plays
from humanness.scoring.errors import InputError
from humanness_site.workflows import design, finals, lifecycle, undo
from humanness_site.workflows.builds import finalists, retire
from humanness_site.workflows.export import export
from judging import standings
from judging.ballots import recount
from judging.publishing import publish
from renderer.build_check import Checked
from studies.models import Study
from tests import jobs, making
from tests.clips.made_up_plays import play as made_up_play
from tests.clips.made_up_plays import write

pytestmark = pytest.mark.django_db
DEADLINE = "entries.deadline = 2999-03-01T23:59:00+01:00"
OVERVIEW, BUILDS = "/console/s/test/", "/console/s/test/builds/"


def pass_deadline(study):
    study.settings = study.settings.replace("2999-", "2021-")
    study.save(update_fields=["settings"])


def press(who, address, action, **fields):
    client = making.signed_in(who)
    return jobs.done(client, client.post(address, {"do": action, **fields}, follow=True)).text


def zipped(name="mine"):
    return SimpleUploadedFile("b.zip", making.build_zip(name))


@pytest.fixture
def study():
    return making.study(f"{DEADLINE}\npractice = true\njudging.reveal = true\nentries.open = true")


@pytest.fixture
def owner(study):
    return making.user("owner", study, "organiser")


@pytest.fixture
def ada(study):
    return making.user("ada", study)


@pytest.mark.parametrize("written", ["2027", "2027-03-01", "2027-03-01T23:59:00", '"soon"', "true"])
def test_a_deadline_is_one_moment(written):
    with pytest.raises(InputError, match=r"entries\.deadline: give a date, a time and its offset"):
        making.draft(f"entries.deadline = {written}")


def test_a_draft_whose_deadline_has_passed_is_warned_of():
    draft = making.draft('entries.deadline = "2021-03-01 23:59Z"')
    assert draft.protocol.entries.deadline == datetime(2021, 3, 1, 23, 59, tzinfo=UTC)
    assert "has passed already" in " ".join(design.early_warnings(draft))


def test_opening_and_closing_say_what_they_do_to_the_deadline():
    client = making.signed_in(making.user("owner", draft := making.draft(DEADLINE), "organiser"))
    assert "deadline can no longer be moved" in client.get(OVERVIEW).text
    pass_deadline(draft)
    assert "nobody could ever upload" in client.get(OVERVIEW).text
    study = lifecycle.open_study(lifecycle.change_settings(draft, {}))  # its file still has 2999
    page = client.get(OVERVIEW).text
    assert "has not come yet" in page and "you need not close it here" in page
    pass_deadline(study)
    assert "has not come yet" not in client.get(OVERVIEW).text


def test_a_builds_time_names_its_zone(study, ada):
    build = making.build(study, ada)
    assert f"{build.created_at:%H:%M} UTC</td>" in making.signed_in(ada).get(BUILDS).text


def test_a_copy_is_refused_in_the_words_of_its_form(owner):
    owner.organises = True
    owner.save()
    assert "Choose another “Short name”" in press(owner, OVERVIEW, "copy", slug="test")


def test_a_late_upload_is_refused_and_one_in_time_counts_though_it_is_checked_later(
    study, owner, ada, monkeypatch
):
    author = making.signed_in(ada)
    for page in (Client().get("/s/test/"), author.get(BUILDS)):
        assert '<time datetime="2999-03-01T22:59:00+00:00" data-local>1 March 2999, 22:59 UTC' in page.text
    assert author.get("/api/v1/studies/test").json()["deadline"] == "2999-03-01T23:59:00+01:00"
    assert author.post("/api/v1/studies/test/builds", {"file": zipped()}).status_code == 201
    assert "once the deadline has passed" in press(owner, OVERVIEW, "final")
    pass_deadline(study)

    reason = "The deadline for entries passed on 1 March 2021, 22:59 UTC."
    late = author.post("/api/v1/studies/test/builds", {"file": zipped("late")})
    assert (late.status_code, late.json()["error"]["message"]) == (409, reason)
    assert reason in press(ada, BUILDS, "upload", file=zipped("late"))
    assert "Enter your own bot" not in Client().get("/s/test/").text

    BuildCheck.objects.update(state=Job.State.FAILED)
    assert "are not checked yet" in press(owner, OVERVIEW, "close")
    assert "Queued 1 check again" in press(owner, OVERVIEW, "check_again")
    monkeypatch.setattr(admission, "check_build", lambda *_, **__: Checked(True, "", ""))
    tasks.build_check(BuildCheck.objects.get().pk)
    assert [each.name for each in finals.draw_up(study).entrants.exclude(build=None)] == ["mine"]


def test_an_authors_final_build_is_the_chosen_one_or_else_the_latest_that_is_left(study, ada):
    first, second, third = (making.build(study, ada, name=name) for name in ("first", "second", "third"))
    unchecked = admission.enter_build(study, ada, making.build_zip("unchecked"))[0]
    others = making.build(study, bob := making.user("bob", study), name="others")
    assert finalists(study) == {ada.pk: third, bob.pk: others}
    pass_deadline(study)
    for chosen in (second, first):
        assert f"Your final build is {chosen.name}." in press(ada, BUILDS, "choose", build=chosen.code)
    for wrong in (others, unchecked):
        assert "Choose a build of yours" in press(ada, BUILDS, "choose", build=wrong.code)
    assert "Your final build is third." in press(ada, BUILDS, "choose", build="")
    press(ada, BUILDS, "choose", build=first.code)
    for leaving in (first, third, others, unchecked):
        retire(leaving, leaving.author)
    assert finalists(study) == {ada.pk: second}

    final = finals.draw_up(study)
    assert "can no longer change" in press(ada, BUILDS, "choose", build="")
    undo.delete_study(final)
    assert "Your final build is second." in press(ada, BUILDS, "choose", build=second.code)
    assert second.build.load() and finals.draw_up(study).slug == "test-final"


@pytest.fixture
def final(study, owner, ada):
    for name in ("early", "best"):
        making.build(study, ada, name=name)
    making.vote(making.clip(study, "best", "person"), "both")
    pass_deadline(study)
    for _ in range(2):
        assert "This is the final round." in press(owner, OVERVIEW, "final")
    final = lifecycle.open_study(Study.named("test-final"))
    for _ in range(3):
        making.vote(making.clip(final, "best", "control"), "player1")
    recount(final)
    standings.refresh(final)
    return final


def test_the_final_round_is_sealed_for_everyone_until_it_closes(final, owner, ada, tmp_path):
    bot = final.entrants.get(name="best").get_absolute_url()
    readers = [Client(), making.signed_in(ada), making.signed_in(owner)]

    def seen():
        addresses = ("/s/test-final/standings/", "/api/v1/studies/test-final/standings")
        answers = [each.get(address).status_code == 200 for each in readers for address in addresses]
        return {*answers, *("3 votes" in each.get(bot).text for each in readers[1:])}

    assert seen() == {False}
    assert not readers[2].get(bot).context["sees_others"]  # or its playstyle would be plotted against scores
    assert "until it closes" in Client().get("/s/test-final/standings/").text
    assert "/standings/" not in Client().get("/s/test-final/").text
    judge = making.Judge(final)
    assert "reveal" not in judge.vote().json()
    judge.participant.delete()
    for tab in ("analysis/?as=report", "plan/?basis=pilot"):
        assert "hidden until it closes" in jobs.page(readers[2], f"/console/s/test-final/{tab}").text
    for step in (publish, lambda study: export(study, tmp_path)):
        with pytest.raises(InputError, match="hidden until it closes"):
            step(final)
    lifecycle.close_study(final)
    assert seen() == {True}


def test_the_result_has_one_try_for_each_author_and_only_new_votes(study, final, ada):
    assert Study.named("test").is_closed
    assert "takes no uploads" in press(ada, "/console/s/test-final/builds/", "upload", file=zipped())
    assert making.Judge(final, user=ada).participant.preview
    assert 'href="/s/test-final/">Go to the final round' in Client().get("/s/test/").text
    assert Client().get("/api/v1/studies/test").json()["final_round"] == "test-final"
    assert finals.next_step(study).title == "Run the final round"

    publish(lifecycle.close_study(final))
    result = Client().get("/api/v1/studies/test-final/leaderboard").json()
    builds = [each for each in result["entrants"] if each.get("build")]
    assert [(each["name"], each["builds_tried"], each["tpa"]["votes"]) for each in builds] == [("best", 1, 3)]
    assert result["baseline"]["tpa"] is None  # the first round's person is not in it
    assert Client().get("/s/test/leaderboard/")["Location"] == "/s/test-final/leaderboard/"
    assert 'href="/s/test-final/leaderboard/">See the result' in Client().get("/s/test/").text
    assert (
        making.signed_in(ada).get("/api/v1/studies/test-final/builds").json()["items"][0]["state"]
        == "accepted"
    )
    with pytest.raises(InputError, match="one final round"):
        finals.draw_up(final)


def test_a_final_round_that_is_a_draft_is_private_and_cannot_be_set_to_reveal(study, ada):
    making.build(study, ada)
    making.draft(slug="test-final")
    final = finals.draw_up(lifecycle.close_study(study))
    assert final.slug == "test-final-2" and final.slug not in Client().get("/s/test/").text
    assert Client().get("/s/test-final-2/standings/").content == Client().get("/s/none/standings/").content
    with pytest.raises(InputError, match="cannot tell its judges"):
        lifecycle.revise_study(final, lifecycle.file_with(final, {"judging.reveal": True}))
    with pytest.raises(InputError, match="takes no uploads"):
        lifecycle.change_settings(final, {"entries.deadline": datetime(2999, 1, 1, tzinfo=UTC)})


def test_a_final_round_takes_only_recordings_that_are_new_to_judges_and_not_of_earlier_visitors(tmp_path):
    def load(into, *plays):
        return import_plays(into, read_plays(write(tmp_path / "plays", *plays)), "plays")

    def play(*names):
        return made_up_play(players=[{"name": name, "kind": "human"} for name in names])

    study = making.study("bots = ['control']\nmatches.seconds = 4\nclips.seconds = 1", game="kitchen-v1")
    making.build(study, making.user("ada", study), game="kitchen-v1")
    shown, unshown = play("ann", "ben"), play("cat", "dan")
    load(study, shown, unshown)
    making.vote(study.clips.filter(appearances__entrant__name="ann").get(), "both")
    visitors = play(making.participant(study).name, "eve")
    final = finals.draw_up(study)
    imported = load(final, shown, unshown, visitors)
    assert imported.warnings[0] == "Left out, since they were shown or played in the first round: 2 matches."
    assert {each.name for each in final.entrants.filter(kind="human")} == {"cat", "dan"}


def test_a_withdrawal_code_works_on_the_page_of_either_round(study, final):
    for own, other in ((study, final), (final, study)):
        leaving = own.participants.first()
        page = f"/s/{other.slug}/withdraw/"
        assert "a code of its own" in Client().get(page).text
        Client().post(page, {"code": leaving.withdrawal_code})
        assert own.withdrawals.get().code == leaving.code
        assert not own.participants.filter(pk=leaving.pk).exists()
