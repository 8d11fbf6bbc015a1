"""Which orders are legal, and what each does. They have been through `rules.clean`."""

from humanness.arena.contract import Action
from humanness.arena.planets import rules
from humanness.arena.planets.galaxy import Galaxy
from humanness.arena.planets.rules import NOBODY


def fault(galaxy: Galaxy, seat: int, order: Action) -> str:
    """Why the order is illegal, or nothing."""
    faction = galaxy.factions[seat]
    if not faction.planets:
        return "the faction is out of the match."
    if missing := [key for key in rules.ORDERS[order["order"]] if key not in order]:
        return f"the order {order['order']!r} needs {missing[0]!r}."
    if "planet" in order:
        return _planet_fault(galaxy, seat, order)
    if "faction" in order:
        return _diplomatic_fault(galaxy, seat, order["order"], order["faction"])
    topic = order["topic"]
    return f"{topic} is at its top level." if faction.levels[topic] == rules.TOP_LEVELS[topic] else ""


def _planet_fault(galaxy: Galaxy, seat: int, order: Action) -> str:
    kind, index = order["order"], order["planet"]
    if not 0 <= index < len(galaxy.planets) or galaxy.planets[index].owner != seat:
        return f"the faction does not hold planet {index}."
    planet = galaxy.planets[index]
    if kind == "upgrade":
        if order["upgrade"] == planet.upgrade:
            return f"planet {index} has that upgrade already."
        if order["upgrade"] == "defence" and planet.size == rules.SMALL:
            return f"planet {index} is too small for a shield."
        short = planet.ships < rules.UPGRADE_COST
        return f"an upgrade costs {rules.UPGRADE_COST} ships, and planet {index} has fewer." if short else ""
    if kind == "route" and not galaxy.factions[seat].levels["auto_deploy"]:
        return "a route needs the research auto_deploy."
    if order["target"] not in galaxy.chart.lanes[index] and (kind, order["target"]) != ("route", NOBODY):
        return f"no lane leads from planet {index} to {order['target']}."
    return f"planet {index} has no ships." if kind == "send" and not planet.ships else ""


def _diplomatic_fault(galaxy: Galaxy, seat: int, kind: str, other: int) -> str:
    if (kind, other) == ("rival", NOBODY):
        return ""
    alive, faction = galaxy.alive(), galaxy.factions[seat]
    if other == seat or other not in alive:
        return f"{other} is not another faction in the match."
    if kind == "refuse":
        tied = other in (faction.ally, faction.offered) or galaxy.factions[other].offered == seat
        return "" if tied else f"there is no alliance or offer with faction {other}."
    if other == faction.ally:
        return f"faction {other} is an ally."
    return "the last two factions cannot ally." if kind == "ally" and len(alive) < 3 else ""


def obey(galaxy: Galaxy, seat: int, order: Action) -> None:
    """Carry out an order that has no `fault`."""
    faction = galaxy.factions[seat]
    match order:
        case {"order": "send", "planet": index, "target": target, "percent": percent}:
            galaxy.launch(index, target, rules.share_of(galaxy.planets[index].ships, percent))
        case {"order": "route", "planet": index, "target": target}:
            galaxy.planets[index].route = target
        case {"order": "upgrade", "planet": index, "upgrade": upgrade}:
            galaxy.planets[index].ships -= rules.UPGRADE_COST
            galaxy.planets[index].upgrade = upgrade
        case {"order": "research", "topic": topic}:
            faction.topic = topic
        case {"order": "rival", "faction": other}:
            faction.rival = other
        case {"order": "ally", "faction": other} if galaxy.factions[other].offered == seat:
            _join(galaxy, seat, other)
        case {"order": "ally", "faction": other}:
            faction.offered, faction.offer_ends = other, galaxy.tick + rules.OFFER_TICKS
        case {"order": "refuse", "faction": other}:
            if faction.ally == other:
                galaxy.part(seat)
            for maker, taker in (seat, other), (other, seat):
                if galaxy.factions[maker].offered == taker:
                    galaxy.factions[maker].offered = NOBODY


def _join(galaxy: Galaxy, first: int, second: int) -> None:
    galaxy.part(first)
    galaxy.part(second)
    for seat, other in (first, second), (second, first):
        faction = galaxy.factions[seat]
        faction.ally, faction.offered = other, NOBODY
        if faction.rival == other:
            faction.rival = NOBODY
