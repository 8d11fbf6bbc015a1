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
    if not left or not 2 < len(codes) <= 6:  # then the rows read across both pads
        columns = 1 if len(codes) <= 2 else 2 if len(codes) <= 8 else 3
        left = [code for n, code in enumerate(codes) if n // columns % 2 == 0]
    sides = left, [code for code in codes if code not in left]
    return [[Button(code, LABELS[code], does.get((code,), "")) for code in side] for side in sides]
