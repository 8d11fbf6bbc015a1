"""Kitchen plays of dice, under the names of stand-ins. No person played them."""

import json
import random

from humanness.arena.plays import RecordedPlay, play_again
from humanness.facade.watching import watched
from humanness.scoring.detection.play import Player

CLIP = 133
KEYS = ("north", "south", "east", "west", "use")
BOT = Player("dice", "bot")


def play(seed, names, kind="human", map_name="cramped-room", busy=0.4, clips=2):
    """`busy` is the chance of an action, or a function of the tick and the seat that gives it."""
    dice, chance = random.Random(f"{seed} {names} {map_name}"), busy if callable(busy) else lambda *_: busy
    return {
        "format": 1,
        "game": "kitchen-v1",
        "map": map_name,
        "seed": seed,
        "players": [{"name": name, "kind": kind} for name in names],
        "actions": [
            [{"do": dice.choice(KEYS)} if dice.random() < chance(tick, seat) else {} for seat in (0, 1)]
            for tick in range(clips * CLIP)
        ],
    }


def pairs(count=8, first=0, **how):
    return [play(n, (f"stand-in-{n}-a", f"stand-in-{n}-b"), **how) for n in range(first, first + count)]


def bots(count=6, name=BOT.name, **how):
    return [play(n, (name, name), "bot", **how) for n in range(count)]


def replay_of(each):
    return play_again(RecordedPlay(**each))


def seen(plays):
    return [watched(replay_of(each), [Player(**who) for who in each["players"]], CLIP) for each in plays]


def write(path, plays):
    path.write_text("".join(json.dumps(each) + "\n" for each in plays))
    return path
