"""Writes an arena as a PWAD with one UDMF map, for which the engine builds its own nodes."""

import math
import struct

from arena.duel.maps import Arena
from arena.duel.rules import THINGS

PLAYER_START, DEATHMATCH_START = 1, 11
_ALWAYS = dict.fromkeys(("skill1", "skill2", "skill3", "skill4", "skill5", "single", "coop", "dm"), "true")


def _entry(kind: str, /, **fields: object) -> str:
    return f"{kind} {{ {' '.join(f'{key} = {value};' for key, value in fields.items())} }}"


def _thing(number: int | None, x: int, y: int) -> str:
    inwards = round(math.degrees(math.atan2(-y, -x)) / 45) * 45 % 360
    return _entry("thing", x=float(x), y=float(y), angle=inwards, type=number, **_ALWAYS)


def _textmap(arena: Arena) -> str:
    corners = {wall[:2]: index for index, (wall, _) in enumerate(arena.faces)}
    entries = ['namespace = "zdoom";']
    entries += [_entry("vertex", x=float(x), y=float(y)) for x, y in corners]
    for index, (wall, texture) in enumerate(arena.faces):
        entries.append(_entry("linedef", v1=index, v2=corners[wall[2:]], sidefront=index, blocking="true"))
        entries.append(_entry("sidedef", sector=0, texturemiddle=f'"{texture}"'))
    entries.append(
        _entry(
            "sector",
            heightceiling=arena.height,
            texturefloor=f'"{arena.floor}"',
            textureceiling=f'"{arena.ceiling}"',
            lightlevel=208,
        )
    )
    entries.append(_thing(PLAYER_START, *arena.starts[0]))
    entries += [_thing(DEATHMATCH_START, x, y) for x, y in arena.starts]
    entries += [_thing(THINGS[name][2], x, y) for name, x, y in arena.items]
    return "\n".join(entries)


def build_wad(arena: Arena) -> bytes:
    lumps = {b"MAP01": b"", b"TEXTMAP": _textmap(arena).encode(), b"ENDMAP": b""}
    header_size = 12
    body = directory = b""
    for name, content in lumps.items():
        directory += struct.pack("<ii8s", header_size + len(body), len(content), name)
        body += content
    return struct.pack("<4sii", b"PWAD", len(lumps), header_size + len(body)) + body + directory
