"""How strongly each choice draws a fuzzy bot, with the paper's weights (its section 3.2.3)."""

from bots.planets.moves import Target
from bots.planets.situation import Situation
from humanness.arena.planets import rules

OVERWHELMING = 1.5  # times what a capture needs


def on_research(now: Situation) -> dict[str, float]:
    """Equations 1 to 5. A lane is counted from each of its ends, and a shield is active where it can charge."""
    weight = 1 / len(now.alive)
    connections = sum(map(len, now.lanes))
    from_own = [other for planet in now.own for other in now.lanes[planet]]
    non_small = sum(size > rules.SMALL for size in now.sizes)
    shielded = sum(
        now.sizes[planet] > rules.SMALL and rules.SHIELD_A_MINUTE[now.planets[planet]["upgrade"]] > 0
        for planet in now.own
    )
    return {
        "ships": now.rank / len(now.alive),
        "shields": shielded / (non_small * weight),  # the count of its own non-small planets cancels
        "warp": len(from_own) / (connections * weight),
        "auto_deploy": sum(now.owners[other] == now.seat for other in from_own) / connections,
    }


def on_upgrade(now: Situation, planet: int) -> dict[str, float]:
    levels, tops = now.levels, rules.TOP_LEVELS
    close = max(0, 1 - now.enemy_hops[planet] / 10)
    weakness = now.rank / len(now.alive)
    most = rules.SHIELD_A_LEVEL[now.sizes[planet]] * levels["shields"]
    charged = min(1, now.planets[planet]["shield"] / most) if most else 0
    return {
        "defence": 0.5 * close + 0.5 * levels["shields"] / tops["shields"] if most else 0,
        "balanced": 0.75 * charged + 0.25 * weakness,
        "military": 0.6 * weakness + 0.4 * levels["ships"] / tops["ships"],
        "research": 0.3 * (1 - close) + 0.7 * now.power if now.open_topics else 0,
    }


def on_defending(now: Situation, planet: int) -> float:
    if incoming := now.hostile[planet]:
        return min(1, incoming / max(1, now.ships[planet] + now.planets[planet]["shield"]))
    return 0.5 * len(now.enemies(planet)) / len(now.lanes[planet])


def on_passing(now: Situation, planet: int) -> float:
    return 1 - len(now.foreign(planet)) / len(now.lanes[planet])


def on_attacking(now: Situation, planet: int, target: Target) -> float:
    outnumbering = min(1, target.force / target.need / OVERWHELMING)
    influence = 0.75 * outnumbering + 0.25 * len(now.foreign(planet)) / len(now.lanes[planet])
    reserve, staying = now.reserve(planet), max(0, now.ships[planet] - target.need)
    return influence * staying / reserve if staying < reserve else influence
