"""A study that is limited to single-use links or to listed ids, and what its leaderboard says of that."""

import csv
import io
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.utils import timezone

from humanness.scoring.errors import InputError
from humanness_site.workflows import joining
from humanness_site.workflows.withdrawal import withdraw
from judging.publishing import checksum, publish
from studies import access
from studies.models import ListedId, Participant, Recruit
from studies.recruits import erase_expired_ids
from tests import making

pytestmark = pytest.mark.django_db
LINKS = 'recruitment.access = "links"'
CODES = 'finished = "A", no_consent = "B", failed_checks = "C", unsuitable_device = "D"'
PANEL = f'recruitment.panel = "prolific"\nrecruitment.codes = {{ {CODES} }}'
IDS = f'recruitment.access = "ids"\n{PANEL}'
ANN, BOB = "5f3a" * 6, "60bc" * 6
PAGE = "/console/s/test/access/"


def organiser(study):
    client = Client()
    client.force_login(making.user("olga", study, "organiser"))
    return client


def press(client, do, **fields):
    return client.post(PAGE, {"do": do, **fields}, follow=True).text


def link_to(study):
    access.make_links(study, 1)
    return f"?link={study.links.latest('pk').code}"


def is_turned_away(visitor, words):
    pages = [visitor.page(path).text for path in ("", "consent/", "judge/", "play/")]
    return visitor.participant is None and all(words in page for page in pages)


def test_links_are_made_downloaded_counted_and_cancelled():
    console = organiser(study := making.study(LINKS))
    assert "from 1 to 10000" in press(console, "make_links", count=10_001)
    for count in (3, 2):
        press(console, "make_links", count=count)

    def first_batch():
        return list(csv.DictReader(io.StringIO(press(console, "download_links", batch=1))))

    queries = [row["link"].partition("/s/test/")[2] for row in first_batch()]
    assert making.Judge(study, f"{queries[0]}.").participant.counts
    assert [row["used"] for row in first_batch()] == ["yes", "no", "no"]
    assert "2 unused, 1 used" in console.get(PAGE).text
    press(console, "cancel_links", batch=1)
    assert is_turned_away(making.Judge(study, queries[1]), "We do not know your link")
    assert is_turned_away(making.Judge(study, queries[0]), "has been used already")
    assert study.links.filter(used=False).count() == 2


def test_a_link_is_spent_by_consent_once_and_for_good():
    query = link_to(study := making.study(LINKS))
    assert is_turned_away(making.Judge(study), "by invitation")
    (scanner := Client()).get(f"/s/test/{query}", follow=True)
    assert "I agree" in scanner.get("/s/test/consent/").text and not study.links.get().used
    holder = making.Judge(study, query)
    late = scanner.post("/s/test/consent/", {"agree": "yes", "adult": "yes"}, follow=True)
    assert "has been used already" in late.text
    assert "Start playing" in holder.page(query).text
    holder.send("consent/", {"agree": "yes", "adult": "yes"})
    assert "still unused" in holder.page(link_to(study)).text
    assert list(study.participants.all()) == [holder.participant]
    withdraw(holder.participant)
    holder.page(query)
    holder.send("consent/", {"agree": "yes", "adult": "yes"})
    assert is_turned_away(holder, "has been used already")


def test_someone_whom_a_crowded_network_holds_up_keeps_their_link():
    study = making.study(f"{LINKS}\nrecruitment.new_per_address = 1")
    assert [bool(making.Judge(study, link_to(study)).participant) for _ in range(2)] == [True, False]
    assert study.links.filter(used=False).count() == 1


@pytest.mark.django_db(transaction=True)
def test_people_who_race_for_a_link_get_one_place():
    code = link_to(study := making.study(LINKS)).removeprefix("?link=")

    def join(number):
        try:
            joining.admit(study, f"token {number}", "", None, None, code)
        except access.Barred:
            return False
        finally:
            connection.close()
        return True

    with ThreadPoolExecutor(6) as threads:
        assert sum(threads.map(join, range(6))) == Participant.objects.count() == 1


@pytest.mark.parametrize("settings", [LINKS, IDS])
def test_members_still_preview(settings):
    study = making.study(settings)
    making.Judge(study, user=making.user("olga", study, "organiser"))
    assert study.participants.get().preview


