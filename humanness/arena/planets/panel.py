"""Draws the panel beside a person's map: the factions, and the buttons."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

import cv2
import numpy as np

from humanness.arena.contract import Frame
from humanness.arena.drawing import Colour, card, ring
from humanness.arena.lettering import write
from humanness.arena.planets import layout, rules
from humanness.arena.planets.galaxy import Galaxy
from humanness.arena.planets.layout import LEFT, RIGHT, Box, Button
from humanness.arena.planets.rules import NOBODY
from humanness.arena.planets.scene import Look, fill, mix, power_bar
from humanness.arena.planets.sprites import GREY, SPACE, WHITE, icon, stamp

State = Literal["off", "ready", "hovered", "urged", "on"]
_PANEL, _DIM = (22, 26, 46), (92, 99, 124)
_FACES: dict[State, tuple[Colour, Colour]] = {
    "off": ((29, 33, 56), _DIM),
    "ready": ((48, 55, 88), WHITE),
    "hovered": ((72, 82, 126), WHITE),
    "urged": ((36, 104, 84), WHITE),
    "on": ((226, 232, 246), SPACE),
}
_LABELS = {"auto_deploy": "Routes"}


class Shown(NamedTuple):
    """What the panel shows beyond the state of the match."""

    seconds: int
    notice: str
    states: Mapping[Button, State]


def _rounded(frame: Frame, box: Box, colour: Colour) -> None:
    card(frame, (box.left, box.top, box.left + box.width - 1, box.top + box.height - 1), colour, 5)


def draw_panel(galaxy: Galaxy, seat: int, looks: Sequence[Look], shown: Shown) -> Frame:
    """The part of the screen from `layout.PANEL_EDGE` on."""
    width, height = rules.SCREEN_SIZE
    frame = np.empty((height, width, 3), np.uint8)
    fill(frame, Box(layout.PANEL_EDGE, 0, width, height), _PANEL)
    own = looks[seat]
    stamp(frame, icon(own.emblem, 12, own.colour), LEFT + 14, 24)
    write(frame, f"You are {own.emblem}", LEFT + 36, 24, 22, own.colour, "lm", True)
    write(frame, f"{shown.seconds // 60}:{shown.seconds % 60:02}", RIGHT, 24, 22, WHITE, "rm", True)
    power_bar(frame, Box(LEFT, 46, RIGHT - LEFT, 14), galaxy, looks, range(len(looks)))
    for other, ships in enumerate(galaxy.ships()):
        _faction(frame, galaxy, other, ships, looks)
    if shown.notice:
        _rounded(frame, layout.NOTICE, (70, 60, 24))
        write(frame, shown.notice, *layout.NOTICE.middle, 16, WHITE)
    for title, top in (
        ("Research", layout.RESEARCH_TOP),
        (f"Upgrade the selected planet: {rules.UPGRADE_COST} ships", layout.UPGRADE_TOP),
        ("Share of ships to send, %", layout.SHARE_TOP),
    ):
        write(frame, title, LEFT, top - 12, 15, GREY, "lm")
    for button, box in layout.buttons(len(looks), seat).items():
        _button(frame, galaxy, seat, button, box, shown.states[button])
    return frame[:, layout.PANEL_EDGE :]


def _faction(frame: Frame, galaxy: Galaxy, seat: int, ships: int, looks: Sequence[Look]) -> None:
    faction, look, top = galaxy.factions[seat], looks[seat], layout.ROWS_TOP + layout.ROW_HEIGHT * seat
    if look.own:
        _rounded(frame, Box(LEFT - 6, top, RIGHT - LEFT + 10, 40), mix(_PANEL, look.colour, 0.14))
        write(frame, "You", 884, top + 20, 17, look.colour, bold=True)
    colour = look.colour if faction.planets else mix(_PANEL, look.colour, 0.55)
    stamp(frame, icon(look.emblem, 11, colour), LEFT + 12, top + 20)
    write(frame, look.emblem, LEFT + 34, top + 11, 17, colour, "lm", True)
    if not faction.planets:
        write(frame, "Out", LEFT + 34, top + 30, 15, GREY, "lm")
        return
    figures = (
        ("planets", faction.planets, 41),
        ("ships", ships, 91),
        ("research", sum(faction.levels.values()), 155),
    )
    for name, figure, across in figures:
        stamp(frame, icon(name, 6, GREY), LEFT + across, top + 30)
        write(frame, str(figure), LEFT + across + 11, top + 30, 15, WHITE, "lm")
    for name, other, across in ("rival", faction.rival, 122), ("ally", faction.ally, 168):
        if other != NOBODY:
            stamp(frame, icon(name, 8, WHITE), LEFT + across, top + 11)
            stamp(frame, icon(looks[other].emblem, 7, looks[other].colour), LEFT + across + 19, top + 11)


def _button(frame: Frame, galaxy: Galaxy, seat: int, button: Button, box: Box, state: State) -> None:
    (kind, what), (face, ink), (x, y) = button, _FACES[state], box.middle
    _rounded(frame, box, face)
    if kind == "share":
        write(frame, str(what), x, y, 15, ink, bold=state == "on")
    elif isinstance(what, int):
        stamp(frame, icon(kind, 10, ink), x, y)
    else:
        stamp(frame, icon(what, 10, ink), x, box.top + 17)
        write(frame, _LABELS.get(what, what.title()), x, box.top + 39, 15, ink)
    if kind == "research":
        faction, topic = galaxy.factions[seat], str(what)
        top = rules.TOP_LEVELS[topic]
        for level in range(top):
            centre = x + 13 * (level - (top - 1) / 2), box.top + 53
            ring(frame, centre, 3, ink if level < faction.levels[topic] else mix(face, ink, 0.25), cv2.FILLED)
        done = (box.width - 10) * faction.progress(topic) // 100
        fill(frame, Box(box.left + 5, box.top + 60, done, 4), ink)
