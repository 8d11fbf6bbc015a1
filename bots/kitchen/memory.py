"""What the mimic's network is told: all that the clone's is, what the cook remembers, and what the planner would do."""

from collections import deque
from functools import lru_cache
from typing import Any

from .chores import Chore, Chores
from .clone import features_for
from .features import OPTIONS
from .floor import STEPS, USE, Cell, Floor, Pose, beside, floor_of
from .planner import TRUST, Planner
from .scene import ONIONS, Scene

MOVES = ("step", "return", "turn", "push", "bump")  # a return is a step straight back, with nothing done
WORK = ("fetch", "put down", "pick up", "fill", "ladle", "serve")
EFFECTS = (*MOVES, *WORK, "waste", "pause")
_IS = {effect: [effect == each for each in EFFECTS] for effect in EFFECTS}
_ROUGHLY = {effect: [*_IS[effect][: len(MOVES)], effect in WORK, effect == "waste"] for effect in EFFECTS}
_WHICH = {option: [option == way for way in STEPS] for option in OPTIONS}
_TICKS, _KEYS = 8, 4  # that are remembered one by one
_FADING = (0.1, 0.02)  # how fast the two running shares of pauses forget
_CELLS = 16  # of floor that a map may have


@lru_cache(maxsize=1_000)
def _over(count: int, *limits: int) -> tuple[bool, ...]:
    return tuple(count >= limit for limit in limits)


@lru_cache(maxsize=20_000)
def _course(floor: Floor, pose: Pose, chore: Chore | None, partner: Cell) -> tuple[tuple[bool, ...], ...]:
    """For each option: does it lead to the chore, or there round the partner, or away, or does it arrive?"""
    if not chore:
        return ((False,) * 4,) * len(OPTIONS)
    steps, around = floor.distance(pose, chore.target), floor.distance(pose, chore.target, partner)
    rows = []
    for way in STEPS:
        after = floor.after(pose, way)
        left = floor.distance(after, chore.target)
        rows.append(
            (left < steps, floor.distance(after, chore.target, partner) < around, left > steps, not left)
        )
    return (*rows, *[(not steps and now, False, False, not steps) for now in (chore.now, not chore.now)])


