"""The twelve genes of Mora et al.'s MirrorBot, in the paper's order, units and ranges."""

from .genes import Gene

SCALE = 0.2  # our units to one of the paper's: its longest distance, 5000, becomes most of an arena's width

GENOME = (
    Gene("imitation_ms", 1000, 10000, 8136),
    Gene("lost_ms", 1000, 9000, 2982),
    Gene("aggression_limit", 1, 10, 7),
    Gene("delay_ms", 0, 500, 115),
    Gene("unseen_ms", 0, 1000, 842),
    Gene("votes", 1, 7, 5),
    Gene("watch_distance", 1200, 2000, 2000),
    Gene("grudge_ms", 1000, 9000, 8211),
    Gene("forget_ms", 1000, 5000, 2142),
    Gene("wild_fire_ms", 100, 500, 300),
    Gene("far_distance", 500, 5000, 3500),
    Gene("short_distance", 100, 800, 600),
)

# The genes.json of: humanness train evolve --out evolved --seed 1
EVOLVED = {
    "imitation_ms": 8204,
    "lost_ms": 2113,
    "aggression_limit": 6,
    "delay_ms": 313,
    "unseen_ms": 469,
    "votes": 4,
    "watch_distance": 1359,
    "grudge_ms": 3430,
    "forget_ms": 4415,
    "wild_fire_ms": 145,
    "far_distance": 2522,
    "short_distance": 265,
}
