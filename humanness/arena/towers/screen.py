"""What only a person sees: the clock, the buttons, and what the selected unit can do."""

import math
from collections.abc import Collection

from humanness.arena.contract import Frame
from humanness.arena.lettering import write
from humanness.arena.towers import art, board, rules
from humanness.arena.towers.art import plate, stamp
from humanness.arena.towers.battle import Battle, Unit
from humanness.arena.towers.layout import CARDS, CLOCK, END, SCREEN, Box
from humanness.arena.towers.pictures import Scene, badge, bar

_PREY = {"pikeman": "knight", "archer": "pikeman", "knight": "archer", "ram": "tower"}
_LIT, _HOVERED, _SELECTED = (52, 78, 108), (68, 102, 140), (64, 200, 255)
_HURRY = 8  # seconds left, at which the clock turns gold


def screen(
    battle: Battle,
    seat: int,
    selected: Unit | None,
    pointer: tuple[int, int],
    phase: float,
    clock: float | None,
) -> Frame:
    scene, acting = Scene(battle, seat, phase, SCREEN), battle.seat == seat and not battle.decided
    frame, tile, hovered = scene.frame, SCREEN.tile, SCREEN.tile_at(*pointer)
    units = battle.sides[seat].units if acting else []
    spent = frozenset(unit.id for unit in units if not any(battle.options(unit)))
    stands, strikes = battle.options(selected) if selected else ({}, {})
    for stand in stands:
        opacity = 0.75 if stand == hovered else 0.3
        stamp(frame, plate(art.OWN_PALE, tile - 6, tile - 6), *SCREEN.centre(*stand), opacity)
    for target in strikes:
        stamp(frame, plate(art.HURT, tile + 2, tile + 2), *SCREEN.centre(*target))
    if len(path := strikes.get(hovered, ())) > 1:
        stamp(frame, art.ring(art.WHITE, tile - 16), *SCREEN.centre(*path[-1]))
    if selected:
        stamp(frame, plate(_SELECTED, tile + 2, tile + 2), *SCREEN.centre(*selected.tile))
    scene.pieces(spent, numbers=True)
    if selected:
        _forecasts(frame, battle, selected, strikes, hovered)
    _clock(frame, acting, clock)
    _shop(frame, battle, seat, battle.recruitable() if acting else (), pointer)
    _button(frame, END, acting, pointer)
    write(frame, "End turn", END.x, END.y - 10, 26, art.WHITE if acting else art.GREY, bold=True)
    write(frame, "Space", END.x, END.y + 20, 16, art.OWN if acting else art.GREY)
    return frame


def _forecasts(
    frame: Frame, battle: Battle, unit: Unit, strikes: dict[board.Tile, board.Path], hovered: board.Tile
) -> None:
    for target, path in strikes.items():
        dealt, taken = battle.blows(unit, path[-1], target)
        for tile, points in ((target, dealt), (unit.tile, taken * (target == hovered))):
            badge(frame, *SCREEN.centre(tile[0] - 0.22, tile[1] - 0.38), points)


def _button(frame: Frame, box: Box, enabled: bool, pointer: tuple[int, int]) -> None:
    colour = (_HOVERED if box.holds(*pointer) else _LIT) if enabled else (32, 38, 47)
    stamp(frame, plate(colour, box.width, box.height), box.x, box.y)


def _clock(frame: Frame, acting: bool, clock: float | None) -> None:
    paper, ink = (art.OWN, art.OWN_DEEP) if acting else (art.ENEMY_DEEP, art.ENEMY)
    if acting and clock is not None and clock < _HURRY:
        paper = art.GOLD
    left = CLOCK.x - CLOCK.width / 2 + 12
    stamp(frame, plate(paper, CLOCK.width, CLOCK.height), CLOCK.x, CLOCK.y)
    write(frame, "Your turn" if acting else "Their turn", left, CLOCK.y - 7, 22, ink, "lm", bold=True)
    if clock is not None:
        write(frame, str(max(0, math.ceil(clock))), left + 160, CLOCK.y - 7, 24, ink, "rm", bold=True)
        bar(frame, left, CLOCK.y + 16, 160, 6, clock / rules.TURN_SECONDS, art.WHITE if acting else art.ENEMY)


def _shop(
    frame: Frame, battle: Battle, seat: int, for_sale: Collection[str], pointer: tuple[int, int]
) -> None:
    side, left = battle.sides[seat], CLOCK.x - CLOCK.width // 2
    stamp(frame, art.coin(28), left + 16, 102)
    write(frame, str(side.gold), left + 36, 102, 26, art.GOLD, "lm", bold=True)
    write(frame, f"+{side.income}", left + 72, 103, 18, art.GOLD, "lm")
    for index in range(rules.MAX_UNITS):
        colour = art.OWN if index < len(side.units) else art.SLATE
        stamp(frame, plate(colour, 12, 12), left + 116 + 15 * index, 102)
    for number, (kind, box) in enumerate(CARDS.items(), 1):
        enabled = kind in for_sale
        ink, opacity = (art.WHITE, 1.0) if enabled else (art.GREY, 0.45)
        _button(frame, box, enabled, pointer)
        stamp(frame, art.token(kind, True, 52), left + 33, box.y, opacity)
        write(frame, kind.title(), left + 66, box.y - 20, 20, ink, "lm", bold=True)
        write(frame, str(number), left + 172, box.y - 26, 16, art.GREY)
        stamp(frame, art.coin(18), left + 75, box.y + 16, opacity)
        cost = str(rules.KINDS[kind].cost)
        write(frame, cost, left + 88, box.y + 16, 20, art.GOLD if enabled else ink, "lm", bold=True)
        write(frame, ">", left + 129, box.y + 14, 24, ink, bold=True)
        prey = art.tower(False, 36) if kind == "ram" else art.token(_PREY[kind], False, 36)
        stamp(frame, prey, left + 158, box.y + 16, opacity)
