"""Plays of dice, under the names of stand-ins. No person played them."""

import json
import random

from humanness.arena.kitchen.rules import MAPS

DEEDS = [{}, *({"do": deed} for deed in ("north", "south", "east", "west", "use"))]


def play(number=0, map_name="cramped-room", ticks=40, kind="human", **fields):
    dice = random.Random(number)
    return {
        "format": 1,
        "game": "kitchen-v1",
        "map": map_name,
        "seed": 0,
        "players": [{"name": f"stand-in-{kind}-{number}-{seat}", "kind": kind} for seat in "ab"],
        "actions": [dice.choices(DEEDS, k=2) for _ in range(ticks)],
        **fields,
    }


def on_every_map(each, **fields):
    return [play(number, name, **fields) for number in range(each) for name in MAPS]


def write(path, *plays):
    path.write_text("".join(json.dumps(each) + "\n" for each in plays))
    return path
