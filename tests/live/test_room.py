"""When a room gives a match up. Its child process and its database are made up."""

import asyncio
import queue
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from django.db import OperationalError

from clips.leases import Interrupted
from live import outcomes, room
from live.lobby import Start


class Child:
    def __init__(self):
        self.said = queue.Queue()

    def messages(self, patience):
        return ((header, b"") for header in iter(self.said.get, None))

    def kill(self):
        self.said.put(None)

    def close(self):
        pass

    def send(self, message):
        pass


@pytest.fixture
def ending(monkeypatch):
    """Runs a match whose one player never speaks, and gives how it was stored."""
    child, stored = Child(), []

    async def query(function, *args):
        return function(*args)

    monkeypatch.setattr(room, "query", query)
    monkeypatch.setattr(room, "COUNTDOWN", 0)
    monkeypatch.setattr(room, "REJOIN", 0)
    monkeypatch.setattr(room, "STALLED", 60)
    monkeypatch.setattr(room.Room, "_start_child", lambda self: child)
    monkeypatch.setattr(room.Room, "_store", lambda self, ending: stored.append("played"))
    monkeypatch.setattr(outcomes, "void", lambda start, cause: stored.append("void"))
    monkeypatch.setattr(outcomes, "cut_off", lambda start, lost: stored.append("cut off") or set())

    async def host(start):
        running = asyncio.create_task(room.Room(start).run())
        assert (await asyncio.wait([running], timeout=60))[0]

    def run(said, renew):
        for header in said:
            child.said.put(header)
        trials, lease = {2: SimpleNamespace(pk=1, opponents=3)}, SimpleNamespace(renew=lambda: renew(child))
        start = Start(None, "", trials, match=SimpleNamespace(seconds=300), lease=lease)
        with ThreadPoolExecutor(1) as pool:  # a browser test may have left a loop running in this thread
            pool.submit(asyncio.run, host(start)).result()
        return stored

    return run


@pytest.mark.parametrize(("out", "stored"), [([], "cut off"), ([2], "played")])
def test_only_a_player_who_is_out_may_leave(ending, out, stored):
    said = [{"type": "out", "seats": out}, {"type": "ready"}]
    assert ending(said, lambda child: child.said.put({"type": "replay"})) == [stored]


def test_a_game_that_hangs_is_not_blamed_on_its_player(ending, monkeypatch):
    monkeypatch.setattr(room, "STALLED", 0)
    assert ending([{"type": "ready"}], lambda child: None) == ["void"]


@pytest.mark.parametrize(("patience", "stored"), [(60, []), (0, ["void"])])
def test_the_end_of_a_match_waits_for_the_database(ending, monkeypatch, patience, stored):
    tries = []

    def store(self, ending):
        tries.append(ending)
        if len(tries) < 3:
            raise OperationalError("the server is starting up")
        return [0] * 4

    monkeypatch.setattr(room.Room, "_store", store)
    monkeypatch.setattr(room, "STORE_AGAIN", 0)
    monkeypatch.setattr(room, "OUTAGE_PATIENCE", patience)
    assert ending([{"type": "replay"}], lambda child: None) == stored
    assert len(tries) == (3 if patience else 1)


def test_a_match_ends_as_soon_as_a_withdrawal_is_noticed(ending):
    def renew(child):
        raise Interrupted

    assert ending([], renew) == ["void"]
