"""The state of a match, and what time does to it: growth, research, flight and battle."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from humanness.arena.planets import rules
from humanness.arena.planets.maps import DESIGNS, chart
from humanness.arena.planets.rules import NOBODY

# Growth is counted in parts, so that every sum is whole.
_MINUTE = 60 * rules.TICK_RATE
_SHIP = _MINUTE * 100 * 100
BATTLE_TICKS = 4  # for which a battle is remembered, to be drawn


@dataclass(slots=True)
class Planet:
    size: int
    ships: int
    owner: int = NOBODY
    shield: int = 0
    upgrade: str = "balanced"
    route: int = NOBODY
    deploys: int = 0  # the tick at which the route next sends
    ship_parts: int = 0
    shield_parts: int = 0


@dataclass(frozen=True, slots=True)
class Fleet:
    owner: int
    ships: int
    planet: int
    target: int
    left: int  # the tick on which it set out
    arrives: int  # the first tick that begins without it


@dataclass(slots=True)
class Faction:
    planets: int = 1
    levels: dict[str, int] = field(default_factory=lambda: dict.fromkeys(rules.TOP_LEVELS, 0))
    points: dict[str, int] = field(default_factory=lambda: dict.fromkeys(rules.TOP_LEVELS, 0))
    topic: str | None = None
    rival: int = NOBODY
    ally: int = NOBODY
    offered: int = NOBODY  # to whom it has offered an alliance
    offer_ends: int = 0

    def progress(self, topic: str) -> int:
        """Per cent of the next level."""
        return 100 * self.points[topic] // rules.research_cost(topic, self.levels[topic])


@dataclass(frozen=True, slots=True)
class Battle:
    tick: int
    planet: int
    attacker: int
    taken: bool


class Galaxy:
    def __init__(self, map_name: str, seats: int) -> None:
        self.map, self.chart = map_name, chart(map_name)
        self.homes = DESIGNS[map_name].homes[seats]
        self.tick = 0
        self.planets = [Planet(size, rules.NEUTRAL_SHIPS[size]) for size in self.chart.sizes]
        self.fleets: list[Fleet] = []
        self.factions = [Faction() for _ in range(seats)]
        self.battles: list[Battle] = []
        for seat, home in enumerate(self.homes):
            self.planets[home] = Planet(self.chart.sizes[home], rules.HOME_SHIPS, seat, rules.HOME_SHIELD)

    def alive(self) -> list[int]:
        return [seat for seat, faction in enumerate(self.factions) if faction.planets]

    def friends(self, seat: int, other: int) -> bool:
        return other != NOBODY and other in (seat, self.factions[seat].ally)

    def hostile(self, fleet: Fleet) -> bool:
        """Whether it is bound for another side's planet. A neutral one is no side's."""
        owner = self.planets[fleet.target].owner
        return owner != NOBODY and not self.friends(fleet.owner, owner)

    def ships(self) -> list[int]:
        """By seat, on planets and in flight."""
        totals = [0] * (len(self.factions) + 1)  # the neutrals' fall on the last
        for planet in self.planets:
            totals[planet.owner] += planet.ships
        for fleet in self.fleets:
            totals[fleet.owner] += fleet.ships
        return totals[:-1]

    def launch(self, index: int, target: int, ships: int) -> None:
        planet = self.planets[index]
        planet.ships -= ships
        ticks = rules.travel_ticks(
            self.chart.lanes[index][target], self.factions[planet.owner].levels["warp"]
        )
        self.fleets.append(Fleet(planet.owner, ships, index, target, self.tick, self.tick + ticks))

    def part(self, seat: int) -> None:
        """End its alliance, if it has one."""
        faction = self.factions[seat]
        if faction.ally != NOBODY:
            self.factions[faction.ally].ally = faction.ally = NOBODY

    def pass_tick(self) -> None:
        self._deploy()
        self._grow()
        self.tick += 1
        self._land()
        for faction in self.factions:
            if faction.offer_ends <= self.tick:
                faction.offered = NOBODY

    def _deploy(self) -> None:
        for index, planet in enumerate(self.planets):
            if planet.route != NOBODY and planet.deploys <= self.tick:
                planet.deploys = self.tick + rules.DEPLOY_TICKS
                if planet.ships:
                    self.launch(index, planet.route, planet.ships)

    def _grow(self) -> None:
        points = [rules.BASE_POINTS] * len(self.factions)
        for planet in self.planets:
            if planet.owner == NOBODY:
                continue
            size, upgrade, levels = planet.size, planet.upgrade, self.factions[planet.owner].levels
            points[planet.owner] += size * rules.POINTS_A_SIZE[upgrade]
            skill = 100 + rules.SHIPS_BONUS * levels["ships"]
            planet.ship_parts += rules.SHIPS_A_MINUTE[size] * rules.SHIPS_PERCENT[upgrade] * skill
            if planet.ship_parts >= _SHIP:
                planet.ship_parts -= _SHIP
                planet.ships += 1
            if planet.shield < rules.SHIELD_A_LEVEL[size] * levels["shields"]:
                gained, planet.shield_parts = divmod(
                    planet.shield_parts + rules.SHIELD_A_MINUTE[upgrade], _MINUTE
                )
                planet.shield += gained
        for faction, gained in zip(self.factions, points, strict=True):
            if topic := faction.topic:
                faction.points[topic] += gained
                if faction.points[topic] >= rules.research_cost(topic, faction.levels[topic]):
                    faction.levels[topic] += 1
                    faction.points[topic], faction.topic = 0, None

    def _land(self) -> None:
        self.battles = [battle for battle in self.battles if battle.tick + BATTLE_TICKS > self.tick]
        landing = [fleet for fleet in self.fleets if fleet.arrives <= self.tick]
        if not landing:
            return
        self.fleets = [fleet for fleet in self.fleets if fleet.arrives > self.tick]
        attackers: dict[int, Counter[int]] = defaultdict(Counter)
        for fleet in landing:
            planet = self.planets[fleet.target]
            if self.friends(fleet.owner, planet.owner):
                planet.ships += fleet.ships
            else:
                attackers[fleet.target][fleet.owner] += fleet.ships
        for index, forces in attackers.items():
            self._fight(index, forces)
        for seat, faction in enumerate(self.factions):
            if attackers and not faction.planets:
                self._eliminate(seat)

    def _fight(self, index: int, forces: Counter[int]) -> None:
        """Sides that land together fight each other first, so that no seat gains by its number."""
        sides: Counter[int] = Counter()
        for seat, ships in forces.most_common():  # an alliance goes by its larger force, or its earlier
            ally = self.factions[seat].ally
            sides[ally if ally in sides else seat] += ships
        (seat, ships), *others = sides.most_common(2)
        ships -= others[0][1] if others else 0
        planet = self.planets[index]
        absorbed = min(ships, planet.shield)
        planet.shield -= absorbed
        planet.ships -= ships - absorbed
        self.battles.append(Battle(self.tick, index, seat, planet.ships < 0))
        if planet.ships < 0:
            if planet.owner != NOBODY:
                self.factions[planet.owner].planets -= 1
            self.factions[seat].planets += 1
            self.planets[index] = Planet(planet.size, -planet.ships, seat)

    def _eliminate(self, seat: int) -> None:
        self.part(seat)
        self.fleets = [fleet for fleet in self.fleets if fleet.owner != seat]
        gone = self.factions[seat]
        gone.topic, gone.rival, gone.offered = None, NOBODY, NOBODY
        two_left = len(self.alive()) < 3
        for faction in self.factions:
            if faction.rival == seat:
                faction.rival = NOBODY
            if faction.offered == seat or two_left:
                faction.offered = NOBODY
