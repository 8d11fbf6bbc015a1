"""What the games' playstyle measures share."""

from collections.abc import Mapping
from typing import Any


def ratio(part: float, whole: float) -> float | None:
    """None where the match gave no occasion for the measure."""
    return part / whole if whole else None


def deeds_in(action: Mapping[str, Any]) -> dict[str, float]:
    """An action of any shape, as `Deeds`. A fraction is an amount, and any other value a deed of its own."""
    deeds: dict[str, float] = {}
    for key, value in action.items():
        if isinstance(value, dict):
            deeds |= deeds_in({f"{key}.{name}": part for name, part in value.items()})
        elif isinstance(value, list):
            deeds |= deeds_in({f"{key}[{index}]": part for index, part in enumerate(value)})
        elif not isinstance(value, float):
            deeds[f"chooses {key} {value}"] = 1
        elif value:
            deeds[f"sets {key}"] = value
    return deeds