class Memory:
    """Follows one cook through a match. On each tick, call `of` and then `did`."""

    def __init__(self, info: dict[str, Any], maps: list[str]) -> None:
        self._floor = floor_of(tuple(info["map"]["rows"]))
        self._features, self._planner = features_for(info, maps), Planner(info)
        self._spots = {cell: [False] * _CELLS * len(maps) for cell in self._floor.cells}
        if (name := info["map"]["name"]) in maps:
            for index, cell in enumerate(self._floor.cells):
                self._spots[cell][maps.index(name) * _CELLS + index] = True
        self._scene: Scene | None = None
        self._deed: str | None = None
        self._ticks = deque[str | None]([None] * _TICKS, _TICKS)  # here and below, the latest is first
        self._keys = deque[tuple[str | None, str, int]]([(None, "pause", 0)] * _KEYS, _KEYS)
        self._stirs = deque([False] * _KEYS, _KEYS)  # whether the partner changed
        self._habits: dict[tuple[Pose, str | None], tuple[str, int]] = {}  # the last key there, and its pause
        self._trail: list[Cell] = []  # the cells that were left since the hands changed
        self._shares = [0.5] * len(_FADING)
        self._tick = self._paused = self._held = self._partner_held = self._bumps = 0
        self.advice: str | None = None  # the planner's
        self.effects: list[str] = []  # of each option

    def did(self, deed: str | None) -> None:
        assert self._scene
        self._features.did(deed)
        self._deed, self._tick, me = deed, self._tick + 1, self._scene.me
        self._ticks.appendleft(deed)
        self._shares = [
            share + rate * ((not deed) - share) for share, rate in zip(self._shares, _FADING, strict=True)
        ]
        if deed:
            effect = self.effects[OPTIONS.index(deed)]
            self._keys.appendleft((deed, effect, self._paused))
            if effect not in ("push", "waste"):
                self._habits[me.pose, me.holds] = deed, self._paused
        self._paused = 0 if deed else self._paused + 1

    def of(self, scene: Scene) -> tuple[list[float], list[list[float]]]:
        """The situation, and a row for each of `OPTIONS`."""
        self._notice(scene)
        floor, me = self._floor, scene.me
        self.advice = self._planner.choose(scene, self._deed)
        self.effects = [*(self._move(scene, way) for way in STEPS), self._use(scene), "pause"]
        chore = Chores(floor, scene, self._partner_held < TRUST).next()
        habit, pause = self._habits.get((me.pose, me.holds), ("", -1))
        situation, options = self._features.of(scene)
        courses = _course(floor, me.pose, chore, scene.partner.cell)
        for row, option, effect, course in zip(options, OPTIONS, self.effects, courses, strict=True):
            row[:0] = _IS[effect]  # first, so that a place in `EFFECTS` is a place in the row
            row += (*_WHICH[option], *course, option == self.advice, option == habit)
            row += [option == key[0] for key in self._keys]
            row.append(effect == "step" and beside(me.cell, str(option)) in self._trail)
        situation += (
            *self._spots[me.cell],
            *self._rhythm(),
            *_IS[self.effects[len(STEPS)]],
            *_over(floor.distance(me.pose, chore.target) if chore else -1, 0, 1, 2, 3, 5),
            bool(chore and chore.now),
            not self.advice,
            *_over(pause, 0, 1, 2, 4),
            self._paused >= pause >= 0,
            *_over(min(scene.waits.values(), default=0), 1, 2, 4, 8),
        )
        return situation, options

    def _notice(self, scene: Scene) -> None:
        last, self._scene = self._scene or scene, scene
        self._stirs.appendleft(scene.partner != last.partner)
        self._partner_held = self._partner_held + 1 if scene.partner.holds == last.partner.holds else 0
        self._held += 1
        if scene.me.holds != last.me.holds:
            self._held, self._bumps, self._trail = 0, 0, []
        elif scene.me.cell != last.me.cell:
            self._trail = [last.me.cell, *self._trail[:7]]
        if self._deed in STEPS and beside(last.me.cell, str(self._deed)) in self._floor.cells:
            deed, effect, pause = self._keys[0]  # only now is it known whether the way was clear
            blocked = scene.me.cell == last.me.cell
            self._keys[0] = deed, "bump" if blocked else "step" if effect == "bump" else effect, pause
            self._bumps += blocked

    def _rhythm(self) -> list[float]:
        told: list[float] = [*self._shares, *self._stirs, min(self._tick / 1200, 1)]
        for deed in self._ticks:
            told += (deed in STEPS, deed == USE)
        for _, effect, pause in self._keys:
            told += (*_ROUGHLY[effect], *_over(pause, 1, 2, 3, 6))
        return [
            *told,
            *_IS[self._keys[0][1]][len(MOVES) : -2],
            *_over(self._paused, 5, 8, 14, 30),
            *_over(self._held, 2, 4, 8, 16, 32),
            *_over(self._partner_held, 1, 3, 8, 20, 40),
            *_over(self._bumps, 1, 2, 4),
            *_over(len(self._trail), 1, 2, 4),
            self._tick < 10,
            self._tick < 40,
        ]

    def _move(self, scene: Scene, way: str) -> str:
        ahead = beside(scene.me.cell, way)
        if self._floor.marks[ahead] != ".":
            return "push" if way == scene.me.facing else "turn"
        return "bump" if ahead == scene.partner.cell else "return" if ahead in self._trail[:1] else "step"

    def _use(self, scene: Scene) -> str:
        match self._floor.marks[ahead := beside(*scene.me.pose)], scene.me.holds:
            case "O" | "D", None:
                return "fetch"
            case "X", None if ahead in scene.lying:
                return "pick up"
            case "X", str() if ahead not in scene.lying:
                return "put down"
            case "P", "onion" if scene.onions[ahead] < ONIONS:
                return "fill"
            case "P", "dish" if scene.waits.get(ahead) == 0:
                return "ladle"
            case "S", "soup":
                return "serve"
        return "waste"
