"""The settings by which votes become scores."""

from dataclasses import dataclass

from humanness.scoring.errors import InputError, quote

JUDGE_WEIGHTS = ("none", "attention", "reliability")
LATEST = 2
REACH = 0.82


def check_version(version: object) -> None:
    if version not in (1, LATEST):
        raise InputError(f"The method is 1 (that of release 0.1.0) or 2, not {version!r}.")


@dataclass(frozen=True)
class Method:
    """Without an `fpa_weight`, the kinds of assessment that are present share it evenly.

    Version 1 gives exactly what release 0.1.0 gave, since studies that opened under it keep it. It has no `reach`,
    and no `running` intervals.
    """

    fpa_weight: float | None = None
    judge_weights: str = "none"
    margin: float = 0.1
    version: int = LATEST
    reach: float = REACH  # of the way from the floor to people. 0 turns that test off
    running: bool = False  # widen every interval, so that it holds however often it is looked at

    def __post_init__(self) -> None:
        check_version(self.version)
        if self.fpa_weight is not None and not 0 <= self.fpa_weight <= 1:
            raise InputError(f"The FPA weight must lie between 0 and 1, not {self.fpa_weight:g}.")
        if self.judge_weights not in JUDGE_WEIGHTS:
            raise InputError(
                f"Unknown judge weights {quote(self.judge_weights)}. Use {', '.join(JUDGE_WEIGHTS)}."
            )
        if not 0 <= self.margin < 1:
            raise InputError(
                f"The margin is a share below 1, such as 0.1 for ten points, not {self.margin:g}."
            )
        if not 0 <= self.reach <= 1:
            raise InputError(f"The reach is a share from 0 to 1, such as {REACH}, not {self.reach:g}.")
        if self.version == 1 and self.running:
            raise InputError("Method 1 has no running intervals. Leave out --running, or use method 2.")
