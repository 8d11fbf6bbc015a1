"""The mirroring module: watches an opponent who seems peaceful, then plays its moves back, late and inverted."""

from collections import deque
from dataclasses import dataclass

from .genes import TICK_RATE, Genes, ticks
from .geometry import clamp, heading, towards, turn_between
from .legs import FRICTION
from .mirror_genes import SCALE
from .navigation import FloorPlan
from .situation import Sighting, Situation
from .states import Intent
from .temper import AIMED, Temper

VOTE = 7  # ticks of peace, in view, that earn one vote
BORED = 3 * TICK_RATE  # ticks with nothing to copy that end an imitation
REST = 10 * TICK_RATE  # ticks of ordinary play after an imitation has run its course
LEEWAY = 70  # how far the distance may stray before it is put right
WIDEST_LOOK = 38  # degrees aside; any more, and the opponent would leave the screen


@dataclass(frozen=True)
class Move:
    """One tick of the opponent's play, relative to the line from it to us. Right is positive."""

    strafe: int = 0
    look: float = 0
    fire: bool = False


class Mirroring:
    def __init__(self, plan: FloorPlan, genes: Genes, temper: Temper) -> None:
        self._plan, self._temper = plan, temper
        self._length, self._unseen = ticks(genes["imitation_ms"]), ticks(genes["unseen_ms"])
        self._needed = (genes["votes"] + 1) * VOTE
        self._distance = genes["watch_distance"] * SCALE
        delay = ticks(genes["delay_ms"])
        self._tape = deque([Move()] * (delay + 1), maxlen=delay + 1)
        self._last: Sighting | None = None
        self._peace = 0
        self._closing = 0
        self._began: int | None = None
        self._moved = self._rests_until = 0

    @property
    def imitating(self) -> bool:
        return self._began is not None

    def lead(self, now: Situation, opponent: Sighting | None) -> tuple[Intent, bool] | None:
        """What to do and whether to fire, or None to leave it to the tactics.

        `opponent` is as on the screen, so that the delay is the gene's and not the eye's.
        """
        self._temper.update(now)
        self._tape.append(self._record(now, opponent))
        last = self._last = opponent or self._last
        if self._began is not None and (
            now.tick - self._began >= self._length or now.tick - self._moved > BORED
        ):
            self._rests_until = now.tick + REST
        gone = not last or not now.lead or now.tick - last.tick > self._unseen
        if not last or gone or not self._temper.peaceful or now.tick < self._rests_until:
            self._peace, self._closing, self._began = 0, 0, None
            return None
        if opponent and self._began is None:
            self._peace = 0 if opponent.firing else self._peace + 1
            if self._peace >= self._needed:
                self._began = self._moved = now.tick
        if not self.imitating:
            return (self._play(now, last, Move()), False) if now.enemy else None
        move = self._tape[0]
        if move != Move():
            self._moved = now.tick
        # A shot is copied only if it was a gesture, and ours will miss too.
        harmless = abs(move.look) > AIMED and abs(now.bearing(last.position)) > AIMED
        fire = move.fire and harmless and now.seen["weapon"] != "rocket_launcher"
        return self._play(now, last, move), fire

    def _record(self, now: Situation, opponent: Sighting | None) -> Move:
        if not opponent:
            return Move()
        at_us = heading(opponent.position, now.position)
        strafe = 0
        if self._last and self._last.tick == opponent.tick - 1:  # a change of speed shows the keys
            right = towards((0, 0), at_us - 90, 1)
            push = sum(
                (new / FRICTION - old) * part
                for new, old, part in zip(opponent.velocity, self._last.velocity, right, strict=True)
            )
            strafe = (push > 0.4) - (push < -0.4)
        return Move(strafe, 45 * round(turn_between(at_us, opponent.angle) / 45), opponent.firing)

    def _play(self, now: Situation, opponent: Sighting, move: Move) -> Intent:
        """The move as a mirror between the two would show it, at a steady distance."""
        at_them = heading(now.position, opponent.position)
        excess = now.distance(opponent.position) - self._distance
        if abs(excess) > LEEWAY:
            self._closing = 1 if excess > 0 else -1
        elif excess * self._closing < LEEWAY / 2:
            self._closing = 0
        backed_up = self._closing < 0 and self._plan.room(towards(now.position, at_them, -70)) < 40
        forward = 0 if backed_up else self._closing
        run = None
        if move.strafe or forward:
            run = at_them + heading((0, 0), (forward, move.strafe))
        if forward > 0 and not move.strafe:
            run = heading(now.position, self._plan.waypoint(now.position, opponent.position))
        return Intent(run, at_them + clamp(move.look, WIDEST_LOOK) * (abs(move.look) < 180))
