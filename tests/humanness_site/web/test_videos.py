"""Links to videos, and the deleting of files, on the disk and in a bucket."""

import os
import time
from types import SimpleNamespace

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from starlette.applications import Starlette
from starlette.routing import Route
from starlette.testclient import TestClient

from clips import files
from humanness_site.backends import services
from humanness_site.backends.storage import ABANDONED_AFTER, remove_abandoned
from humanness_site.web import videos
from tests import making

CONTENT = bytes(range(256)) * 2400  # more than two chunks
ROUTES = [Route("/videos/{name}", videos.video), Route("/s/{slug}/videos/{name}", videos.renewed_video)]
web = TestClient(Starlette(routes=ROUTES))


@pytest.fixture
def bucket(s3, settings, monkeypatch):
    monkeypatch.setenv("HUMANNESS_STORAGE_URL", s3.new_url())
    settings.STORAGES = {**settings.STORAGES, "default": services.storage()}


@pytest.fixture(params=["disk", "bucket"])
def name(request, db):
    if request.param == "bucket":
        request.getfixturevalue("bucket")
    return files.store("videos", ".mp4", ContentFile(CONTENT))


def link_made(monkeypatch, name, seconds_ago):
    with monkeypatch.context() as patch:
        patch.setattr(files, "time", SimpleNamespace(time=lambda: time.time() - seconds_ago))
        return files.video_url(name)


def test_the_headers_say_nothing_of_the_storage_or_the_date(name):
    for answer in (web.get(files.video_url(name)), web.head(files.video_url(name))):
        assert answer.content == (CONTENT if answer.request.method == "GET" else b"")
        assert dict(answer.headers) == {
            "accept-ranges": "bytes",
            "cache-control": "public, no-transform, max-age=3600",
            "content-length": str(len(CONTENT)),
            "content-type": "video/mp4",
            "etag": f'"{name.removeprefix("videos/").removesuffix(".mp4")}"',
            "last-modified": "Sat, 01 Jan 2000 00:00:00 GMT",
            "x-content-type-options": "nosniff",
        }


def test_byte_ranges(name):
    size, url = len(CONTENT), files.video_url(name)
    spans = {"0-1": (0, 1), "0-": (0, size - 1), "7-300000": (7, 300000), "-2": (size - 2, size - 1)}
    for asked, (first, last) in (spans | {"9-99999999": (9, size - 1)}).items():
        part = web.get(url, headers={"Range": f"bytes={asked}"})
        assert (part.status_code, part.headers["Content-Range"]) == (206, f"bytes {first}-{last}/{size}")
        assert part.content == CONTENT[first : last + 1]
    assert web.get(url, headers={"Range": f"bytes={size}-"}).status_code == 416


def test_a_cache_that_asks_again_learns_of_an_erasure(name):
    url = files.video_url(name)
    asking = {"If-None-Match": web.head(url).headers["ETag"]}
    assert web.get(url, headers=asking).status_code == 304
    files.discard([name])
    assert web.get(url, headers=asking).status_code == 404


def test_only_our_own_links_work(db):
    name, other = (files.store("videos", ".mp4", ContentFile(b"0")) for _ in range(2))
    url = files.video_url(name)
    later = f"/videos/f{url[9:]}"
    for wrong in (f"/{name}", later, url.replace(name[7:], other[7:]), url[:20], "/videos/é" + url[9:]):
        assert web.get(wrong).status_code == 404


def test_a_link_is_shared_for_hours_and_lasts_for_hours_more(monkeypatch):
    hours = range(-12, 12)
    links = [link_made(monkeypatch, "videos/a.mp4", -3600 * hour) for hour in hours]
    assert len(set(links)) in (4, 5)
    for hour, link in zip(hours, links, strict=True):
        assert 5.9 < (files.read_link(link[8:])[1] - time.time()) / 3600 - hour <= 12


@pytest.mark.django_db(transaction=True)
def test_an_expired_link_works_only_for_the_judge_who_still_holds_its_ballot(monkeypatch):
    study = making.study()
    clip = making.clip(study, "casual", "control")
    judge, stranger = making.Judge(study), making.Judge(study)
    judge.hand()
    old = link_made(monkeypatch, clip.video.name, 2 * files.LINK_PERIOD)

    def get(who):
        cookies = {name: each.value for name, each in who.cookies.items()} if who else {}
        return TestClient(web.app, cookies=cookies).get(old, headers={"Range": "bytes=2-3"})

    assert get(judge).content == b"23"
    assert get(judge).history[0].headers["Location"].startswith(study.get_absolute_url())
    assert get(stranger).status_code == get(None).status_code == 410
    judge.vote()
    assert get(judge).status_code == 410


def test_what_cannot_be_deleted_during_an_outage_is_deleted_after_it(bucket, s3, db):
    names = [files.store("videos", ".mp4", ContentFile(b"0")) for _ in range(3)]
    s3.stop()
    try:
        files.discard(names[:2])
    finally:
        s3.start()
    assert all(map(default_storage.exists, names))
    files.finish_deleting()
    assert list(map(default_storage.exists, names)) == [False, False, True]


def test_drafts_of_killed_processes_go_after_a_day(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    (tmp_path / "videos").mkdir()
    for name, age in {
        ".draft-old": ABANDONED_AFTER + 9,
        ".draft-new": 9,
        "old.mp4": 9 * ABANDONED_AFTER,
    }.items():
        (tmp_path / "videos" / name).touch()
        os.utime(tmp_path / "videos" / name, (time.time() - age,) * 2)
    remove_abandoned()
    assert sorted(path.name for path in tmp_path.glob("videos/*")) == [".draft-new", "old.mp4"]
