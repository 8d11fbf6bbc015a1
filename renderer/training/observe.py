"""The child's side of `renderer.training.matches`: a match, with all that each seat observed.

A stored match is played again from its seed and actions, which give the same match whoever sat in it.
"""

import json

from bots.builtin import get_bot
from bots.protocol import BotPlayer
from humanness.arena.contract import Observation, Play, Setup
from humanness.arena.games import get_game, set_up
from humanness.arena.loop import Player, run_match
from humanness.arena.replay import Replay
from humanness.process import wire
from humanness.process.child import Link


class Repeater:
    """Fills a seat with the actions that were recorded in it."""

    def __init__(self, replay: Replay) -> None:
        self._actions = replay.actions

    def sit(self, play: Play, seat: int) -> None:
        pass

    def act(self, play: Play, seat: int) -> object:
        return self._actions[play.tick][seat]


def run(link: Link, job: wire.Header, body: bytes) -> None:
    stored = Replay.from_bytes(body) if body else None
    game = get_game(stored.game if stored else job["game"])
    players: list[Player]
    if stored:
        players = [Repeater(stored)] * len(stored.scores)
        setup = Setup(stored.seed, stored.map, stored.ticks, len(players))
    else:
        players = [BotPlayer(get_bot(game.id, name)) for name in job["bots"]]
        setup = set_up(game, len(players), job["seed"], job["seconds"], job["map"])
    infos: list[wire.Header] = []
    observations: list[list[Observation]] = [[] for _ in players]

    def between(play: Play) -> None:
        if not infos:
            infos.extend(play.info(seat) for seat in range(len(players)))
        for seat, log in enumerate(observations):
            log.append(play.observe(seat))
        if play.tick % round(game.tick_rate) == 0:
            link.send({"type": "progress"})

    replay = run_match(game, setup, players, between)
    if stored and replay.trace != stored.trace:
        cause = f"it does not play out as recorded (by {stored.engine}; this is {replay.engine})"
        link.send({"type": "refused", "cause": cause})
        return
    link.send({"type": "seats"}, json.dumps([infos, observations]).encode())
    link.send({"type": "replay"}, replay.to_bytes())
