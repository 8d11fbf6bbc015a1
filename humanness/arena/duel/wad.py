"""Writes an arena as a PWAD with one UDMF map, for which the engine builds its own nodes."""

import math
import struct

from humanness.arena.duel import art
from humanness.arena.duel.maps import Arena, Wall
from humanness.arena.duel.rules import THINGS

PLAYER_START, DEATHMATCH_START = 1, 11
_ALWAYS = dict.fromkeys(("skill1", "skill2", "skill3", "skill4", "skill5", "single", "coop", "dm"), "true")
# At full size, the flare that marks a respawn blinds the respawned player for most of a second.
# A rocket's smoke would hide from a person what a bot still sees.
_ACTORS = b"""
actor SmallFog : TeleportFog replaces TeleportFog { Scale 0.35 }
actor NoSmoke : RocketSmokeTrail replaces RocketSmokeTrail { RenderStyle None }
"""


def _entry(kind: str, /, **fields: object) -> str:
    return f"{kind} {{ {' '.join(f'{key} = {value};' for key, value in fields.items())} }}"


def _thing(number: int | None, x: int, y: int) -> str:
    inwards = round(math.degrees(math.atan2(-y, -x)) / 45) * 45 % 360
    return _entry("thing", x=float(x), y=float(y), angle=inwards, type=number, **_ALWAYS)


def _shade(wall: Wall) -> int:
    """Walls that run different ways are lit differently, or a corner could not be told from a flat face."""
    x1, y1, x2, y2 = wall
    return 0 if y1 == y2 else -64 if x1 == x2 else -32


def _textmap(arena: Arena) -> str:
    corners = {wall[:2]: index for index, (wall, _) in enumerate(arena.faces)}
    entries = ['namespace = "zdoom";']
    entries += [_entry("vertex", x=float(x), y=float(y)) for x, y in corners]
    for index, (wall, texture) in enumerate(arena.faces):
        entries.append(_entry("linedef", v1=index, v2=corners[wall[2:]], sidefront=index, blocking="true"))
        entries.append(_entry("sidedef", sector=0, texturemiddle=f'"{texture}"', light=_shade(wall)))
    entries.append(
        _entry(
            "sector",
            heightceiling=arena.height,
            texturefloor=f'"{arena.floor}"',
            textureceiling=f'"{arena.ceiling}"',
            lightlevel=255,
        )
    )
    entries.append(_thing(PLAYER_START, *arena.starts[0]))
    entries += [_thing(DEATHMATCH_START, x, y) for x, y in arena.starts]
    entries += [_thing(THINGS[name][2], x, y) for name, x, y in arena.items]
    return "\n".join(entries)


def build_wad(arena: Arena) -> bytes:
    surfaces = sorted({arena.floor, arena.ceiling, *(texture for _, texture in arena.faces)})
    lumps = {
        b"MAP01": b"",
        b"TEXTMAP": _textmap(arena).encode(),
        b"ENDMAP": b"",
        b"DECORATE": _ACTORS,
        b"XHAIRS1": art.crosshair(),
        b"XHAIRB1": art.crosshair(),
        b"FF_START": b"",
        **{name.encode(): art.SURFACES[name].pixels() for name in surfaces},
        b"FF_END": b"",
    }
    header_size = 12
    body = directory = b""
    for name, content in lumps.items():
        directory += struct.pack("<ii8s", header_size + len(body), len(content), name)
        body += content
    return struct.pack("<4sii", b"PWAD", len(lumps), header_size + len(body)) + body + directory
