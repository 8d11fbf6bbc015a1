"""Turns matches into the machine judge's windows. `run` is the child that reads and replays plays files for it."""

from collections.abc import Sequence

from humanness.arena.contract import Game
from humanness.arena.replay import Replay
from humanness.scoring.detection.features import Feature, features_of
from humanness.scoring.detection.windows import Window

CLIP_SECONDS = 20  # as in a study that does not say otherwise
_FEWEST_TICKS = 4  # in which a seat could act, for its window to count


def window_ticks(game: Game, seconds: float = CLIP_SECONDS, speed: float | None = None) -> int:
    return max(round(seconds * (speed or game.clip_speed) * game.tick_rate), _FEWEST_TICKS)


def windows_of(game: Game, replay: Replay, ticks: int) -> list[Window]:
    windows, measures = [], {each.key: Feature(each.label, each.unit) for each in game.measures}
    for number, by_seat in enumerate(game.watch(replay, ticks)):
        for seat, stretch in enumerate(by_seat):
            if len(deeds := [each for each in stretch.deeds if each is not None]) >= _FEWEST_TICKS:
                values = features_of(deeds, None if game.turn_seconds else game.tick_rate)
                values |= {measures[key]: value for key, value in stretch.measures.items() if value is not None}
                windows.append(Window(seat, number * ticks, (number + 1) * ticks - 1, values))
    return windows
