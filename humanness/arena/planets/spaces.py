"""The shape of the observations and actions of `planets-v1`."""

from humanness.arena.planets import rules
from humanness.arena.spaces import Choice, Listing, Number, Picture, Record, Space, Steps

_COUNT = Number(0, whole=True)
_SEAT = Steps(rules.NOBODY, len(rules.FACTIONS) - 1)
_PLANET = Steps(rules.NOBODY, rules.MAX_INDEX)
_UPGRADE = Choice(rules.UPGRADES)

OBSERVATIONS = Record(
    {
        "tick": _COUNT,
        "planets": Listing(
            Record({"owner": _SEAT, "ships": _COUNT, "shield": _COUNT, "upgrade": _UPGRADE, "route": _PLANET})
        ),
        "fleets": Listing(
            Record({"owner": _SEAT, "ships": _COUNT, "planet": _PLANET, "target": _PLANET, "ticks": _COUNT})
        ),
        "factions": Listing(
            Record({"planets": _COUNT, "ships": _COUNT, "research": _COUNT, "rival": _SEAT, "ally": _SEAT})
        ),
        "levels": Record({topic: Steps(0, top) for topic, top in rules.TOP_LEVELS.items()}),
        "topic": Choice((None, *rules.TOP_LEVELS)),
        "progress": Number(0, 99, whole=True),
        "offers": Listing(_SEAT),
        "offered": _SEAT,
        "orders_left": Steps(0, rules.ORDER_BURST),
        "pixels": Picture(*rules.BOT_SIZE),
    },
    optional=("pixels",),
)

_ORDER: dict[str, Space] = {
    "order": Choice((None, *rules.ORDERS)),
    "planet": _PLANET,
    "target": _PLANET,
    "percent": Number(10, 100, whole=True),
    "upgrade": _UPGRADE,
    "topic": Choice(tuple(rules.TOP_LEVELS)),
    "faction": _SEAT,
}
ACTIONS = Record(_ORDER, optional=tuple(_ORDER))
