"""Draws the map as it stands, for a clip or for a person."""

import math
import random
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from humanness.arena.contract import Frame
from humanness.arena.drawing import Colour, line, polygon, ring
from humanness.arena.lettering import write
from humanness.arena.planets import rules
from humanness.arena.planets.galaxy import BATTLE_TICKS, Fleet, Galaxy
from humanness.arena.planets.layout import Box, Point, Stage, places
from humanness.arena.planets.maps import chart
from humanness.arena.planets.rules import NOBODY
from humanness.arena.planets.sprites import SHIELD, SPACE, WHITE, badge, globe, halo, icon, stamp

LANE = (76, 86, 124)
_FULL_SHIELD = rules.SHIELD_A_LEVEL[rules.LARGE] * rules.TOP_LEVELS["shields"]


class Look(NamedTuple):
    """How one faction is drawn."""

    emblem: str
    colour: Colour
    own: bool


def mix(first: Colour, second: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(first, second, strict=True))
    return red, green, blue


def toward(start: Point, end: Point, ahead: float, aside: float = 0) -> Point:
    length = math.dist(start, end) or 1
    x, y = (end[0] - start[0]) / length, (end[1] - start[1]) / length
    return start[0] + x * ahead - y * aside, start[1] + y * ahead + x * aside


def arrowhead(frame: Frame, start: Point, end: Point, ahead: float, size: float, colour: Colour) -> None:
    corners = [(ahead + size, 0), (ahead - size / 3, size * 0.8), (ahead - size / 3, -size * 0.8)]
    polygon(frame, [toward(start, end, *corner) for corner in corners], colour)


def fill(frame: Frame, box: Box, colour: Colour) -> None:
    if box.width > 0:
        cv2.rectangle(frame, box, colour, cv2.FILLED)


