"""What an import may ask of the machine."""

MAX_ROWS = 10_000
MAX_BYTES = 64 * 1024**3
MAX_HOURS = 24
LARGEST_PICTURE = (8192, 4352)  # only their product counts
MAX_PIXELS = LARGEST_PICTURE[0] * LARGEST_PICTURE[1]
MEMORY = 4 * 1024**3


def cpu_seconds(clip_seconds: float) -> int:
    """The fixed part pays for finding the start in a long file without an index."""
    return 300 + round(60 * clip_seconds)


def wall_seconds(clip_seconds: float) -> float:
    return 3 * cpu_seconds(clip_seconds)
