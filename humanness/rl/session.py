"""The child's side of `humanness.parallel_env`: matches that advance only when the client says so."""

import json
import pickle
from typing import Any

from humanness.arena.contract import Game, Play
from humanness.arena.errors import SetupError
from humanness.arena.games import MAX_SEED, get_game, set_up
from humanness.arena.spaces import Record, objection
from humanness.process import wire
from humanness.process.child import Link


class Session:
    def __init__(self) -> None:
        self._play: Play | None = None

    def describe(self, game: str, seconds: float | None, pixels: bool) -> dict[str, Any]:
        self._game: Game = get_game(game)
        self._seats, self._pixels = range(min(self._game.seats)), pixels
        self._seconds = self._game.seconds if seconds is None else seconds
        set_up(self._game, len(self._seats), 0, self._seconds)
        whole = self._game.observations
        seen = Record(
            {key: part for key, part in whole.fields.items() if pixels or key != "pixels"}, whole.optional
        )
        return {
            "seats": len(self._seats),
            "cooperative": self._game.cooperative,
            "observations": seen,
            "actions": self._game.actions,
        }

    def reset(self, seed: int) -> dict[str, Any]:
        setup = set_up(self._game, len(self._seats), seed % (MAX_SEED + 1), self._seconds)
        self._ticks = setup.ticks
        if self._play:
            self._play.close()
        self._play = play = self._game.start(setup)
        return self._state(play) | {"infos": [play.info(seat) for seat in self._seats]}

    def step(self, actions: list[Any]) -> dict[str, Any]:
        play = self._play
        assert play
        for seat in play.acting():
            if nonsense := objection(self._game.actions, actions[seat]):
                raise SetupError(f"player_{seat}: {nonsense}")
        play.advance({seat: self._game.clean(actions[seat]) for seat in play.acting()})
        return self._state(play)

    def _state(self, play: Play) -> dict[str, Any]:
        observations = [play.observe(seat, self._pixels) for seat in self._seats]
        return {
            "observations": observations,
            "scores": play.scores(),
            "over": play.over,
            "timed_out": play.tick >= self._ticks,
        }


def run(link: Link, job: wire.Header, body: bytes) -> None:
    session = Session()
    calls: dict[str, Any] = {"describe": session.describe, "reset": session.reset, "step": session.step}
    while request := link.read():
        header, arguments = request
        try:
            link.send({"type": "result"}, pickle.dumps(calls[header["call"]](**json.loads(arguments))))
        except SetupError as error:
            link.send({"type": "refused", "cause": str(error)})
