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
    scale: float = 1  # above 1 in a larger view

    def px(self, length: float) -> int:
        """A length that is given for the usual size, in whole pixels of this one."""
        return round(length * self.scale)

    def centre(self, x: float, y: float) -> tuple[float, float]:
        return self.left + (x + 0.5) * self.tile, self.top + (y + 0.5) * self.tile

    def tile_at(self, x: int, y: int) -> board.Tile:
        return (x - self.left) // self.tile, (y - self.top) // self.tile


def clip_layout(size: tuple[int, int]) -> Layout:
    scale = size[0] / rules.CLIP_SIZE[0]
    tile = int(38 * scale)
    return Layout(size, (size[0] - board.WIDTH * tile) // 2, round(65 * scale), tile, scale)


CLIP = clip_layout(rules.CLIP_SIZE)
SCREEN = Layout(rules.SCREEN_SIZE, 16, 80, 56)
CLOCK = Box(852, 42, 184, 56)
CARDS = {kind: Box(852, 172 + 90 * index, 184, 82) for index, kind in enumerate(rules.KINDS)}
END = Box(852, 546, 184, 76)
