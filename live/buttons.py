"""A game folder's keys as buttons on a touch screen."""

from typing import NamedTuple

from humanness.arena.contract import Game
from humanness.arena.games import GAMES
from humanness.arena.hosted.keys import LABELS

_STEERING = (["ArrowLeft", "ArrowRight"], ["KeyA", "KeyD"])


class Button(NamedTuple):
    code: str
    key: str
    does: str  # when it is pressed alone


def pads(game: Game) -> list[list[Button]]:
    """For the left thumb, which steers if it can, and for the right. None for a built-in game, which has its own."""
    if game.id in GAMES:
        return []
    codes = list(dict.fromkeys(code for lesson in game.lessons for code in lesson.inputs))
    does = {lesson.inputs: lesson.does for lesson in game.lessons}
    left = next((pair for pair in _STEERING if set(pair) <= set(codes)), [])
    if not left or not 2 < len(codes) <= 6:
        codes = [*left, *(code for code in codes if code not in left)]
        left = codes[: (len(codes) + 1) // 2]
    sides = left, [code for code in codes if code not in left]
    return [[Button(code, LABELS[code], does.get((code,), "")) for code in side] for side in sides]
