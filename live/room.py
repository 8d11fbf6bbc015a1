"""One live match in the web process: passes input to its child process, and frames back.

Nothing that it sends, nor when it sends it, depends on whether a seat holds a person or a bot.
"""

import asyncio
import logging
import random
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from clips.leases import Interrupted
from clips.outages import OUTAGE_PATIENCE, Patience
from humanness.arena.games import MAX_SEED, carried
from humanness.arena.replay import Replay
from humanness.process import wire
from humanness.process.supervisor import Child, MatchFailed
from live import outcomes
from live.connection import SILENCE, Connection
from live.database import query
from live.lobby import Start
from renderer.seats import seat_bots

log = logging.getLogger(__name__)

COUNTDOWN = 5.0  # hides the start-up of the game and of the opponent
# Of that, so long passes before anyone is told. A partner at another web process has joined by then, and so does not
# get a shorter countdown than a player whose opponent is a bot.
UNANNOUNCED = 1.0
REJOIN = 8.0  # seconds without a word from a player, after which the match is cut off
PATIENCE = 20.0  # the same for the child process
STALLED = 4.0  # of the child's silence, after which a player's is taken as its fault
MAX_TAGS = 200
STORE_AGAIN = 1.0  # seconds between tries, while the database is away


class _Lost(Exception):
    def __init__(self, seats: set[int]) -> None:
        self.seats = seats


