"""Two ways from influences to a decision: a fuzzy set's centre of gravity, and a roll of the dice."""

from collections.abc import Sequence

# Three triangles, each as its peak and half its width. The paper draws its own without numbers. The middle one is
# narrow because the centre of gravity falls on it whenever the outer two are both strong.
TRIANGLES = ((0.25, 0.25), (0.5, 0.1), (0.75, 0.25))


def corners(influences: Sequence[float]) -> list[tuple[float, float]]:
    """The six upper corners of the triangles, each cut off at the height of its influence."""
    return [
        (peak + side * half * (1 - height), height)
        for (peak, half), height in zip(TRIANGLES, influences, strict=True)
        for side in (-1, 1)
    ]


def centre_of_gravity(points: Sequence[tuple[float, float]]) -> float:
    """Equation 6."""
    return sum(x * y for x, y in points) / sum(y for _, y in points)


def defuzz(influences: Sequence[float]) -> int:
    """0, 1 or 2: the triangle that is highest at the centre of gravity."""
    if not any(influences):
        return 1
    centre = centre_of_gravity(corners(influences))
    return min(range(3), key=lambda index: abs(centre - TRIANGLES[index][0]) / TRIANGLES[index][1])


def by_chance(influences: Sequence[float], roll: float) -> int:
    """Each decision has its share of the influences as its chance. `roll` is from 0 to 1."""
    left = roll * sum(influences)
    for index, influence in enumerate(influences):
        left -= influence
        if left < 0:
            return index
    return 0
