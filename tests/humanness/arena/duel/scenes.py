"""Staged duels, each run through `apart`."""

import math
from contextlib import closing
from pathlib import Path

from bots.duel.geometry import clamp, heading, turn_between
from bots.duel.legs import Legs
from bots.duel.navigation import FloorPlan
from bots.duel.situation import Situation
from humanness.arena.duel import rules
from humanness.arena.duel.play import whole_recording
from humanness.arena.games import get_game, set_up

DUEL = get_game("duel-v1")
DRILL = {  # by tick, what both players do
    0: {"turn": 10},
    5: {"forward": 1},
    30: {"fire": True},
    70: {"weapon": "fist"},
    110: {"weapon": "pistol"},
    150: {"weapon": "fist"},
    190: {"weapon": "shotgun"},
    **{tick: {"weapon": "pistol"} for tick in range(230, 280)},
    **{tick: {"turn": 6} for tick in range(280, 340)},
}


def drill():
    """Both seats' observations before each tick, and the field of view that each sprite's place implies."""
    log, fields = [], []
    with closing(DUEL.start(set_up(DUEL, 2, 1, 10, "courtyard"))) as play:
        while not play.over:
            log.append([play.observe(0), play.observe(1)])
            fields += _implied_fields_of_view(play._states[0].labels, log[-1][0])
            play.advance(dict.fromkeys((0, 1), DUEL.clean(DRILL.get(play.tick))))
    return log, fields


def _implied_fields_of_view(labels, me):
    half = rules.BOT_SIZE[0] / 2
    for label in labels:
        place = label.object_position_x, label.object_position_y
        bearing = turn_between(me["angle"], heading((me["x"], me["y"]), place))
        if label.object_name != "DoomPlayer" and 30 < abs(bearing) < 48:
            slope = math.tan(math.radians(bearing)) / (label.x + label.width / 2 - half)
            yield 2 * math.degrees(math.atan(half * slope))


def fetch_and_linger():
    """Seat 0 fetches a shotgun, then keeps crossing the place of a box of shells. Gives its observations."""
    log = []
    with closing(DUEL.start(set_up(DUEL, 2, 1, 38, "courtyard"))) as play:
        info, me = play.info(0), play.observe(0)
        plan, now = FloorPlan(info["map"]["walls"]), Situation(info)
        legs, side = Legs(plan), math.copysign(1, me["x"])
        stops = [(448 * side, 0), (208 * side, 0)]
        while not play.over:
            log.append(play.observe(0))
            now.update(log[-1])
            if len(stops) > 1 and now.distance(stops[0]) < 20:
                stops.pop(0)
            way = heading(now.position, plan.waypoint(now.position, stops[0]))
            forward, strafe = legs.keys(now.position, now.velocity, now.angle, way)
            action = {"forward": forward, "strafe": strafe, "turn": clamp(turn_between(now.angle, way), 10)}
            play.advance({0: DUEL.clean(now.commit(action)), 1: {}})
    return log


def read_recordings(*contents):
    """For each, what is read back from a file, or the error."""
    read = []
    for content in contents:
        (path := Path("match.lmp")).write_bytes(content)
        try:
            read.append(whole_recording(path))
        except OSError as error:
            read.append(str(error))
    return read
