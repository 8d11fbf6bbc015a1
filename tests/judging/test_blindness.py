"""What a judge receives must be the same whoever is in the clip."""

import os
import re

import pytest
from starlette.applications import Starlette
from starlette.routing import Route
from starlette.testclient import TestClient

from humanness_site.web.videos import video
from tests import making

pytestmark = pytest.mark.django_db
videos = TestClient(Starlette(routes=[Route("/videos/{name}", video)]))


def everything_seen(slug, *players):
    study = making.study(slug=slug)
    clip = making.clip(study, *players)
    os.utime(clip.video.path, (len(players[0]) * 1e8,) * 2)
    judge = making.Judge(study)
    responses = [judge.page(path) for path in ("", "instructions/", "judge/")]
    responses += [
        judge.call("deal"),
        videos.get(clip.video_url),
        judge.vote("player1"),
        judge.page("debrief/"),
    ]
    seen = "\n".join(f"{dict(response.headers)}\n{response.text}" for response in responses)
    return re.sub(r"\b[0-9A-Za-z]{20,}\b|(?<=>)\w{4}(-\w{4}){3}", "RANDOM", seen.replace(slug, "SLUG"))


def test_pages_and_headers_are_the_same_for_any_players():
    bots = everything_seen("aaa", "control", "casual")
    assert bots == everything_seen("bbb", "person", "scripted") == everything_seen("ccc", "person", "person")
    assert "/videos/RANDOM.mp4" in bots
    assert "casual" not in bots


def test_byte_ranges():
    url = making.clip(making.study(), "casual", "control").video_url
    part = videos.get(url, headers={"Range": "bytes=2-5"})
    assert (part.status_code, part.content, part.headers["Content-Range"]) == (206, b"2345", "bytes 2-5/10")
    assert videos.get(url, headers={"Range": "bytes=-2"}).content == b"89"
    assert videos.get(url, headers={"Range": "bytes=50-"}).status_code == 416


def test_only_videos_are_served():
    replay = making.match(making.study(), "casual", "control").replay.name
    for name in ("missing.mp4", "..%2F" + replay.replace("/", "%2F"), "a" * 300 + ".mp4", "%00.mp4"):
        assert videos.get(f"/videos/{name}").status_code == 404
