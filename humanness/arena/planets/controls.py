"""A person's pointer and keys, as orders, and their screen."""

import math
from collections import deque

from humanness.arena.allowance import Allowance
from humanness.arena.contract import Action, Controls, Frame
from humanness.arena.drawing import line
from humanness.arena.lettering import write
from humanness.arena.planets import layout, rules, tutorial
from humanness.arena.planets.galaxy import Galaxy
from humanness.arena.planets.layout import SCREEN, Button, Point
from humanness.arena.planets.notices import Notices
from humanness.arena.planets.orders import fault
from humanness.arena.planets.panel import Shown, State, draw_panel
from humanness.arena.planets.rules import NOBODY
from humanness.arena.planets.scene import Look, Scene, toward
from humanness.arena.planets.sprites import COLOURS, GREY, WHITE

SLACK = 8  # pixels about a planet that count as the planet
AIM = math.radians(25)  # a drag this near a lane's direction means that lane
MAX_WAITING = 8
_LESSONS = {"send": tutorial.SEND, "research": tutorial.RESEARCH, "upgrade": tutorial.UPGRADE}


class PlanetsControls(Controls):
    def __init__(self, galaxy: Galaxy, seat: int, allowance: Allowance, ticks: int) -> None:
        super().__init__()
        self._galaxy, self._seat, self._allowance, self._ticks = galaxy, seat, allowance, ticks
        seats = len(galaxy.factions)
        self._looks = [Look(rules.FACTIONS[other], COLOURS[other], other == seat) for other in range(seats)]
        self._places, self._buttons = layout.places(SCREEN, galaxy.map), layout.buttons(seats, seat)
        self._notices = Notices(galaxy, seat)
        self._waiting: deque[Action] = deque()
        self._pointer: Point = (0, 0)
        self._selected = galaxy.homes[seat]
        self._drag: tuple[str, str] | None = None  # from the selected planet: the mouse button, and the order
        self._shifts: set[str] = set()
        self._percent = 50
        self._panel: tuple[int, Shown, Frame] | None = None

    def point(self, x: int, y: int) -> None:
        self._pointer = x, y

    def key(self, code: str, down: bool) -> None:
        if code in tutorial.SHIFTS:
            (self._shifts.add if down else self._shifts.discard)(code)
        elif code in tutorial.SHARE_KEYS and down:
            self._press(("share", tutorial.SHARE_KEYS[code]))
        elif code in ("Mouse0", "Mouse2") and down:
            self._grab(code)
        elif self._drag and code == self._drag[0]:
            self._drop(self._drag[1])

    def release(self) -> None:
        self._drag = None
        self._shifts.clear()

    def action(self) -> Action:
        """One order a tick. Quicker ones wait their turn, so none is lost to the allowance."""
        while self._waiting and self._allowance.left:
            order = self._waiting.popleft()
            if fault(self._galaxy, self._seat, order):
                self._notices.refuse(order)
                continue
            if "faction" in order:
                self.learnt.add(tutorial.DIPLOMACY)
            elif order.get("target") != NOBODY:
                self.learnt.add(_LESSONS.get(order["order"], tutorial.ROUTE))
            return order
        return {}

    def _planet_pointed_at(self) -> int:
        for index, (place, size) in enumerate(zip(self._places, self._galaxy.chart.sizes, strict=True)):
            if math.dist(place, self._pointer) <= SCREEN.radius(size) + SLACK:
                return index
        return NOBODY

    def _button_pointed_at(self) -> Button | None:
        return next((button for button, box in self._buttons.items() if box.holds(self._pointer)), None)

    def _holds(self, planet: int) -> bool:
        return planet != NOBODY and self._galaxy.planets[planet].owner == self._seat

    def _grab(self, code: str) -> None:
        self._drag = None
        if button := self._button_pointed_at():
            if code == "Mouse0":
                self._press(button)
        elif self._holds(planet := self._planet_pointed_at()):
            self._selected = planet
            self._drag = code, "route" if code == "Mouse2" or self._shifts else "send"

    def _aim(self) -> int:
        """The neighbour that a drag means: the one under the pointer, or else the one that it heads for."""
        lanes, pointed = self._galaxy.chart.lanes[self._selected], self._planet_pointed_at()
        if pointed == self._selected or self._pointer[0] >= layout.PANEL_EDGE:
            return NOBODY
        if pointed in lanes:
            return pointed
        x, y = self._places[self._selected]
        heading = math.atan2(self._pointer[1] - y, self._pointer[0] - x)

        def miss(other: int) -> float:
            across, down = self._places[other]
            return abs(math.remainder(math.atan2(down - y, across - x) - heading, math.tau))

        nearest = min(lanes, key=miss)
        return nearest if miss(nearest) <= AIM else NOBODY

    def _drop(self, kind: str) -> None:
        self._drag, target = None, self._aim()
        order = {"order": kind, "planet": self._selected, "target": target}
        if target != NOBODY:
            self._give(order | {"percent": self._percent} if kind == "send" else order)
        elif kind == "route" and self._planet_pointed_at() == self._selected:
            self._give(order)

    def _press(self, button: Button) -> None:
        kind, what = button
        if kind == "share":
            self._percent = int(what)
            self.learnt.add(tutorial.SHARE)
        else:
            self._give(self._order_of(button))

    def _order_of(self, button: Button) -> Action:
        kind, what = button
        if kind == "research":
            return {"order": kind, "topic": what}
        if kind == "upgrade":
            return {"order": kind, "planet": self._selected, "upgrade": what}
        undoes = kind == "rival" and self._galaxy.factions[self._seat].rival == what
        return {"order": kind, "faction": NOBODY if undoes else what}

    def _give(self, order: Action) -> None:
        if len(self._waiting) < MAX_WAITING:
            self._waiting.append(order)

    def _state(self, button: Button, hovered: Button | None) -> State:
        (kind, what), galaxy = button, self._galaxy
        own = galaxy.factions[self._seat]
        chosen: dict[str, list[object]] = {
            "share": [self._percent],
            "research": [own.topic],
            "upgrade": [galaxy.planets[self._selected].upgrade] if self._holds(self._selected) else [],
            "rival": [own.rival],
            "ally": [own.ally, own.offered],
            "refuse": [],
        }
        if what in chosen[kind]:
            return "on"
        if kind != "share" and fault(galaxy, self._seat, self._order_of(button)):
            return "off"
        if button == hovered:
            return "hovered"
        idle = kind == "research" and not own.topic
        return (
            "urged"
            if idle or (kind == "ally" and galaxy.factions[int(what)].offered == self._seat)
            else "ready"
        )

    def screen(self, phase: float = 1, clock: float | None = None) -> Frame:
        galaxy, hovered = self._galaxy, self._button_pointed_at()
        scene = Scene(SCREEN, galaxy, self._looks)
        for order in self._waiting:
            if order.get("target", NOBODY) != NOBODY and self._holds(order["planet"]):
                scene.arrow(order["planet"], order["target"], GREY)
        self._draw_pointing(scene)
        frame = scene.draw(phase)
        seconds = math.ceil((self._ticks - galaxy.tick) / rules.TICK_RATE)
        states = {button: self._state(button, hovered) for button in self._buttons}
        shown = Shown(seconds, self._notices.current(hovered), states)
        if not self._panel or self._panel[:2] != (galaxy.tick, shown):
            self._panel = galaxy.tick, shown, draw_panel(galaxy, self._seat, self._looks, shown)
        frame[:, layout.PANEL_EDGE :] = self._panel[2]
        return frame

    def _draw_pointing(self, scene: Scene) -> None:
        frame, source, pointed = scene.frame, self._selected, self._planet_pointed_at()
        if self._holds(pointed) and not self._drag:
            scene.circle(pointed, GREY)
        if not self._holds(source):
            return
        scene.circle(source, WHITE)
        if not self._drag:
            return
        target = self._aim()
        for other in self._galaxy.chart.lanes[source]:
            scene.circle(other, *((WHITE, 3) if other == target else (GREY, 1)))
        if target != NOBODY:
            scene.arrow(source, target, WHITE)
            ships = rules.share_of(self._galaxy.planets[source].ships, self._percent)
            start, end = scene.at[source], scene.at[target]
            label = toward(start, end, math.dist(start, end) / 2, -26)
            write(frame, str(ships) if self._drag[1] == "send" else "Route", *label, 20, WHITE, bold=True)
        elif pointed != source:
            rim = toward(scene.at[source], self._pointer, scene.radii[source] + 8)
            line(frame, rim, self._pointer, GREY, 2)
