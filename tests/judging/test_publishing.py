import csv
import hashlib
import io
import json
import zipfile
from xml.etree import ElementTree

import pytest
from django.db import IntegrityError, transaction

from judging.models import Leaderboard
from judging.publishing import badge, publish
from scoring.errors import InputError
from tests import making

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
