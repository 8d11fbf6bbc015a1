"""Turns what an engine knows into what one player may know."""

import math
from collections.abc import Iterable
from typing import Any

from humanness.arena.contract import Observation
from humanness.arena.duel import rules
from humanness.arena.duel.maps import Arena

Variables = dict[str, float]

_BY_CLASS = {engine_class: (kind, name) for name, (kind, engine_class, _) in rules.THINGS.items()}
_BY_SLOT = {slot: name for name, (slot, _) in rules.WEAPONS.items()}
_AMMO_SLOTS = {ammo: slot for slot, ammo in rules.WEAPONS.values() if ammo}


def describe_map(name: str, arena: Arena) -> dict[str, Any]:
    """What a person who has played the arena before knows of it."""
    return {
        "name": name,
        "walls": [list(wall) for wall, _ in arena.faces],
        "items": [
            {"kind": rules.THINGS[item][0], "name": item, "x": x, "y": y} for item, x, y in arena.items
        ],
        "starts": [list(start) for start in arena.starts],
    }


def ammunition(me: Variables) -> dict[str, int]:
    return {ammo: int(me[f"AMMO{slot}"]) for ammo, slot in _AMMO_SLOTS.items()}


def own_state(me: Variables) -> Observation:
    return {
        "alive": not me["DEAD"],
        "x": me["POSITION_X"],
        "y": me["POSITION_Y"],
        "angle": me["ANGLE"],
        "vx": me["VELOCITY_X"],
        "vy": me["VELOCITY_Y"],
        "health": max(int(me["HEALTH"]), 0),
        "armour": int(me["ARMOR"]),
        "weapon": _BY_SLOT.get(int(me["SELECTED_WEAPON"]), "fist"),
        "weapons": [name for slot, name in _BY_SLOT.items() if me[f"WEAPON{slot}"]],
        "ammo": ammunition(me),
        "ready": bool(me["ATTACK_READY"]),
        "frags": int(me["FRAGCOUNT"]),
        "deaths": int(me["DEATHCOUNT"]),
    }


def in_view(
    labels: Iterable[Any], me: Variables, other: Variables, other_firing: bool
) -> list[dict[str, Any]]:
    """The things that the engine drew on this player's screen, less its own body, corpses and debris."""
    things = []
    for label in labels:
        engine_class = label.object_name
        if engine_class != "DoomPlayer" and engine_class not in _BY_CLASS:
            continue
        x, y = label.object_position_x, label.object_position_y
        thing: dict[str, Any]
        if engine_class in _BY_CLASS:
            kind, name = _BY_CLASS[engine_class]
            thing = {"kind": kind, "name": name}
        elif label.object_category != "Self" and not other["DEAD"] and _stands_at(other, x, y):
            angle = _apparent_angle(other["ANGLE"], x - me["POSITION_X"], y - me["POSITION_Y"])
            thing = {"kind": "opponent", "name": "opponent", "angle": angle, "firing": other_firing}
        else:
            continue
        dx, dy = x - me["POSITION_X"], y - me["POSITION_Y"]
        things.append(
            thing
            | {
                "x": x,
                "y": y,
                "vx": label.object_velocity_x,
                "vy": label.object_velocity_y,
                "distance": math.hypot(dx, dy),
                "bearing": (me["ANGLE"] - math.degrees(math.atan2(dy, dx)) + 180) % 360 - 180,
            }
        )
    return sorted(things, key=lambda thing: (thing["distance"], thing["name"]))


def _apparent_angle(angle: float, dx: float, dy: float) -> float:
    """A player is drawn from one of eight sides, so its facing shows only to the nearest eighth of a turn."""
    line_of_sight = math.degrees(math.atan2(dy, dx))
    return (line_of_sight + round((angle - line_of_sight) / 45) * 45) % 360


def _stands_at(player: Variables, x: float, y: float) -> bool:
    return abs(player["POSITION_X"] - x) < 1 and abs(player["POSITION_Y"] - y) < 1
