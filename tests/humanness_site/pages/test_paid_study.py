"""A participant's way through a study that recruits on a panel. No panel is contacted."""

import shutil
from datetime import timedelta

import polib
import pytest
from django.core.management import call_command
from django.db import DatabaseError
from django.test import Client
from django.utils import timezone

from accounts.models import Attempt
from humanness.scoring.errors import InputError
from humanness_site.workflows.joining import settle_recruits
from humanness_site.workflows.lifecycle import close_study
from judging import ballots, standings
from judging.exclusions import exclude_judges
from judging.models import Ballot
from studies.models import Participant, Recruit
from studies.reconcile import mismatches
from studies.recruits import erase_expired_ids
from tests import making
from tests.making import Judge

pytestmark = pytest.mark.django_db
PROLIFIC = """recruitment.panel = "prolific"
recruitment.codes = { finished = "CDONE", no_consent = "CNO", failed_checks = "CFAIL", unsuitable_device = "CDEV" }
"""


def paid(settings="", clips=2, panel=PROLIFIC):
    checked = "" if "playback_check" in settings else "quality.playback_check = false\n"
    study = making.study(f"{panel}{checked}live.enabled = false\njudging.clips = {clips}\n{settings}")
    for _ in range(clips):
        making.clip(study, "casual", "person")
    return study


def link(who="5f3a", study="s1"):
    return f"?PROLIFIC_PID={who}&STUDY_ID={study}&SESSION_ID=x9"


def answer_check(judge, rightly):
    check = judge.page("judge/").context["check"]
    return judge.send(
        "judge/check", {"number": check.number, "verdict": check.wanted.value if rightly else "unsure"}
    )


def test_nothing_is_stored_before_consent_and_declining_has_its_own_code(client):
    paid()
    people = Participant.objects.count()
    assert "from the panel's own link" in client.get("/s/test/consent/", follow=True).text.replace(
        "&#x27;", "'"
    )
    client.get(f"/s/test/{link()}")
    assert "gun violence" in client.get("/s/test/consent/").text
    assert "confirm your age" in client.post("/s/test/consent/", {"agree": "yes"}).text
    assert (
        "just changed"
        in client.post("/s/test/consent/", {"agree": "yes", "adult": "yes", "version": "old"}).text
    )
    assert "complete?cc=CNO" in client.get("/s/test/decline/").text
    assert (Participant.objects.count(), Recruit.objects.count(), Attempt.objects.count()) == (people, 0, 0)


def test_the_same_id_resumes_in_another_browser_and_the_code_comes_last():
    study = paid()
    first = Judge(study, link())
    first.vote()
    assert "CDONE" not in first.page("debrief/").text
    second = Judge(study, link())
    assert second.participant == first.participant != Judge(study, link("other")).participant
    assert second.vote().json() == {"go": "/s/test/debrief/", "saved": "now"}
    assert "https://app.prolific.com/submissions/complete?cc=CDONE" in second.page("debrief/").text
    assert Recruit.objects.values_list("panel_id", "panel_study", "panel_session").first() == (
        "5f3a",
        "s1",
        "x9",
    )
    assert "erase it after 90 days" in first.participant.consent.words


def test_a_failed_last_write_gives_no_code_and_a_retry_stores_one_vote(monkeypatch):
    judge = Judge(paid(clips=1), link())
    code = judge.watch()

    def full_disk(*_):
        raise DatabaseError("disk full")

    with monkeypatch.context() as patched, pytest.raises(DatabaseError):
        patched.setattr(ballots.Tell.objects, "bulk_create", full_disk)
        judge.call(f"{code}/vote", verdict="both")
    assert "CDONE" not in judge.page("debrief/").text
    judge.call(f"{code}/vote", verdict="both")
    assert "CDONE" in judge.page("debrief/").text
    assert Ballot.objects.values_list("verdict", "clip__votes").get() == ("both", 1)


@pytest.mark.parametrize(
    ("right", "code", "votes"), [([False, True], "CDONE", 2), ([False, False], "CFAIL", 0)]
)
def test_only_instructed_checks_affect_pay(right, code, votes):
    study = paid("quality.checks = 2")
    judge = Judge(study, link())
    for rightly in right:
        assert judge.vote("player1").json()["go"] == "/s/test/judge/check"  # a wrong guess, each time
        assert "CDONE" not in judge.page("debrief/").text
        page = answer_check(judge, rightly)
    assert f"cc={code}" in page.text
    assert standings.refresh(study).results["crowd"]["votes"] == votes


def test_a_rule_excludes_but_still_pays():
    study = paid("quality.max_hidden_tabs = 1\nquality.min_verdicts = 2")
    restless, leaver = Judge(study, link()), Judge(study, link("b"))
    for judge in (restless, restless, leaver):
        judge.vote(hidden=1, watched=20.5, replays=1, stalls=0)
    assert "CDONE" in restless.page("debrief/").text
    close_study(study)
    assert restless.participant.exclusion == "Left the tab during clips more than 1 times"
    assert leaver.participant.exclusion == "Gave fewer than 2 verdicts"
    assert set(Ballot.objects.exclude(cast_at=None).values_list("watched", "replays")) == {(20.5, 1)}


