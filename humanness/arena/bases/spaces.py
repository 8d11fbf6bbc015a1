"""The shape of the observations and actions of `bases-v1`."""

from humanness.arena.bases import rules
from humanness.arena.spaces import FLAG, Choice, Listing, Number, Picture, Record, Space, Steps

_ID = Number(0, rules.MAX_ID, whole=True)
_KIND = Choice(rules.KINDS)
_CELL: dict[str, Space] = dict.fromkeys(("x", "y"), Steps(0, rules.SIZE - 1))
_UNIT: dict[str, Space] = {"id": _ID, "kind": _KIND, **_CELL, "health": Steps(1, rules.HEALTH)}
_BASE = Record(
    {**_CELL, "owner": Choice(("own", "enemy", "neutral")), "progress": Steps(0, rules.SPAWN_TICKS - 1)}
)

OBSERVATIONS = Record(
    {
        "tick": Number(0, whole=True),
        "orders_left": Steps(0, rules.BURST),
        "spawn": _KIND,
        "units": Listing(Record({**_UNIT, "busy": FLAG})),
        "enemies": Listing(Record(_UNIT)),
        "bases": Listing(_BASE),
        "pixels": Picture(*rules.CLIP_SIZE),
    },
)

ACTIONS = Record(
    {"orders": Listing(Record({"units": Listing(_ID), **_CELL})), "spawn": Choice((None, *rules.KINDS))},
    optional=("orders", "spawn"),
)
