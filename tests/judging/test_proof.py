"""A verdict needs the bytes of its clips."""

import csv
import hashlib

import pytest
from django.core.files.storage import default_storage

from benchmarks.harness.site import prove
from clips import digests
from clips.models import Clip
from humanness_site.workflows.export import export
from judging import records, standings
from judging.models import Ballot
from judging.publishing import publish
from tests import making
from tests.judging.test_pairs import stocked

pytestmark = pytest.mark.django_db


@pytest.fixture
def study():
    made = making.study()
    for number in range(3):
        making.clip(made, "casual", "control", mp4=b"video %d" % number)
    return made


def stored():
    return list(Ballot.objects.exclude(cast_at=None).order_by("pk").values_list("verdict", "proven"))


def test_only_the_proof_of_this_ballot_and_its_video_is_taken(study):
    judge = making.Judge(study)
    code = judge.watch()
    ballot, coming = judge.dealt.values()
    digest = hashlib.sha256(making.stored_video(ballot["video"])).hexdigest()
    for wrong in (
        "",
        "é" * 64,
        digest,
        prove(ballot | {"code": coming["code"]}, making.stored_video),
        prove(coming | {"code": code}, making.stored_video),
        prove(ballot, lambda address: making.stored_video(address)[:-1]),
    ):
        refused = judge.call(f"{code}/vote", verdict="both", proof=wrong)
        assert (refused.status_code, refused.json()["unproven"], stored()) == (400, True, [])
    right = hashlib.sha256(f"{code} {digest}".encode()).hexdigest()
    assert judge.call(f"{code}/vote", verdict="both", proof=right).json()["saved"] == "now"
    assert judge.call(f"{code}/vote", verdict="both", proof="").json()["saved"] == "earlier"
    assert stored() == [("both", True)]


def test_a_ballot_of_two_clips_needs_both():
    judge = making.Judge(stocked(""))
    code = judge.watch()
    ballot = judge.dealt[code]
    for fetch, each in (
        (making.stored_video, ballot | {"second": None}),
        (lambda address: making.stored_video(address) * (address == ballot["video"]), ballot),
    ):
        assert judge.vote(proof=prove(each, fetch)).status_code == 400
    assert judge.vote().status_code == 200


def test_a_vote_with_no_proof_at_all_is_refused(study):
    judge = making.Judge(study)
    path = f"{judge.base}judge/{judge.watch()}/vote"
    script, old_page = (judge.post(path, {"verdict": "both", **more}) for more in ({}, {"next": ""}))
    assert (script.status_code, old_page.status_code, stored()) == (400, 400, [])
    assert "Reload" in script.json()["error"]
    assert list(old_page.json()) == ["go"]  # it would pass over an answer that has an error


def test_a_report_without_a_proof_is_kept_and_enters_no_score(study, tmp_path):
    judge = making.Judge(study)
    for fields in ({"proof": ""}, {"proof": "0" * 64}, {}):
        assert judge.vote("broken", **fields).json()["saved"] == "now"
    assert stored() == [("broken", False), ("broken", False), ("broken", True)]
    assert len(list(records.vote_rows(study))) == 1
    export(study, tmp_path / "out", videos=False, replays=False)
    with next(tmp_path.glob("out/*excluded*.csv")).open(encoding="utf-8-sig") as file:
        assert ["without having fetched" in row["excluded"] for row in csv.DictReader(file)] == [True] * 2


def test_clips_without_a_digest_take_votes_until_a_worker_has_read_them(study, monkeypatch, caplog):
    monkeypatch.setattr(digests, "_unreadable", {})
    right = dict(Clip.objects.values_list("pk", "digest"))
    Clip.objects.update(digest="")
    judge = making.Judge(study)
    assert judge.vote("both").status_code == 200
    lost = Ballot.objects.get(verdict="both").clip
    default_storage.delete(lost.video.name)
    for _ in range(2):
        digests.fill_digests()
    assert dict(Clip.objects.values_list("pk", "digest")) == right | {lost.pk: ""}
    assert caplog.text.count("Could not read") == 1
    assert [judge.vote(proof="").status_code, judge.vote().status_code] == [400, 200]
    assert stored() == [("both", None), ("neither", True)]


def test_no_page_or_table_holds_a_digest(study, tmp_path):
    judge, organiser = making.Judge(study), making.signed_in(making.user("o", study, "organiser"))
    answers = [judge.vote(), judge.page("judge/")]
    standings.refresh(study)
    publish(study)
    answers += map(judge.page, ("", "standings/", "leaderboard/1/leaderboard.json"))
    answers += map(organiser.get, ("/console/s/test/review/?clips=all", "/api/v1/studies/test"))
    assert {answer.status_code for answer in answers} == {200}
    export(study, tmp_path / "out", videos=False, replays=False)
    sent = b"".join(
        [*(each.serialize() for each in answers), *map(type(tmp_path).read_bytes, tmp_path.glob("out/*.*"))]
    )
    assert not [each for each in study.clips.values_list("digest", flat=True) if each[:16].encode() in sent]