def test_control_clips_are_mixed_in():
    study = paid("quality.controls = 1\nquality.max_controls_called_human = 0", clips=3)
    control = making.clip(study, "control", "person")
    study.clips.filter(pk=control.pk).update(load=99)
    judge = Judge(study, link())
    for _ in range(3):
        judge.vote("both")
    judge.page("debrief/")
    assert control.ballots.count() == 1
    assert "Called a control human" in judge.participant.exclusion


def test_the_playback_check_comes_first():
    judge = Judge(paid("quality.playback_check = true"), link())
    assert judge.call("deal").json() == {"go": "/s/test/playback/"}
    assert "not the number" in judge.send("playback/", {"number": "5"}).text
    assert "cc=CDEV" in judge.send("playback/", {"cannot": "yes"}).text
    assert any(
        "How it works" in judge.send("playback/", {"number": number}).text for number in range(10, 100)
    )
    assert judge.participant.outcome == ""


@pytest.mark.parametrize(("rightly", "code"), [(True, "CDONE"), (False, "CFAIL")])
def test_someone_who_changes_device_gets_the_code_that_they_then_earn(rightly, code):
    study = paid("quality.checks = 1\nquality.checks_to_fail = 1", clips=1)
    assert "cc=CDEV" in Judge(study, link()).send("playback/", {"cannot": "yes"}).text
    judge = Judge(study, link())
    judge.vote()
    assert f"cc={code}" in answer_check(judge, rightly).text
    assert f"cc={code}" in judge.send("playback/", {"cannot": "yes"}).text


def test_the_playback_check_remembers_who_came_to_play():
    judge = Judge(making.study("quality.playback_check = true"))
    assert judge.page("play/").redirect_chain == [("/s/test/playback/?to=play", 302)]


def test_a_second_invitation_does_not_pay_for_the_same_work():
    study = paid(clips=1)
    Judge(study, link(study="pilot"))
    judge = Judge(study, link(study="main"))
    judge.vote()
    assert "cc=CDONE" in judge.page("debrief/").text
    again = Judge(study, link(study="top-up")).page("debrief/").text
    assert ("CDONE" in again, "cc=CNO" in again, "take part twice" in again) == (False, True, True)
    assert "cc=CDONE" in Judge(study, link(study="main")).page("debrief/").text


def test_an_id_resumes_after_the_sites_secret_has_changed(settings):
    first = Judge(study := paid(), link()).participant
    settings.SECRET_KEY = "another secret"
    assert Judge(study, link()).participant == first


@pytest.mark.parametrize(("votes", "code"), [(1, "CNO"), (2, "CDONE")])
def test_withdrawing_leaves_a_way_back(votes, code):
    judge = Judge(paid(), link())
    shown = judge.page("instructions/").context["withdrawal_code"]
    for _ in range(votes):
        judge.vote()
    assert f"cc={code}" in judge.send("withdraw/", {"code": shown}).text
    assert not Recruit.objects.exists()


def test_whoever_did_the_work_has_finished_without_the_last_page():
    study = paid()
    done, half = Judge(study, link()), Judge(study, link("b"))
    for judge in (done, done, half):
        judge.vote()
    settle_recruits(study)
    assert (done.participant.outcome, half.participant.outcome) == ("finished", "")


def test_the_last_questions_come_last_and_before_the_code(tmp_path):
    (path := tmp_path / "last.toml").write_text(
        'format = 1\nname = "last"\n[[items]]\nid = "why"\nkind = "text"\nwhen = "end"\ntext = "How did you tell?"'
    )
    judge = Judge(study := paid(f"instruments = ['{path}']"), link())
    judge.vote()
    assert "How did you tell?" not in judge.page("debrief/").text
    judge.vote()
    settle_recruits(study)
    assert ("How did you tell?" in judge.page("debrief/").text, judge.participant.outcome) == (True, "")
    assert "CDONE" in judge.send("debrief/", {"step": "end", "q0-why": "By its aim"}).text


def test_a_restored_judge_stays_restored():
    study = paid("quality.checks = 1\nquality.checks_to_fail = 1", clips=1)
    judge = Judge(study, link())
    judge.vote()
    answer_check(judge, False)
    assert "may then not be paid" in judge.participant.consent.words
    assert judge.participant.exclusion
    exclude_judges(study, study.participants.all(), "")
    judge.page("debrief/")
    close_study(study)
    assert not judge.participant.exclusion


def test_every_check_is_asked_where_videos_are_few():
    study = making.study("judging.clips = 500\nquality.checks = 2", game="external")
    for _ in range(2):
        making.clip(study, "walker", "person")
    judge = Judge(study)
    assert "up to 2 short clips" in judge.page("").text
    for _ in range(2):
        judge.vote()
        answer_check(judge, True)
    assert (judge.participant.checks.count(), judge.participant.outcome) == (2, "finished")


def test_a_link_with_placeholders_is_a_preview():
    judge = Judge(paid(), "?PROLIFIC_PID={{%PROLIFIC_PID%}}")
    assert (judge.participant.preview, Recruit.objects.count()) == (True, 0)