class Room:
    def __init__(self, start: Start) -> None:
        self.start = start
        self._seconds = start.match.seconds if start.match else outcomes.PRACTICE_SECONDS
        self._seats = {trial.pk: seat for seat, trial in start.trials.items()}
        self._connections: dict[int, Connection] = {}
        self._go_at = time.monotonic() + COUNTDOWN
        self._heard = dict.fromkeys(start.trials, self._go_at)
        self._child_heard = self._go_at
        self._out: list[int] = []  # seats that only watch, so that nobody else's match hangs on them
        self._learnt: wire.Header | None = None  # the practice's latest word of its lessons
        self._announced = self._ready = self._going = self._enough = False
        self._ending: tuple[wire.Header, bytes] | Exception | None = None
        # One thread starts the child and writes to it, in order. A full pipe must not stop the event loop.
        self._writer = ThreadPoolExecutor(1, "live-input")
        self._child = self._writer.submit(self._start_child)

    def _start_child(self) -> Child:
        start = self.start
        seats = max(next(iter(start.trials.values())).opponents + 1, start.study.protocol.seats)
        bots, builds = seat_bots(
            [start.bots[seat].bot() if seat in start.bots else None for seat in range(seats)]
        )
        job = {
            "game": start.study.protocol.game,
            "map": start.map,
            "seed": start.match.seed if start.match else random.randint(0, MAX_SEED),
            "seconds": self._seconds,
            "people": list(start.trials),
            "bots": bots,
            "pauses": start.pauses,
            "ready_by": self._go_at - 0.25,
        }
        return Child("renderer.live.match", job | carried(start.study.protocol.game), builds)

    def _tell_child(self, message: wire.Header) -> None:
        if self._ending is None:
            self._writer.submit(lambda: self._child.result().send(message))

    def is_held(self, trial_id: int) -> bool:
        """Whether one of this player's pages is at work. In the countdown a page has nothing to say."""
        seat = self._seats[trial_id]
        return seat in self._connections and time.monotonic() - self._heard[seat] <= SILENCE

    def attach(self, trial_id: int, connection: Connection) -> None:
        seat = self._seats[trial_id]
        if earlier := self._connections.get(seat):
            earlier.end({"type": "replaced"})
        self._connections[seat] = connection
        if self._announced:
            self._announce(seat, connection)

    def _announce(self, seat: int, connection: Connection) -> None:
        tags = self.start.trials[seat].tags
        connection.send(
            {
                "type": "match",
                "countdown": max(0, round(self._go_at - time.monotonic(), 1)),
                "seconds": self._seconds,
                "tag": tags[-1][1] if tags else None,
            }
        )
        if self._learnt:
            connection.send(self._learnt)
        self._tell_child({"type": "connect", "seat": seat, "codec": connection.codec})

    def detach(self, trial_id: int, connection: Connection) -> None:
        if self._connections.get(seat := self._seats[trial_id]) is connection:
            del self._connections[seat]
            self._tell_child({"type": "disconnect", "seat": seat})

    def hear(self, trial_id: int, connection: Connection, message: dict[str, Any]) -> None:
        if self._connections.get(seat := self._seats[trial_id]) is not connection:
            return
        now = time.monotonic()
        self._heard[seat] = max(now, self._go_at)
        if message["type"] == "tag":
            tags = self.start.trials[seat].tags
            tags[MAX_TAGS - 1 :] = [[max(0, round(now - self._go_at, 1)), message["verdict"]]]
        elif message["type"] == "end_practice":
            self._enough = self.start.match is None
        else:
            self._tell_child(message | {"seat": seat})

    def _show(self, seat: int, message: bytes | dict[str, Any]) -> None:
        if connection := self._connections.get(seat):
            connection.send(message)

    def _read_child(self, loop: asyncio.AbstractEventLoop) -> None:
        try:
            for header, body in self._child.result().messages(PATIENCE):
                self._child_heard = time.monotonic()
                if header["type"] == "frame":
                    loop.call_soon_threadsafe(self._show, header["seat"], body)
                elif header["type"] == "learnt" and not self.start.match:
                    self._learnt = {"type": "learnt", "lessons": header["lessons"]}
                    loop.call_soon_threadsafe(self._show, header["seat"], self._learnt)
                elif header["type"] == "out":
                    self._out = header["seats"]
                elif header["type"] == "ready":
                    self._ready = True
                elif header["type"] == "replay":
                    self._ending = header, body
                    return
        except Exception as error:
            self._ending = error

    async def _play(self) -> tuple[wire.Header, bytes] | None:
        """The child's last message, or None for a practice that was ended early."""
        while self._ending is None and not self._enough:
            now = time.monotonic()
            if not self._announced and now >= self._go_at - COUNTDOWN + UNANNOUNCED:
                self._announced = True
                for seat, connection in self._connections.items():
                    self._announce(seat, connection)
            if not self.start.match and now > self._go_at + outcomes.LONGEST_PRACTICE:
                break
            if self._ready and not self._going and now >= self._go_at:
                self._going, self._go_at = True, now
                self._heard, self._child_heard = dict.fromkeys(self._heard, now), now
                self._tell_child({"type": "go"})
            silent = {seat for seat, heard in self._heard.items() if now - heard > REJOIN}
            if self._going and (lost := silent.difference(self._out)):
                if now - self._child_heard > STALLED:  # a page that gets no frames has nothing to say
                    raise MatchFailed(
                        f"the game hung: no sign of life for {now - self._child_heard:.0f} seconds"
                    )
                raise _Lost(lost)
            await asyncio.sleep(0.05)
        if isinstance(self._ending, Exception):
            raise self._ending
        return self._ending

    async def _keep_lease(self) -> None:
        while self.start.lease:
            await asyncio.sleep(2)
            try:
                await query(self.start.lease.renew)
            except Interrupted as error:  # a player withdrew, say. Nobody should play on for nothing
                self._ending = self._ending or error
                return
            except Exception as error:
                log.warning("Could not renew the lease of a live match: %r", error)

    def _store(self, ending: tuple[wire.Header, bytes] | None) -> Sequence[float]:
        if ending is None:
            outcomes.played(self.start)
            return [0, 0]
        replay = Replay.from_bytes(ending[1])
        for seat, pauses in ending[0]["pauses"] if self.start.match else ():
            self.start.trials[seat].pauses = pauses
        outcomes.played(self.start, replay, dict(enumerate(ending[0]["seats"])))
        return replay.scores

    async def _store_patiently(self, ending: tuple[wire.Header, bytes] | None) -> Sequence[float]:
        """People cannot play a match again, so it waits for the database as a job does."""
        patience = Patience("The end of a live match", OUTAGE_PATIENCE, (STORE_AGAIN, STORE_AGAIN))
        while True:
            with patience.attempt():
                return await query(self._store, ending)
            await asyncio.sleep(patience.pause)

    async def run(self) -> None:
        reader = threading.Thread(target=self._read_child, args=(asyncio.get_running_loop(),), daemon=True)
        reader.start()
        lease = asyncio.create_task(self._keep_lease())
        try:
            scores = await self._store_patiently(await self._play())
            for seat, connection in self._connections.items():
                best = max((score for other, score in enumerate(scores) if other != seat), default=None)
                connection.end({"type": "result", "you": scores[seat], "opponent": best})
        except _Lost as lost:
            for seat in await query(outcomes.cut_off, self.start, lost.seats):
                if seat in self._connections:
                    self._connections[seat].end({"type": "again"})
        except (Exception, asyncio.CancelledError) as error:
            if not isinstance(error, MatchFailed | Interrupted | asyncio.CancelledError):
                log.exception("A live match could not be finished")
            await query(outcomes.void, self.start, str(error) or outcomes.SERVER_STOPPED)
        finally:
            lease.cancel()
            self._ending = self._ending or Interrupted()
            for connection in self._connections.values():
                connection.end({"type": "void"})  # does nothing to a connection that has had its result
            await asyncio.to_thread(self._clear_up, reader)

    def _clear_up(self, reader: threading.Thread) -> None:
        if not self._child.exception():
            self._child.result().kill()
            reader.join()
            self._writer.shutdown(cancel_futures=True)
            self._child.result().close()
