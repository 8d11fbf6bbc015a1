"""The shape of the observations and actions of `towers-v1`."""

from humanness.arena.spaces import FLAG, Choice, Listing, Number, Picture, Record, Space, Steps
from humanness.arena.towers import board, rules

_COUNT = Number(0, whole=True)
_TOWER = Number(0, rules.TOWER_HEALTH, whole=True)
_KIND = Choice(tuple(rules.KINDS))
_ID = Number(0, rules.MAX_ID, whole=True)
_PLACE: dict[str, Space] = {"x": Steps(0, board.WIDTH - 1), "y": Steps(0, board.HEIGHT - 1)}
_PIECE: dict[str, Space] = {"id": _ID, "kind": _KIND, **_PLACE, "health": _COUNT}
_TARGET = Record({**_PLACE, "damage": _COUNT, "damage_back": _COUNT})

OBSERVATIONS = Record(
    {
        "tick": _COUNT,
        "turn": Number(1, rules.TURNS, whole=True),
        "acting": FLAG,
        "gold": Number(0, rules.MAX_GOLD, whole=True),
        "tower": _TOWER,
        "enemy_tower": _TOWER,
        "recruitable": Listing(_KIND),
        "units": Listing(Record({**_PIECE, "moves": Listing(Listing(_COUNT)), "targets": Listing(_TARGET)})),
        "enemies": Listing(Record(_PIECE)),
        "pixels": Picture(*rules.CLIP_SIZE),
    },
    optional=("pixels",),
)

ACTIONS = Record(
    {"unit": _ID, **_PLACE, "recruit": Choice((None, *rules.KINDS)), "end": FLAG},
    optional=("unit", "x", "y", "recruit", "end"),
)