def test_only_listed_ids_join_and_more_can_be_added():
    console = organiser(study := making.study(IDS))
    assert "New ids: 1." in press(console, "add_ids", list=ANN.upper())
    for unlisted in (BOB, "{{%25PROLIFIC_PID%25}}"):
        assert is_turned_away(making.Judge(study, f"?PROLIFIC_PID={unlisted}"), "not on its list")
    ann = making.Judge(study, f"?PROLIFIC_PID={ANN}").participant
    assert making.Judge(study, f"?PROLIFIC_PID={ANN}").participant == ann
    export = SimpleUploadedFile("export.csv", f"Submission id,Participant id\n1,{ANN}\n2,{BOB}\n".encode())
    assert "used already: 1." in press(console, "add_ids", file=export)
    assert making.Judge(study, f"?PROLIFIC_PID={BOB}").participant.counts
    withdraw(ann)
    assert "New ids: 0." in press(console, "add_ids", list=ANN)
    assert not ListedId.objects.exists()


def test_ids_are_erased_in_time_whether_used_or_not():
    access.list_ids(study := making.study(IDS), [ANN, BOB])
    making.Judge(study, f"?PROLIFIC_PID={ANN}")
    for model in (ListedId, Recruit):
        assert abs(model.objects.get().erase_at - timezone.now() - timedelta(days=90)) < timedelta(hours=1)
        model.objects.update(erase_at=timezone.now())
    erase_expired_ids()
    assert not ListedId.objects.exists() and not Recruit.objects.exists()
    assert is_turned_away(making.Judge(study, f"?PROLIFIC_PID={ANN}"), "not on its list")


@pytest.mark.parametrize(
    "text",
    [
        "007\nb2\nc3",
        "\ufeff007\r\n\r\n b2 \r\nc3\r\n",
        "007, b2, c3",
        "007,\nb2,\nc3",
        "007\tb2\tc3",
        "PROLIFIC_PID\n007\nb2\nc3",
        "Status;Participant id\nok;007\nok;b2\nok;\nok;c3",
    ],
)
def test_a_list_is_read_as_people_write_it(tmp_path, text):
    (path := tmp_path / "list").write_bytes(text.encode())
    assert access.read_ids(path) == ["007", "b2", "c3"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a1,yes\nb2,no", "which column"),
        ("Judges\na1\nb2", "an id or a heading"),
        ("a1 b2 c3", "is not an id"),
        ("id\n1.23E+11", "has rounded"),
        ("x1" * 101, "is not an id"),
    ],
)
def test_an_unclear_list_adds_nothing_and_stays_in_its_box(text, cause):
    page = press(organiser(making.study(IDS)), "add_ids", list=text)
    assert cause in page and f"{text}</textarea>" in page and not ListedId.objects.exists()


@pytest.mark.parametrize("settings", ['recruitment.access = "ids"', f"{LINKS}\n{PANEL}"])
def test_the_limit_must_fit_the_panel(settings):
    with pytest.raises(InputError, match="panel"):
        making.draft(settings)


@pytest.mark.parametrize(
    ("settings", "kind", "words"),
    [
        ("", "anyone", "Anyone who had"),
        (LINKS, "links", "single-use links"),
        (PANEL, "panel", "not checked against a list"),
        (IDS, "ids", "had listed"),
    ],
)
def test_a_leaderboard_says_who_could_vote(client, settings, kind, words):
    study = making.study(settings)
    for fields in (
        {},
        {},
        {"exclusion": "A script"},
        {"pilot": True, "exclusion": "Pilot"},
        {"preview": True},
    ):
        making.participant(study, **fields)
    vote = {"judge": "j", "clip": "c", "player1": "casual", "player1_kind": "bot", "verdict": "bot"}
    study.imported_rows.create(table="votes", key="1", cells=vote)
    results = publish(study).results
    assert results["electorate"] == {"access": kind, "participants": 3, "excluded": 1, "imported_votes": 1}
    assert results["checksum"] == checksum(results)
    page = client.get("/s/test/leaderboard/1/").text
    assert all(each in page for each in (words, "Of 3 participants, 1 was excluded.", "1 vote that the"))
