"""Where things lie in a picture, in pixels."""

from dataclasses import dataclass

from humanness.arena.towers import board, rules


@dataclass(frozen=True)
class Box:
    x: int  # of its centre
    y: int
    width: int
    height: int

    def holds(self, x: int, y: int) -> bool:
        return abs(x - self.x) <= self.width / 2 and abs(y - self.y) <= self.height / 2


@dataclass(frozen=True)
class Layout:
    size: tuple[int, int]
    left: int  # of the board
    top: int
    tile: int

    def centre(self, x: float, y: float) -> tuple[float, float]:
        return self.left + (x + 0.5) * self.tile, self.top + (y + 0.5) * self.tile

    def tile_at(self, x: int, y: int) -> board.Tile:
        return (x - self.left) // self.tile, (y - self.top) // self.tile


CLIP = Layout(rules.CLIP_SIZE, 9, 65, 38)
SCREEN = Layout(rules.SCREEN_SIZE, 16, 80, 56)
CLOCK = Box(852, 42, 184, 56)
CARDS = {kind: Box(852, 172 + 90 * index, 184, 82) for index, kind in enumerate(rules.KINDS)}
END = Box(852, 546, 184, 76)
