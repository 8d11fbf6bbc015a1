import csv
import hashlib
import io
import json
import re
import zipfile
from xml.etree import ElementTree

import pytest
from django.db import IntegrityError, transaction
from django.utils.html import strip_tags

from humanness.scoring.errors import InputError
from judging.models import Leaderboard
from judging.publishing import as_folder, badge, publish
from studies.models import Study
from tests import making
from tests.judging.outcomes import one_visitor, people, picked, results, store, votes

pytestmark = pytest.mark.django_db
NAME = '=1+<script>"&'


@pytest.fixture
def study():
    study = making.study("public = true")
    ada = making.user("ada", study)
    making.build(study, ada, name="first try")
    making.build(study, ada, name=NAME)
    making.vote(making.clip(study, NAME, "control"), "player1")
    publish(study)
    return study


def test_a_correction_is_the_next_number_and_the_first_stays(study, client):
    first = client.get("/s/test/leaderboard/1/leaderboard.json").content
    making.vote(making.clip(study, NAME, "control"), "neither")
    publish(study, "A late vote")
    assert client.get("/api/v1/studies/test/leaderboards/1").content == first
    latest = client.get("/api/v1/studies/test/leaderboard").json()
    assert (latest["number"], latest["note"], latest["crowd"]["votes"]) == (2, "A late vote", 2)
    assert "later leaderboard" in client.get("/s/test/leaderboard/1/").text
    assert client.get("/api/v1/studies/test/leaderboards?limit=1&offset=1").json()["items"][0]["number"] == 2
    assert "/s/test/leaderboard/" in client.get("/").text


def test_the_document_holds_what_is_needed_to_check_it(study):
    document = study.leaderboards.get().results
    checksum = document.pop("checksum")
    assert (
        checksum
        == hashlib.sha256(json.dumps(document, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
    )
    assert document["protocol"] == study.protocol_hash
    build = next(each for each in document["entrants"] if each["name"] == NAME)
    assert (len(build["build"]), build["builds_tried"]) == (64, 2)


def test_a_leaderboard_cannot_be_changed(study):
    with pytest.raises(TypeError):
        Leaderboard.objects.update(document="{}")
    with pytest.raises(IntegrityError), transaction.atomic():
        study.leaderboards.get().save()
    with pytest.raises(InputError, match="has not opened"):
        publish(making.draft(slug="other"))


def test_the_static_copy_stands_alone_and_names_stay_text(study, client):
    archive = zipfile.ZipFile(io.BytesIO(client.get("/s/test/leaderboard/1/site.zip").content))
    files = {name.partition("/")[2]: archive.read(name).decode() for name in archive.namelist()}
    assert '="/' not in files["index.html"]
    assert "<script>" not in files["index.html"]
    assert f"{NAME}: TPA 100%" in "".join(ElementTree.fromstring(files["badges/1script.svg"]).itertext())
    rows = {row["name"]: row for row in csv.DictReader(io.StringIO(files["leaderboard.csv"]))}
    assert rows[f"'{NAME}"]["tpa_value"] == "1.0"


def test_a_badge_has_room_for_wide_letters():
    unscored = dict.fromkeys(("humanness", "tpa", "fpa", "passes"))
    narrow, wide = (ElementTree.fromstring(badge(unscored | {"name": name})) for name in ("abc", "机器人"))
    assert int(wide.get("width")) > int(narrow.get("width"))


@pytest.mark.parametrize(
    ("made", "value"),
    [
        (lambda: results(votes("ace", 0.8), votes("bob", 0.2)), r"humanness 80% \(\d+–\d+\), rank 1"),
        (lambda: results(votes("ace", 0.8), votes("bob", 0.78)), r"humanness 80% \(\d+–\d+\), rank 1–2"),
        (
            lambda: results(votes("ace", 0.8), votes("bob", 0.1, kind="control"), people()),
            r".*, rank 1, passes",
        ),
        (lambda: results(votes("ace", 0.8), flags={"ace": "unreliable"}), r".*, unranked"),
        (one_visitor, r"TPA 60% \(0–100\), provisional"),
        (lambda: results(waiting=["ace"]), "no votes"),
        (lambda: results(waiting=["ace"], picks=picked("ace", "bob")), r"picked 50% \(9–91\), chance 33%"),
        (lambda: results(waiting=["ace"], picks=picked()), "not judged"),
    ],
)
def test_a_badge_claims_no_more_than_the_page(client, made, value):
    served = store(making.study(), made())
    svg = client.get("/s/test/leaderboard/1/badges/ace.svg").text
    assert re.fullmatch(f"ace: {value}", ElementTree.fromstring(svg)[0].text)
    assert as_folder(served)["badges/ace.svg"] == svg


def test_credits_are_published_and_stay_as_they_were(study, client):
    assert "credits" not in study.leaderboards.get().results
    study.credits = ["Recordings by <Ada>."]
    board = publish(study)
    Study.objects.update(credits=["A later source."])
    assert board.results["credits"] == ["Recordings by <Ada>."]
    for page in (client.get("/s/test/leaderboard/2/").text, as_folder(board)["index.html"]):
        assert page.count("Recordings by &lt;Ada&gt;.") == 1 and "A later source" not in page


def test_a_study_of_picks_alone_is_not_said_to_lack_votes(client):
    study = making.study('bots = ["control"]\nlive.matches = 0\nlive.pick.matches = 1', game="planets-v1")
    assert publish(study).results["notes"] == []
    as_once_stored = results(waiting=["ace", "bob"], picks=picked("ace"))
    assert as_once_stored["notes"]
    store(study, as_once_stored)
    for page in ("standings/", "leaderboard/1/", "leaderboard/2/"):
        words = strip_tags(client.get(f"/s/test/{page}").text)
        assert "Picks cannot say" in words and not re.search(r"(?i)\b(votes?|ranks?|baseline)\b", words), page
