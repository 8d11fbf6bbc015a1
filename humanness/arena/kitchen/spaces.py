"""The shape of the observations and actions of `kitchen-v1`."""

from humanness.arena.kitchen import rules
from humanness.arena.spaces import Choice, Listing, Number, Picture, Record, Space, Steps

CLIP_SIZE = (416, 256)  # of a bot's `pixels` too
SCREEN_SIZE = (640, 448)
_COUNT = Number(0, whole=True)
_PLACE: dict[str, Space] = {"x": Steps(0, 8), "y": Steps(0, 4)}
_COOK = Record({**_PLACE, "facing": Choice(tuple(rules.STEPS)), "holds": Choice((None, *rules.ITEMS))})

OBSERVATIONS = Record(
    {
        "tick": _COUNT,
        "soups": _COUNT,
        "you": _COOK,
        "partner": _COOK,
        "pots": Listing(
            Record({**_PLACE, "onions": Steps(0, rules.ONIONS), "cooked": Steps(0, rules.COOK_TICKS)})
        ),
        "counters": Listing(Record({**_PLACE, "item": Choice(rules.ITEMS)})),
        "pixels": Picture(*CLIP_SIZE),
    },
    optional=("pixels",),
)

ACTIONS = Record({"do": Choice((None, *rules.STEPS, rules.USE))}, optional=("do",))
