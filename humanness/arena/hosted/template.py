"""The `game.toml` that `game new` writes, with keys guessed from the action space."""

import json
import math
import re
from typing import Any

from humanness.arena.cleaning import flat
from humanness.arena.games import GAMES
from humanness.arena.hosted.actions import ActionSpace
from humanness.arena.hosted.facts import Facts
from humanness.arena.hosted.spec import MAX_NAME

Keys = dict[str, Any]
LEFT, RIGHT, UP, DOWN, SPACE = "ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Space"
_DIGITS = [f"Digit{digit}" for digit in "1234567890"]
_LETTERS = [f"Key{letter}" for letter in "ZXCVBNMASDFGHJKLWRTYUIOP"]
_MAX_WRITTEN = 4000  # numbers in all the keys, so that the file stays within its limit
_PAIRS = [
    (LEFT, RIGHT),
    (DOWN, UP),
    *((f"Key{a}", f"Key{b}") for a, b in ("AD", "SW", "JL", "KI", "FH", "GT")),
]
_ATARI = {"UP": UP, "DOWN": DOWN, "LEFT": LEFT, "RIGHT": RIGHT, "FIRE": SPACE}
# By their number, as the best-known environments order them. None is the idle action.
_FEW: dict[int, list[str | None]] = {
    2: [LEFT, RIGHT],
    3: [LEFT, None, RIGHT],
    4: [None, LEFT, UP, RIGHT],
    5: [None, LEFT, RIGHT, DOWN, UP],
}


def guess_keys(facts: Facts) -> tuple[Any, Keys]:
    """The idle action, and the action of each key. Actions go without a key once the keys run out."""
    space = facts.actions[0]
    if space.kind != "discrete":
        return space.rest(), _array_keys(space)
    actions = range(int(space.bounds[0][0]), int(space.bounds[0][1]) + 1)
    keys: list[str | None]
    if facts.meanings and all(re.fullmatch(f"NOOP|({'|'.join(_ATARI)})+", each) for each in facts.meanings):
        keys = [
            "+".join(key for word, key in _ATARI.items() if word in each) or None for each in facts.meanings
        ]
    elif facts.form == "turns":
        keys = [*_DIGITS, *_LETTERS]
    else:
        keys = _FEW.get(len(actions), [None, LEFT, RIGHT, UP, DOWN, SPACE, *_DIGITS, *_LETTERS])
    bound = dict(zip(keys, actions, strict=False))
    return bound.get(None, actions[0]), {key: action for key, action in bound.items() if key}


def _array_keys(space: ActionSpace) -> Keys:
    """Two keys for a number that can go both ways, and otherwise one for each value."""
    rest, keys = flat(space.rest()) or [], dict[str, Any]()
    for index, (low, high) in enumerate(space.bounds):
        if len(keys) * len(rest) > _MAX_WRITTEN:
            break
        ends = [
            round(end, 4) if math.isfinite(end) else rest[index] + side
            for end, side in ((low, -1), (high, 1))
        ]
        every = range(int(low), int(high) + 1)[:9] if space.kind != "box" else ends
        values = [value for value in every if value != rest[index]]
        free = [key for key in (UP, DOWN, SPACE, *_LETTERS, *_DIGITS) if key not in keys]
        pair = next((pair for pair in _PAIRS if keys.keys().isdisjoint(pair)), free)
        for key, value in zip(pair if len(values) == 2 else free, values, strict=False):
            keys[key] = space.shaped([*rest[:index], value, *rest[index + 1 :]])
    return keys


def fitted_name(text: str) -> str:
    name = "-".join(re.findall("[a-z0-9]+", text.lower()))[:MAX_NAME].strip("-") or "game"
    return f"my-{name}" if any(game.folder == name for game in GAMES.values()) else name


def write_spec(name: str, env: str, facts: Facts) -> str:
    def toml(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)

    idle, keys = guess_keys(facts)
    is_turns, own = facts.form == "turns", facts.render_fps
    rate = 2 if is_turns else max(1, min(60, round(own))) if own and math.isfinite(own) else 30
    example = toml(next(iter(keys.values()), idle)) if len(facts.actions[0].bounds) <= 8 else "[…]"
    return "\n".join(
        [
            "format = 1",
            f"name = {toml(name)}",
            "version = 1",
            f"title = {toml(name.replace('-', ' ').capitalize())}",
            f"env = {toml(env)}",
            *([f"python = {toml(facts.python)}"] if facts.python else []),
            f"tick_rate = {rate}  # {'moves a second in a clip' if is_turns else 'steps a second, for everyone'}",
            f"idle = {toml(idle)}  # the action {'when time runs out' if is_turns else 'when no key is down'}",
            'briefing = ""  # tells a player what to aim for',
            'legend = ""  # tells a judge what a clip shows',
            *([f"# seat_names = {toml(facts.agents)}"] if len(facts.agents) > 1 else []),
            "",
            f"# The actions are {facts.actions[0]}.",
            f'# To tell players what a key does, write it as Space = {{ action = {example}, does = "Jump" }}.',
            "[keys]",
            *(f"{toml(key) if '+' in key else key} = {toml(action)}" for key, action in keys.items()),
            "",
            "[options]  # passed to the environment",
            "",
        ]
    )
