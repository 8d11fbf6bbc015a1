"""The sockets and matches of this web process.

A match runs in the process that started it. A player whose socket is at another is relayed there.
"""

import asyncio
import logging
import time
from typing import Any

from django.conf import settings

from live import lobby, outcomes
from live.connection import Line
from live.database import query
from live.models import Trial
from live.relay import Relay
from live.room import Room
from studies.models import Participant

log = logging.getLogger(__name__)
TURN_EVERY = 0.25
BEAT = 1.0  # seconds between words to a waiting page, by which each end knows that the other is there


class Hall:
    def __init__(self) -> None:
        self._waiting: dict[int, Line] = {}  # by trial
        self._rooms: dict[int, Room] = {}
        self._told: dict[int, int] = {}  # the place in the queue that each was last given
        self._beat_at = 0.0
        self._tasks: set[asyncio.Task[None]] = set()  # one for each room
        self._relays: dict[Line, tuple[Relay, asyncio.Task[None]]] = {}
        self._address = ""
        # A trial is marked as playing a moment before its room exists. Nobody may arrive in between.
        self._door = asyncio.Lock()

    async def enter(self, participant: Participant, number: int | None, line: Line) -> int | None:
        """Put a socket with its trial, and return that trial's id."""
        async with self._door:
            if line.wish == "spare" and await query(lobby.is_held, participant):
                line.end({"type": "replaced"})
                return None
            trial = await query(lobby.join, participant, number, line.wish)
            if trial is None:
                line.end({"type": await query(lobby.why_not, participant, number)})
            elif trial.state == Trial.State.PLAYING:
                if room := self._rooms.get(trial.pk):
                    if line.wish == "spare" and room.is_held(trial.pk):
                        line.end({"type": "replaced"})
                        return None
                    room.attach(trial.pk, line)
                elif line.is_relayed or not trial.host:
                    log.warning(
                        "A player was sent to this web process for a match that it does not run. Unless it has "
                        "just restarted, give each process its own HUMANNESS_PEER_URL."
                    )
                    await self._give_up(trial, line)
                else:
                    self._relay(trial, line)
            else:
                self._address = settings.PEER_URL or line.reached_at
                if earlier := self._waiting.get(trial.pk):
                    earlier.end({"type": "replaced"})
                self._waiting[trial.pk] = line
                self._told.pop(trial.pk, None)
        return trial.pk if trial else None

    async def _give_up(self, trial: Trial, line: Line) -> None:
        await query(outcomes.void_orphan, trial)
        line.end({"type": "void"})

    def _relay(self, trial: Trial, line: Line) -> None:
        async def carry() -> None:
            try:
                await relay.run(self._give_up)
            except Exception:
                log.exception("A player could not be relayed")
            finally:
                del self._relays[line]
                line.close()

        relay = Relay(trial, line)
        self._relays[line] = relay, asyncio.create_task(carry())

    def leave(self, trial_id: int, line: Line) -> None:
        if line in self._relays:
            self._relays[line][0].close()
        elif self._waiting.get(trial_id) is line:
            del self._waiting[trial_id]
            self._told.pop(trial_id, None)
        elif room := self._rooms.get(trial_id):
            room.detach(trial_id, line)

    def hear(self, trial_id: int, line: Line, message: dict[str, Any]) -> None:
        if line in self._relays:
            self._relays[line][0].hear(message)
        elif room := self._rooms.get(trial_id):
            room.hear(trial_id, line, message)

    async def _host(self, room: Room) -> None:
        try:
            await room.run()
        except Exception:
            log.exception("The end of a live match could not be stored")
        finally:
            for trial in room.start.trials.values():
                if self._rooms.get(trial.pk) is room:
                    del self._rooms[trial.pk]

    async def _turn(self) -> None:
        for trial_id, silent in list(self._waiting.items()):
            if silent.is_silent:
                self._waiting.pop(trial_id).close()
        turn = await query(
            lobby.turn, set(self._waiting), settings.LIVE_MATCHES - len(self._tasks), self._address
        )
        for trial in turn.elsewhere:
            if line := self._waiting.pop(trial.pk, None):
                self._relay(trial, line)
        for start in turn.starts:
            room = Room(start)
            for trial in start.trials.values():
                self._rooms[trial.pk] = room
                if line := self._waiting.pop(trial.pk, None):
                    room.attach(trial.pk, line)
            task = asyncio.create_task(self._host(room))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        places = {trial_id: place for place, trial_id in enumerate(turn.queue, 1)}
        if time.monotonic() >= self._beat_at:
            self._told, self._beat_at = {}, time.monotonic() + BEAT
        for trial_id, line in list(self._waiting.items()):
            if trial_id in turn.gone:
                self._waiting.pop(trial_id).end({"type": "moved_on"})
            elif self._told.get(trial_id) != (place := places.get(trial_id, 0)):
                line.send({"type": "waiting", "place": place})
        self._told = {trial_id: places.get(trial_id, 0) for trial_id in self._waiting}

    async def run(self) -> None:
        """Work the lobby until cancelled, then void the matches under way."""
        try:
            while True:
                await asyncio.sleep(TURN_EVERY)
                try:
                    async with self._door:
                        if self._waiting:
                            await self._turn()
                except Exception:
                    log.exception("The lobby missed a turn")
        finally:
            tasks = [*self._tasks, *(task for _, task in self._relays.values())]
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
