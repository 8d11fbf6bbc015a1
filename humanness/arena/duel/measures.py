"""How each seat of a duel was played. docs/games/duel.md defines every measure."""

import math
from collections.abc import Iterator, Sequence
from statistics import fmean, median
from typing import NamedTuple

from humanness.arena.contract import Action, Deeds, Measure, Stretch
from humanness.arena.duel import rules
from humanness.arena.duel.track import Step, tracks
from humanness.arena.measuring import ratio
from humanness.arena.replay import Replay

MEASURES = (
    Measure("advancing", "Closing in on the opponent", "share", "aggressiveness"),
    Measure("attacking", "Seconds with the trigger pulled", "share", "aggressiveness"),
    Measure("range", "Firing range", "units", "aggressiveness", inverse=True),
    Measure("retreating", "Backing away from the opponent", "share", "management"),
    Measure("standing", "Standing still", "share", "management"),
    Measure("supplies", "Health and armour taken", "a minute", "management"),
    Measure("sidestepping", "Moving sideways", "share", "exploration"),
    Measure("ground", "Ground covered", "squares", "exploration"),
    Measure("weapons", "Weapons picked up", "a minute", "exploration"),
    Measure("reaction", "Reaction time", "ms"),
    Measure("smoothness", "Turning smoothness", "share"),
    Measure("accuracy", "Accuracy", "share"),
)
MOVING = 2  # units a tick. Running covers about 10.7, and places are rounded to 1
AHEAD = 30  # degrees to either side within which a step is forward or back
SQUARE = 128  # units
SURPRISE = rules.TICK_RATE // 2  # ticks out of view, after which the opponent is met anew


class _Tick(NamedTuple):
    """One that a seat lived through, from the state on its screen to the next."""

    number: int
    before: Step
    after: Step
    action: Action
    opponent: Step | None  # while it is on the screen


def measure(replay: Replay) -> list[dict[str, float | None]]:
    both = tracks(replay)
    return [_measures(list(_lived(replay, seat, both[seat], both[1 - seat]))) for seat in (0, 1)]


def watch(replay: Replay, size: int) -> Iterator[list[Stretch]]:
    both = tracks(replay)
    lived = [{t.number: t for t in _lived(replay, seat, both[seat], both[1 - seat])} for seat in (0, 1)]
    for start in range(0, replay.ticks - size + 1, size):
        by_seat = [[own.get(number) for number in range(start, start + size)] for own in lived]
        yield [
            Stretch([tick and _in_words(tick) for tick in ticks], _measures(list(filter(None, ticks))))
            for ticks in by_seat
        ]


def _in_words(tick: _Tick) -> Deeds:
    """Asking for a weapon is left out, since nobody sees a bot ask for the one that it holds."""
    action = tick.action
    deeds = {
        "runs forward": action.get("forward", 0) > 0,
        "runs backward": action.get("forward", 0) < 0,
        "sidesteps": action.get("strafe", 0),
        "turns": action.get("turn", 0),
        "pulls the trigger": action.get("fire", 0),
    }
    return {words: float(amount) for words, amount in deeds.items() if amount}


def _lived(replay: Replay, seat: int, own: list[Step], other: list[Step]) -> Iterator[_Tick]:
    for number in range(1, replay.ticks):
        before, after, opponent = own[number - 1], own[number], other[number - 1]
        if before.health and after.health:
            bearing = _off_facing(before, opponent)
            seen = replay.contact[number - 1] and bearing <= rules.FIELD_OF_VIEW / 2
            yield _Tick(number, before, after, replay.actions[number][seat] or {}, opponent if seen else None)


def _measures(ticks: list[_Tick]) -> dict[str, float | None]:
    minutes = len(ticks) / rules.TICK_RATE / 60
    firing = [tick for tick in ticks if tick.action.get("fire")]
    moving = [tick for tick in ticks if _apart(tick.before, tick.after) >= MOVING]
    gains = [_apart(t.before, t.opponent) - _apart(t.after, t.opponent) for t in ticks if t.opponent]
    ranges = [_apart(tick.before, tick.opponent) for tick in firing if tick.opponent]
    sideways = sum(AHEAD < _off_facing(tick.before, tick.after) < 180 - AHEAD for tick in moving)
    supplies = sum((t.after.health > t.before.health) + (t.after.armour > t.before.armour) for t in ticks)
    shots = sum(tick.after.ammunition < tick.before.ammunition for tick in ticks)
    hits = sum(tick.after.damage > tick.before.damage for tick in ticks)
    squares = {(tick.after.x // SQUARE, tick.after.y // SQUARE) for tick in ticks}
    delays = list(_reactions(ticks))
    return {
        "advancing": ratio(sum(gain >= MOVING for gain in gains), len(gains)),
        "attacking": ratio(_seconds(firing), _seconds(ticks)),
        "range": fmean(ranges) if ranges else None,
        "retreating": ratio(sum(gain <= -MOVING for gain in gains), len(gains)),
        "standing": ratio(len(ticks) - len(moving), len(ticks)),
        "supplies": ratio(supplies, minutes),
        "sidestepping": ratio(sideways, len(moving)),
        "ground": float(len(squares)) if ticks else None,
        "weapons": ratio(sum(tick.after.weapons > tick.before.weapons for tick in ticks), minutes),
        "reaction": 1000 * median(delays) / rules.TICK_RATE if delays else None,
        "smoothness": _smoothness([tick.action.get("turn", 0) for tick in ticks]),
        "accuracy": ratio(min(hits, shots), shots),  # a fist hits, and spends nothing
    }


def _reactions(ticks: list[_Tick]) -> Iterator[int]:
    """Ticks from each new sight of the opponent to the trigger, unless that was held already."""
    met, last_seen, held = None, -math.inf, False
    for tick in ticks:
        fires = bool(tick.action.get("fire"))
        if tick.opponent:
            if tick.number - last_seen > SURPRISE:
                met = None if held else tick.number
            last_seen = tick.number
            if fires and met is not None:
                yield tick.number - met
                met = None
        held = fires


def _smoothness(turns: Sequence[float]) -> float | None:
    """0 for jerks of one tick, and 1 − 1/n for even sweeps of n."""
    changes = sum(abs(new - old) for old, new in zip([0, *turns], [*turns, 0], strict=True))
    jerkiness = ratio(changes, 2 * sum(map(abs, turns)))
    return None if jerkiness is None else max(1 - jerkiness, 0.0)


def _seconds(ticks: list[_Tick]) -> int:
    return len({tick.number // rules.TICK_RATE for tick in ticks})


def _apart(a: Step, b: Step) -> float:
    return math.hypot(b.x - a.x, b.y - a.y)


def _off_facing(me: Step, place: Step) -> float:
    """Degrees, from 0 to 180."""
    return abs((me.angle - math.degrees(math.atan2(place.y - me.y, place.x - me.x)) + 180) % 360 - 180)
