"""Someone from a panel who returns after the study has ended for them. No panel is contacted."""

from datetime import timedelta

import pytest
from django.core import serializers
from django.test import Client
from django.utils import timezone

from humanness_site.workflows import joining
from humanness_site.workflows.lifecycle import close_study
from studies.models import FormerRecruit, Participant, Recruit
from studies.reconcile import mismatches
from studies.recruits import Entry, erase_expired_ids
from tests import making
from tests.humanness_site.pages.test_paid_study import answer_check, link, paid
from tests.making import Judge

pytestmark = pytest.mark.django_db
CODES = ("CDONE", "CFAIL", "CNO", "CDEV")


@pytest.fixture
def study():
    return paid("quality.checks = 1\nquality.checks_to_fail = 1", clips=1)


def ended(study, code, query=None):
    judge = Judge(study, query or link())
    if code != "CNO":
        judge.vote()
        answer_check(judge, code == "CDONE")
    return judge


def withdraw(judge, browser=None):
    fields = {"code": judge.participant.withdrawal_code}
    return (browser or judge).post("/s/test/withdraw/", fields, follow=True)


def shown(page):
    return [code for code in CODES if f"cc={code}" in page.text]


def opened(query):
    return Client().get(f"/s/test/{query}", follow=True)


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("withdrew", [False, True])
@pytest.mark.parametrize("code", ["CDONE", "CFAIL"])
def test_every_way_back_leads_to_the_code(study, code, withdrew, closed):
    judge = ended(study, code)
    if withdrew:
        assert shown(withdraw(judge)) == [code]
    if closed:
        close_study(study)
    for path in ("", link(), "consent/", "decline/", "instructions/", "judge/", "playback/", "debrief/"):
        assert shown(judge.page(path)) == [code], path
    assert shown(opened(link())) == [code]
    del judge.cookies["humanness_entry"]  # the browser was closed
    assert shown(judge.page("")) == [code]


def test_the_code_waits_for_someone_whose_last_page_never_came():
    judge = Judge(paid(clips=1), link())
    assert shown(opened(link())) == []
    judge.vote()
    assert shown(opened(link())) == ["CDONE"]


@pytest.mark.parametrize("code", ["CDONE", "CFAIL", "CNO"])
def test_withdrawing_gives_no_second_try(study, code):
    people = Participant.objects.count()
    assert "open its link" in withdraw(ended(study, code), Client()).text
    assert shown(Judge(study, link()).page("")) == [code]
    assert shown(Judge(study, link(study="another")).page("")) == ["CNO"]
    joining.admit(study, Entry("5f3a").token(study), "", None, Entry("5f3a"))  # a form that was on its way
    assert (Participant.objects.count(), Recruit.objects.count()) == (people, 0)
    assert Judge(study, link("someone else")).participant


def test_what_is_kept_names_nobody_and_goes_when_the_id_would_have(study):
    judge = ended(study, "CFAIL", link("PANEL-ID"))
    code, erase_at = judge.participant.code, Recruit.objects.get().erase_at
    assert "keep a scrambled form" in judge.page("withdraw/").text
    withdraw(judge)
    erase_expired_ids()
    kept = serializers.serialize("json", [FormerRecruit.objects.get(erase_at=erase_at)])
    assert not any(secret in kept for secret in ("PANEL-ID", "x9", code))
    FormerRecruit.objects.update(erase_at=timezone.now() - timedelta(seconds=1))
    erase_expired_ids()
    assert not FormerRecruit.objects.exists()


def test_a_volunteer_leaves_nothing_and_may_join_again():
    judge = Judge(study := making.study())
    assert "Your data is erased" in withdraw(judge).text
    assert not FormerRecruit.objects.exists()
    assert Judge(study).participant


def test_a_link_back_never_lacks_its_id():
    panel = "recruitment.panel = 'other'\nrecruitment.id_parameter = 'id'\n"
    judge = Judge(
        paid(clips=1, panel=f"{panel}recruitment.return_url = 'https://p.example/{{id}}/{{code}}'\n"),
        "?id=u7",
    )
    judge.vote()
    del judge.cookies["humanness_entry"]
    assert "https://p.example/u7/finished" in withdraw(judge).text
    del judge.cookies["humanness_entry"]
    assert "p.example" not in judge.page("").text


def test_the_comparison_knows_how_those_who_withdrew_had_ended(study, tmp_path):
    for who, code in (("done", "CDONE"), ("failed", "CFAIL"), ("early", "CNO")):
        withdraw(ended(study, code, link(who)))
    ended(study, "CDONE", link("FAILED"))  # the same person, after changing their link
    rows = ["done,APPROVED,CDONE", "failed,AWAITING REVIEW,NOCODE", "early,RETURNED,CNO"]
    (export := tmp_path / "prolific.csv").write_text(
        "\n".join(["Participant id,Status,Completion code", *rows])
    )
    assert mismatches(study, export) == [
        ("failed", "is awaiting review on Prolific, but here: failed checks, and withdrew")
    ]


@pytest.mark.parametrize("withdrew", [False, True])
def test_an_id_in_capitals_gives_no_second_try(study, withdrew):
    judge = ended(study, "CFAIL", link(who := "5f3a" * 6))
    if withdrew:
        withdraw(judge)
    assert shown(opened(link(who.upper()))) == ["CFAIL"]