def test_another_panel_gets_its_id_back():
    panel = "recruitment.panel = 'other'\nrecruitment.id_parameter = 'id'\n"
    panel += "recruitment.return_url = 'https://panel.example/?u={id}&s={code}'\n"
    judge = Judge(paid(clips=1, panel=panel), "?id=a%26b")
    judge.vote()
    assert "https://panel.example/?u=a%26b&amp;s=finished" in judge.page("debrief/").text


def test_mismatches_with_prolifics_export(tmp_path):
    study = paid(clips=1)
    for who in ("fine", "timed", "typo", "early", "unlisted"):
        judge = Judge(study, link(who))
        if who != "early":
            judge.vote()
            judge.page("debrief/")
    rows = [
        "fine,APPROVED,CDONE",
        "timed,TIMED-OUT,",
        "typo,AWAITING REVIEW,CDNOE",
        "early,AWAITING REVIEW,",
    ]
    rows += ["stranger,AWAITING REVIEW,CDONE", "declined,RETURNED,CNO", "left,RETURNED,"]
    (export := tmp_path / "prolific.csv").write_text(
        "\n".join(["Participant id,Status,Completion code", *rows])
    )
    found = dict(mismatches(study, export))
    assert list(found) == ["timed", "typo", "early", "stranger", "unlisted"]
    assert found["timed"] == "is timed-out on Prolific, but here: finished"


def test_prolifics_export_is_read_as_spreadsheets_save_it(tmp_path):
    judge = Judge(study := paid(clips=1), link())
    judge.vote()
    judge.page("debrief/")

    def compare(*rows):
        (export := tmp_path / "prolific.csv").write_text(
            "\n".join(["participant_id;status;entered_code", *rows])
        )
        return mismatches(study, export)

    assert compare("5F3A;Approved;NA") == compare("5f3a;AWAITING REVIEW;NOCODE") == []
    assert compare("5f3a;TIMED-OUT;NOCODE") == [("5f3a", "is timed-out on Prolific, but here: finished")]
    assert compare(*["5f3a;APPROVED;CDONE"] * 2) == [("5f3a", "has 2 submissions to be paid")]
    for row in (";APPROVED;CDONE", "5f3a;;CDONE"):
        with pytest.raises(InputError, match="every submission has one"):
            compare(row)


def test_retention_erases_ids_and_keeps_votes():
    study = paid()
    Judge(study, link()).vote()
    erase_expired_ids()
    Recruit.objects.get()
    Recruit.objects.update(erase_at=timezone.now() - timedelta(days=1))
    erase_expired_ids()
    assert not Recruit.objects.exists()
    assert not Judge(study, link()).participant.ballots.exists()  # the id no longer leads to them
    assert Ballot.objects.exclude(cast_at=None).count() == 1


def test_an_address_is_limited_with_room_for_a_classroom():
    assert making.study(slug="usual").protocol.recruitment.new_per_address >= 100
    study = making.study("recruitment.new_per_address = 2")

    def join(address):
        client = Client(REMOTE_ADDR=address)
        client.get("/s/test/consent/")
        return [
            client.post("/s/test/consent/", {"agree": "yes", "adult": "yes"}).status_code for _ in range(2)
        ][-1]

    assert [join(f"2001:db8::{n}") for n in (1, 2, 3)] + [join("192.0.2.1")] == [302, 302, 429, 302]
    assert study.participants.count() == 3


def test_pages_are_translated_and_a_study_has_its_own_texts(client, settings, tmp_path):
    catalogue = polib.POFile()
    catalogue.metadata = {"Content-Type": "text/plain; charset=UTF-8"}
    catalogue.append(polib.POEntry(msgid="Before you start", msgstr="Antes de empezar"))
    (folder := tmp_path / "es/LC_MESSAGES").mkdir(parents=True)
    catalogue.save_as_mofile(folder / "django.mo")
    settings.LOCALE_PATHS, settings.LANGUAGES = [tmp_path], [("en", "en"), ("es", "es")]
    making.study('language = "es"\ntexts.consent = "<b>Hola</b>"', slug="fixed")
    making.study()
    fixed = client.get("/s/fixed/consent/").text
    assert all(text in fixed for text in ("Antes de empezar", 'lang="es"', "&lt;b&gt;Hola"))
    assert 'lang="es"' in Client(enforce_csrf_checks=True).post("/s/fixed/consent/").text
    assert "Before you start" in client.get("/s/test/consent/").text
    assert "Antes de empezar" in client.get("/s/test/consent/", headers={"Accept-Language": "es"}).text


@pytest.mark.skipif(not shutil.which("xgettext"), reason="needs GNU gettext")
def test_makemessages_finds_our_words_from_any_folder(settings, tmp_path, monkeypatch):
    settings.LOCALE_PATHS = [tmp_path]
    monkeypatch.chdir(tmp_path)
    call_command("makemessages", locale=["es"], verbosity=0)
    found = {entry.msgid for entry in polib.pofile(tmp_path / "es/LC_MESSAGES/django.po")}
    assert {"Before you start", "Both are human", making.draft().protocol.warning} <= found
