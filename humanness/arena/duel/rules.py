"""The numbers and names of `duel-v1`, and the limits on an action."""

from typing import Any

from humanness.arena.cleaning import bounded
from humanness.arena.contract import Action

ID = "duel-v1"
TICK_RATE = 35
# One shape for bots, judges and people, so that all three have the same field of view.
BOT_SIZE, CLIP_SIZE, SCREEN_SIZE = (256, 144), (512, 288), (640, 360)
FIELD_OF_VIEW = 106.26  # the engine's 90° at 4:3, widened to 16:9
MAX_TURN = 45.0  # degrees a tick
PLAYER_RADIUS = 16
ACTION_DELAY = 1  # ticks for which an action waits before the engine takes it
# Between the engine's walk and its run, to stay playable over a network.
FORWARD_THRUST, STRAFE_THRUST = 32, 28

# Our name: the engine's slot, and the ammunition that it uses.
WEAPONS = {
    "fist": (1, None),
    "pistol": (2, "bullets"),
    "shotgun": (3, "shells"),
    "chaingun": (4, "bullets"),
    "rocket_launcher": (5, "rockets"),
    "plasma_gun": (6, "cells"),
}

# Our name: its kind, the engine's class, and the number that places it in a map.
THINGS = {
    "shotgun": ("weapon", "Shotgun", 2001),
    "chaingun": ("weapon", "Chaingun", 2002),
    "rocket_launcher": ("weapon", "RocketLauncher", 2003),
    "plasma_gun": ("weapon", "PlasmaRifle", 2004),
    "medikit": ("health", "Medikit", 2012),
    "armour": ("armour", "GreenArmor", 2018),
    "bullets": ("ammo", "ClipBox", 2048),
    "shells": ("ammo", "ShellBox", 2049),
    "rockets": ("ammo", "RocketBox", 2046),
    "cells": ("ammo", "Cell", 2047),
    "rocket": ("projectile", "Rocket", None),
    "plasma": ("projectile", "PlasmaBall", None),
}


def _number(value: Any, limit: float) -> float:
    if type(value) in (int, float, bool) and -limit <= value <= limit:  # nearly every call
        return float(value)
    return bounded(value, -limit, limit) or 0.0


def clean(action: object) -> Action:
    """Keep what a keyboard and mouse could do, and leave out whatever does nothing."""
    if not isinstance(action, dict):
        return {}
    weapon = action.get("weapon")
    cleaned = {
        "forward": round(_number(action.get("forward", 0), 1)),
        "strafe": round(_number(action.get("strafe", 0), 1)),
        "turn": round(_number(action.get("turn", 0), MAX_TURN), 2),
        "fire": _number(action.get("fire", 0), 1) > 0.5,
        "weapon": str(weapon) if isinstance(weapon, str) and weapon in WEAPONS else None,
    }
    return {key: value for key, value in cleaned.items() if value}
