"""What the games' playstyle measures share."""


def ratio(part: float, whole: float) -> float | None:
    """None where the match gave no occasion for the measure."""
    return part / whole if whole else None
