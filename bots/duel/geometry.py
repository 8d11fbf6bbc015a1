"""Points and headings. A heading is in degrees anticlockwise from east, as an observation's `angle` is."""

import math

Point = tuple[float, float]


def heading(start: Point, end: Point) -> float:
    return math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))


def turn_between(angle: float, wanted: float) -> float:
    """The shorter turn from one heading to another. Right is positive, as in an action."""
    return (angle - wanted + 180) % 360 - 180


def towards(start: Point, direction: float, distance: float) -> Point:
    radians = math.radians(direction)
    return start[0] + distance * math.cos(radians), start[1] + distance * math.sin(radians)


def drift(start: Point, velocity: Point, ticks: float) -> Point:
    return start[0] + velocity[0] * ticks, start[1] + velocity[1] * ticks


def clamp(value: float, limit: float) -> float:
    return max(-limit, min(limit, value))
