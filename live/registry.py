"""The sockets and matches of this web process.

A match runs in the process that started it. A player whose socket is at another is relayed there.
"""

import asyncio
import logging
import time
from typing import Any

from django.conf import settings

from live import lobby, outcomes
from live.connection import Connection
from live.database import query
from live.models import Trial
from live.relay import Relay
from live.room import Room
from studies.models import Participant

log = logging.getLogger(__name__)
TURN_EVERY = 0.25
BEAT = 1.0  # seconds between words to a waiting page, by which each end knows that the other is there


class Registry:
    def __init__(self) -> None:
        self._waiting: dict[int, Connection] = {}  # by trial
        self._rooms: dict[int, Room] = {}
        self._told: dict[int, int] = {}  # the place in the queue that each was last given
        self._beat_at = 0.0
        self._tasks: set[asyncio.Task[None]] = set()  # one for each room
        self._relays: dict[Connection, tuple[Relay, asyncio.Task[None]]] = {}
        self._address = ""
        # A trial is marked as playing a moment before its room exists. Nobody may arrive in between.
        self._door = asyncio.Lock()

    async def enter(self, participant: Participant, number: int | None, connection: Connection) -> int | None:
        """Put a socket with its trial, and return that trial's id."""
        async with self._door:
            if connection.wish == "spare" and await query(lobby.is_held, participant):
                connection.end({"type": "replaced"})
                return None
            trial = await query(lobby.join, participant, number, connection.wish)
            if trial is None:
                connection.end({"type": await query(lobby.why_not, participant, number)})
            elif trial.state == Trial.State.PLAYING:
                if room := self._rooms.get(trial.pk):
                    if connection.wish == "spare" and room.is_held(trial.pk):
                        connection.end({"type": "replaced"})
                        return None
                    room.attach(trial.pk, connection)
                elif connection.is_relayed or not trial.host:
                    log.warning(
                        "A player was sent to this web process for a match that it does not run. Unless it has "
                        "just restarted, give each process its own HUMANNESS_PEER_URL."
                    )
                    await self._give_up(trial, connection)
                else:
                    self._relay(trial, connection)
            else:
                self._address = settings.PEER_URL or connection.reached_at
                if earlier := self._waiting.get(trial.pk):
                    earlier.end({"type": "replaced"})
                self._waiting[trial.pk] = connection
                self._told.pop(trial.pk, None)
        return trial.pk if trial else None

    async def _give_up(self, trial: Trial, connection: Connection) -> None:
        await query(outcomes.void_orphan, trial)
        connection.end({"type": "void"})

    def _relay(self, trial: Trial, connection: Connection) -> None:
        async def carry() -> None:
            try:
                await relay.run(self._give_up)
            except Exception:
                log.exception("A player could not be relayed")
            finally:
                del self._relays[connection]
                connection.close()

        relay = Relay(trial, connection)
        self._relays[connection] = relay, asyncio.create_task(carry())

    def leave(self, trial_id: int, connection: Connection) -> None:
        if connection in self._relays:
            self._relays[connection][0].close()
        elif self._waiting.get(trial_id) is connection:
            del self._waiting[trial_id]
            self._told.pop(trial_id, None)
        elif room := self._rooms.get(trial_id):
            room.detach(trial_id, connection)

    def hear(self, trial_id: int, connection: Connection, message: dict[str, Any]) -> None:
        if connection in self._relays:
            self._relays[connection][0].hear(message)
        elif room := self._rooms.get(trial_id):
            room.hear(trial_id, connection, message)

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
            if connection := self._waiting.pop(trial.pk, None):
                self._relay(trial, connection)
        for start in turn.starts:
            room = Room(start)
            for trial in start.trials.values():
                self._rooms[trial.pk] = room
                if connection := self._waiting.pop(trial.pk, None):
                    room.attach(trial.pk, connection)
            task = asyncio.create_task(self._host(room))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        places = {trial_id: place for place, trial_id in enumerate(turn.queue, 1)}
        if time.monotonic() >= self._beat_at:
            self._told, self._beat_at = {}, time.monotonic() + BEAT
        for trial_id, connection in list(self._waiting.items()):
            if trial_id in turn.gone:
                self._waiting.pop(trial_id).end({"type": "moved_on"})
            elif self._told.get(trial_id) != (place := places.get(trial_id, 0)):
                connection.send({"type": "waiting", "place": place})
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
