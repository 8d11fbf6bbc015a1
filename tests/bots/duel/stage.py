"""Staged situations for the duel's bots, with no engine."""

from collections import deque

from bots.duel.geometry import towards
from bots.duel.navigation import FloorPlan
from bots.duel.situation import Situation
from humanness.arena.duel import rules
from humanness.arena.duel.maps import ARENAS
from humanness.arena.duel.senses import describe_map

MAP = describe_map("foundry", ARENAS["foundry"])
PLAN = FloorPlan(MAP["walls"])
ARMED = {"weapon": "chaingun", "weapons": ["fist", "pistol", "chaingun"]}


def info(seed=0):
    limits = {"max_turn": rules.MAX_TURN, "action_delay": 1, "field_of_view": rules.FIELD_OF_VIEW}
    return {"seat": 0, "seed": seed, "map": MAP, "rules": limits}


def opponent(distance, direction=0, firing=False):
    x, y = towards((0, 0), direction, distance)
    seen = {"kind": "opponent", "x": x, "y": y, "vx": 0, "vy": 0, "firing": firing, "angle": direction + 180}
    return seen | {"distance": distance, "bearing": -direction}


def observation(*visible, **changes):
    """A player with a pistol in the middle of the arena, facing east."""
    return {
        **dict.fromkeys(("tick", "x", "y", "vx", "vy", "angle", "armour", "frags", "deaths"), 0),
        **{"alive": True, "ready": True, "health": 100, "weapon": "pistol", "weapons": ["fist", "pistol"]},
        "ammo": {"bullets": 50, "shells": 20, "rockets": 5, "cells": 40},
        "visible": list(visible),
    } | changes


def situation(*observations):
    now = Situation(info())
    for seen in observations:
        now.update(seen)
    return now


def pivot(bot, scene, ticks):
    """Lets a bot turn but not move. Gives its heading and its action at each tick."""
    angle, pending, log = 0.0, deque([0.0]), []
    for tick in range(ticks):
        action = rules.clean(bot.act(scene(tick) | {"tick": tick, "angle": angle % 360}))
        pending.append(action.get("turn", 0))
        angle -= pending.popleft()
        log.append((angle, action))
    return log
