"""Live play on a site with two web processes and PostgreSQL. The players are scripts."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks.harness.site import Site, wait_for
from live.relay import TICKET
from renderer.live.stream import HEADER
from tests.live.test_socket import STUDY, answer_to, play, player

pytestmark = pytest.mark.real_time


@pytest.fixture(scope="module")
def sites(tmp_path_factory, postgres):
    shared = {
        "HUMANNESS_DATABASE_URL": postgres.new_url(),
        "HUMANNESS_SECRET_KEY": "for this test alone " * 3,
    }
    first, second = (Site(tmp_path_factory.mktemp("web"), environment=shared) for _ in range(2))
    first.open_study("people", STUDY.format(seconds=3, share=1, wait=2))
    first.open_study("bots", STUDY.format(seconds=30, share=0, wait=0))
    try:
        for site in (first, second):
            site.start("serve", 0, "--no-worker")
        yield first, second
    finally:
        first.stop()
        second.stop()


def move(visitor, site):
    visitor.base = f"{site.url}/s/{visitor.base.partition('/s/')[2]}"
    return visitor


def test_players_at_two_processes_meet_and_cannot_tell_which_one_runs_the_match(sites):
    first, second = sites
    players = player(first, "people"), move(player(first, "people"), second)
    with ThreadPoolExecutor(2) as pool:
        played = list(pool.map(play, players))
    told = [[text for text in texts if text["type"] != "waiting"] for texts, _ in played]
    assert [[text["type"] for text in texts] for texts in told] == [["match", "result"]] * 2
    assert all(texts[0]["countdown"] <= 4 for texts in told)
    assert all(frames for _, frames in played)
    assert first.rows("SELECT count(DISTINCT host), count(*) FROM live_trial WHERE seat_id > 0") == [(1, 2)]
    assert all(idle < 1 for (idle,) in first.rows("SELECT idle FROM clips_seat"))


@pytest.mark.parametrize("ticket", ["", "WzEsMV0:1:forged"])
def test_a_ticket_that_we_did_not_sign_is_refused(sites, ticket):
    request = player(sites[0], "bots").socket_request() | {"additional_headers": {TICKET: ticket}}
    with pytest.raises(InvalidStatus, match="403"), connect(**request):
        pass


def test_a_match_that_ends_while_the_database_is_away_is_kept(sites, postgres):
    first = sites[0]
    first.open_study("brief", STUDY.format(seconds=2, share=0, wait=0))
    visitor, begun = player(first, "brief"), threading.Event()
    with ThreadPoolExecutor(1) as pool:
        playing = pool.submit(play, visitor, until=lambda tick: begun.set())
        assert begun.wait(60)
        postgres.kill()
        try:
            wait_for(lambda: "live match is waiting" in first.log, "the match to end")
        finally:
            postgres.start()
        assert playing.result()[0][-1]["type"] == "result"
    assert 'name="verdict"' in visitor.get("play/")


def test_a_player_rejoins_at_another_process_and_the_match_is_void_if_its_own_dies(sites):
    first, second = sites
    visitor = player(first, "bots")
    play(move(visitor, second), until=lambda tick: True)
    with connect(**move(visitor, first).socket_request()) as socket:
        assert json.loads(socket.recv(30))["type"] == "match"
        frame = socket.recv(30)
        socket.send(json.dumps({"type": "drawn", "frame": HEADER.unpack_from(frame)[0]}))
        assert answer_to(visitor, 1, "spare") == "replaced"
        second.process.kill()
        assert all(isinstance(message, bytes) for message in socket)
    assert answer_to(visitor, 1) == "void"
    wait_for(lambda: ("its server stopped",) in first.rows("SELECT error FROM clips_match"), "the cause")
    assert "Traceback" not in first.log
