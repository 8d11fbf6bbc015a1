"""One seat's view in a clip. Whichever the seat, its faction is the solid gold one."""

import cv2

from humanness.arena.contract import Frame, Size
from humanness.arena.lettering import write
from humanness.arena.planets import rules
from humanness.arena.planets.galaxy import Galaxy
from humanness.arena.planets.layout import Box, clip_stage
from humanness.arena.planets.scene import Look, Scene, fill, power_bar
from humanness.arena.planets.sprites import COLOURS, GREY, WHITE, icon, stamp


def clip_frame(galaxy: Galaxy, seat: int, phase: float, size: Size = rules.CLIP_SIZE) -> Frame:
    stage = clip_stage(size)
    px = stage.px
    seats = len(galaxy.factions)
    turns = [(other - seat) % seats for other in range(seats)]
    # Backwards, so that a lone opponent is not blue, which is the colour of the label "Player 1".
    looks = [Look(rules.FACTIONS[turn], COLOURS[-turn], not turn) for turn in turns]
    frame = Scene(stage, galaxy, looks, brief=True).draw(phase)
    fill(frame, Box(0, 0, size[0], px(36)), (22, 26, 46))
    faction = galaxy.factions[seat]
    for index, (topic, level) in enumerate(faction.levels.items()):
        left, busy = px(10 + 50 * index), topic == faction.topic
        stamp(frame, icon(topic, px(10), COLOURS[0] if busy else GREY), left + px(10), px(16))
        write(frame, str(level), left + px(32), px(16), px(22), WHITE if level else GREY, bold=True)
        if busy:
            fill(frame, Box(left, px(30), px(40), px(3)), (70, 76, 104))
            fill(frame, Box(left, px(30), px(40) * faction.progress(topic) // 100, px(3)), COLOURS[0])
    bar = Box(*map(px, (220, 10, 282, 16)))
    power_bar(frame, bar, galaxy, looks, sorted(range(seats), key=turns.__getitem__))
    return frame


def thumbnail(galaxy: Galaxy, seat: int) -> Frame:
    """A bot's `pixels`."""
    small = cv2.resize(clip_frame(galaxy, seat, 1), rules.BOT_SIZE, interpolation=cv2.INTER_AREA)
    return small.astype("uint8", copy=False)
