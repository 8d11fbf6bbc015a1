"""The shape of the duel's observations and actions."""

from humanness.arena.duel import rules
from humanness.arena.spaces import FLAG, Choice, Listing, Number, Picture, Record, Steps

_COUNT = Number(0, whole=True)
_ANGLE = Number(0, 360)
_MOTION = dict.fromkeys(("x", "y", "vx", "vy"), Number())
_WEAPON = Choice(tuple(rules.WEAPONS))

_THING = Record(
    {
        "kind": Choice(("opponent", *dict.fromkeys(kind for kind, _, _ in rules.THINGS.values()))),
        "name": Choice(("opponent", *rules.THINGS)),
        **_MOTION,
        "distance": Number(0),
        "bearing": Number(-180, 180),
        "angle": _ANGLE,
        "firing": FLAG,
    },
    optional=("angle", "firing"),
)

OBSERVATIONS = Record(
    {
        "tick": _COUNT,
        "alive": FLAG,
        **_MOTION,
        "angle": _ANGLE,
        "health": Number(0, 100, whole=True),
        "armour": Number(0, 100, whole=True),
        "weapon": _WEAPON,
        "weapons": Listing(_WEAPON),
        "ammo": Record({ammo: _COUNT for _, ammo in rules.WEAPONS.values() if ammo}),
        "ready": FLAG,
        "frags": Number(whole=True),
        "deaths": _COUNT,
        "visible": Listing(_THING),
        "pixels": Picture(*rules.BOT_SIZE),
    }
)

ACTIONS = Record(
    {
        "forward": Steps(-1, 1),
        "strafe": Steps(-1, 1),
        "turn": Number(-rules.MAX_TURN, rules.MAX_TURN),
        "fire": FLAG,
        "weapon": Choice((None, *rules.WEAPONS)),
    },
    optional=("forward", "strafe", "turn", "fire", "weapon"),
)