@lru_cache(10)
def _backdrop(stage: Stage, map_name: str) -> Frame:
    width, height = stage.size
    dice = random.Random(map_name)
    clouds = np.array([dice.random() ** 3 for _ in range(6 * 6 * 2)], np.float32).reshape(6, 6, 2)
    tints = np.array([(16, 6, 26), (0, 12, 22)], np.float32)
    sky = cv2.resize(clouds, stage.size, interpolation=cv2.INTER_CUBIC).clip(0, 1) @ tints + SPACE
    frame = sky.astype(np.uint8)
    for _ in range(int(width * height / stage.scale**2) // 2200):
        star = dice.random() * width, dice.random() * height
        ring(
            frame,
            star,
            stage.scale * dice.random() ** 3,
            mix(SPACE, WHITE, 0.15 + 0.3 * dice.random()),
            cv2.FILLED,
        )
    at = places(stage, map_name)
    for planet, lanes in enumerate(chart(map_name).lanes):
        for other in lanes:
            if other > planet:
                line(frame, at[planet], at[other], LANE, stage.px(2))
    return frame


def power_bar(frame: Frame, box: Box, galaxy: Galaxy, looks: Sequence[Look], order: Sequence[int]) -> None:
    """The balance of power: each faction's share of the planets. The neutrals' is the gap before the last."""
    fill(frame, box, (40, 45, 66))
    each, left = box.width / len(galaxy.planets), float(box.left)
    for seat in order:
        width, look = each * galaxy.factions[seat].planets, looks[seat]
        if seat == order[-1]:
            left = box.left + box.width - width
        part = Box(round(left), box.top, round(left + width) - round(left) - 2, box.height)
        fill(frame, part, look.colour)
        if not look.own:
            inner = Box(part.left + 2, part.top + 2, part.width - 4, part.height - 4)
            fill(frame, inner, mix(SPACE, look.colour, 0.2))
        left += width


class Scene:
    """One picture of the map. With `brief`, it leaves out what a clip on a phone has no room for."""

    def __init__(self, stage: Stage, galaxy: Galaxy, looks: Sequence[Look], brief: bool = False) -> None:
        self._stage, self._galaxy, self._looks, self._brief = stage, galaxy, looks, brief
        self._px = stage.px
        self.at = places(stage, galaxy.map)
        self.radii = [stage.radius(size) for size in galaxy.chart.sizes]
        self.frame = _backdrop(stage, galaxy.map).copy()

    def draw(self, phase: float) -> Frame:
        galaxy = self._galaxy
        now = galaxy.tick - 1 + phase
        for index, planet in enumerate(galaxy.planets):
            if planet.route != NOBODY:
                look = self._looks[planet.owner]
                self.arrow(index, planet.route, mix(LANE, look.colour, 0.75 if look.own else 0.5))
        for battle in galaxy.battles:
            age = (now - battle.tick + 1) / BATTLE_TICKS
            colour = mix(self._looks[battle.attacker].colour, SPACE, 0.9 * age)
            reach = self.radii[battle.planet] + self._px(2) + age * self._px(18 if battle.taken else 7)
            ring(self.frame, self.at[battle.planet], reach, colour, self._px(3 if battle.taken else 2))
        for index in range(len(galaxy.planets)):
            self._planet(index)
        for fleet in galaxy.fleets:
            self._fleet(fleet, now)
        return self.frame

    def arrow(self, planet: int, target: int, colour: Colour) -> None:
        start, end = self.at[planet], self.at[target]
        tip = math.dist(start, end) - self.radii[target] - self._px(14)
        line(self.frame, toward(start, end, self.radii[planet]), toward(start, end, tip), colour, self._px(2))
        arrowhead(self.frame, start, end, tip, self._px(9), colour)

    def circle(self, planet: int, colour: Colour, width: int = 2) -> None:
        stamp(self.frame, halo(self.radii[planet] + 9, colour, width), *self.at[planet])

    def _planet(self, index: int) -> None:
        frame, planet, px = self.frame, self._galaxy.planets[index], self._px
        (x, y), radius = self.at[index], self.radii[index]
        size = self._stage.type_size + planet.size - 2 - (3 + 2 * self._brief) * (planet.ships > 99)
        text = str(planet.ships) if planet.ships < 1000 else f"{planet.ships / 1000:.1f}k"
        if planet.owner == NOBODY:
            stamp(frame, globe(radius, None, False), x, y)
            write(frame, text, x, y, px(max(16, size - 2)), (190, 196, 212))
            return
        look = self._looks[planet.owner]
        stamp(frame, globe(radius, look.colour, look.own, self._stage.scale), x, y)
        if planet.shield:
            half = 15 + 165 * planet.shield / _FULL_SHIELD
            cv2.ellipse(frame, (x, y), (radius + px(4),) * 2, -90, -half, half, SHIELD, px(2), cv2.LINE_AA)
        write(frame, text, x, y, px(max(16, size)), SPACE if look.own else WHITE, bold=True)
        corner = 0.75 * radius + px(3)
        if planet.upgrade != "balanced":
            stamp(frame, badge(planet.upgrade, px(10)), x + corner, y + corner)
        if not self._brief or len(self._looks) > 2:
            emblem = icon(look.emblem, px(7 if self._brief else 9), look.colour, True)
            stamp(frame, emblem, x - corner, y - corner)
        if planet.shield and not self._brief:
            write(frame, str(planet.shield), x + corner + 4, y - corner - 4, 14, SHIELD, "lm", True)

    def _fleet(self, fleet: Fleet, now: float) -> None:
        look, start, end = self._looks[fleet.owner], self.at[fleet.planet], self.at[fleet.target]
        first, last = self.radii[fleet.planet], math.dist(start, end) - self.radii[fleet.target]
        # It is gone from the state as its last tick begins, so it has to be there by then.
        ahead = first + (last - first) * (now - fleet.left) / (fleet.arrives - fleet.left - 1)
        px = self._px
        radius = px(
            5 + (1 + 2 * self._brief) * (fleet.ships >= 5) + 2 * (fleet.ships >= 20) + 2 * (fleet.ships >= 60)
        )
        here = toward(start, end, ahead, px(3))
        routed = self._galaxy.planets[fleet.planet].route == fleet.target
        if not routed:
            tail = toward(start, end, max(first, ahead - radius - px(12)), px(3))
            line(self.frame, tail, here, mix(SPACE, look.colour, 0.55), px(3))
        stamp(self.frame, icon(look.emblem, radius + px(1), look.colour, True, not look.own), *here)
        supplies = routed and self._galaxy.planets[fleet.target].owner == fleet.owner
        if not self._brief or (fleet.ships >= 5 and not supplies):
            # The number keeps to the middle of the lane, where it covers no planet's.
            along = min(max(ahead, first + px(8)), last - px(8))
            label = toward(start, end, along, radius + px(16))
            write(self.frame, str(fleet.ships), *label, px(20 if self._brief else 16), look.colour, bold=True)
