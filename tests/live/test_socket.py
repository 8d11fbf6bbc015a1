"""The play socket of a real site, with real engines. The players are scripts."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import av
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from benchmarks.harness.site import Site, Visitor
from live.messages import BURST
from renderer.live.stream import HEADER

pytestmark = pytest.mark.real_time
STUDY = """game = "duel-v1"
bots = ["casual"]
clips.seconds = 1
clips.encoding = "quick"
matches = {{ seconds = {seconds}, per_pair = 0 }}
live = {{ human_share = {share}, min_wait = {wait}, max_wait = {wait} }}
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("live"))
    site.open_study("bots", STUDY.format(seconds=4, share=0, wait=0))
    site.open_study("people", STUDY.format(seconds=12, share=1, wait=2))
    site.start()
    yield site
    site.stop()


def player(site, slug):
    visitor = Visitor(site, slug)
    visitor.post("play/", share="yes")
    site.rows("UPDATE live_trial SET state = 'played' WHERE number = 0")
    return visitor


def answer_to(visitor, trial, wish="resume"):
    request = visitor.socket_request()
    with connect(**request | {"uri": f"{request['uri']}&trial={trial}&wish={wish}"}) as socket:
        return json.loads(socket.recv(30))["type"]


def play(visitor, codec="h264", until=lambda tick: False, confirms=lambda tick: True):
    texts, frames = [], []
    with connect(**visitor.socket_request(codec)) as socket:
        for message in socket:
            if isinstance(message, str):
                texts.append(json.loads(message))
                continue
            number, tick, _, _ = HEADER.unpack_from(message)
            frames.append((tick, message[HEADER.size :]))
            if until(tick):
                break
            try:
                if not confirms(tick):
                    time.sleep(1)
                socket.send(json.dumps({"type": "drawn", "frame": number}))
                socket.send(json.dumps({"type": "look", "by": 500}))
            except ConnectionClosed:
                continue
    return texts, frames


def test_a_socket_needs_its_participants_cookie_and_our_origin(site):
    request = player(site, "bots").socket_request()
    others = player(site, "people").socket_request()["additional_headers"]
    for change in (
        {"origin": "http://other.example"},
        {"origin": None},
        {"additional_headers": {}},
        {"additional_headers": others},
    ):
        with pytest.raises(InvalidStatus, match="403"), connect(**request | change):
            pass


@pytest.mark.parametrize(
    "messages",
    [
        ["not json"],
        [b"bytes"],
        ['{"type": "look", "by": NaN}'],
        ['{"type": "go"}'],
        ['{"type": "key", "code": "KeyW", "down": true, "seat": 1}'],
        ["x" * 10_000],
        ['{"type": "release"}'] * 2 * BURST,
    ],
)
def test_a_bad_message_ends_that_connection_only(site, messages):
    with (
        connect(**player(site, "people").socket_request()) as socket,
        pytest.raises(ConnectionClosed) as closed,
    ):
        for message in messages:
            socket.send(message)
        while True:
            socket.recv(10)
    assert closed.value.rcvd is None or closed.value.rcvd.code in (1008, 1009)
    assert "Traceback" not in site.log


def test_rejoining_slow_clients_and_dropping_out(site):
    """All at once, since each takes real time."""
    site.rows("UPDATE live_trial SET state = 'skipped' WHERE state = 'waiting'")
    rejoins, slow, stays, leaves = (player(site, slug) for slug in ("bots", "bots", "people", "people"))
    with ThreadPoolExecutor(4) as pool:
        rejoined = pool.submit(lambda: [play(rejoins, until=lambda tick: tick > 30), play(rejoins, "jpeg")])
        lagged = pool.submit(play, slow, confirms=lambda tick: not 30 <= tick < 33)
        stayed = pool.submit(play, stays)
        pool.submit(play, leaves, until=lambda tick: True)

    (before, _), (after, frames) = rejoined.result()
    assert [before[-1]["type"], after[0]["type"], after[-1]["type"]] == ["match", "match", "result"]
    assert frames[0][0] > 30
    assert all(picture.startswith(b"\xff\xd8") for _, picture in frames)

    texts, frames = lagged.result()
    decoder = av.CodecContext.create("h264", "r")
    pictures = [picture for _, packet in frames for picture in decoder.decode(av.Packet(packet))]
    assert len(pictures) == len(frames) < 4 * 35 - 20
    assert (pictures[0].width, pictures[0].height) == (640, 360)
    assert ("a player was lagging",) in site.rows("SELECT no_clip FROM clips_match")

    # A person's match opens with the same words as a bot's, and its ending names no cause.
    against_person = [text for text in stayed.result()[0] if text["type"] != "waiting"]
    assert against_person[0].keys() == next(text for text in texts if text["type"] == "match").keys()
    assert against_person[1:] == [{"type": "again"}]
    assert "Match 1 of 3" in stays.get("play/")
    # A page that comes back too late is told so, and is not put into another match unasked.
    assert [answer_to(leaves, trial) for trial in (1, 0, 2)] == ["again", "moved_on", "moved_on"]
    assert answer_to(leaves, 1, "join") == "waiting"
    assert "Who was Amber?" in rejoins.get("play/")
