"""What a replay leaves out: what each seat observed, printed and was refused, and how long it took."""

import base64
import io
import json
import zipfile
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from humanness.arena.contract import Play
from humanness.arena.replay import Replay

MAX_OBSERVED = 100 * 10**6  # characters, in all. Later observations are left out
_MOST_NUMBERS = 2000  # of one array that is written out


@dataclass
class SeatJournal:
    """Each mapping is by tick."""

    observed: dict[int, str] = field(default_factory=dict)  # as JSON
    ms: dict[int, float] = field(default_factory=dict)
    printed: dict[int, str] = field(default_factory=dict)
    refused: dict[int, str] = field(default_factory=dict)
    failure: str = ""  # which ended the match


@dataclass
class Journal:
    game: str
    map: str
    seed: int
    seats: list[SeatJournal]
    replay: Replay | None = None  # up to a failure, if there was one. None if that came before any tick

    @property
    def failed(self) -> bool:
        return any(seat.failure for seat in self.seats)

    def to_bytes(self) -> bytes:
        fields = vars(self) | {"seats": [vars(seat) for seat in self.seats], "replay": None}
        with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr("journal.json", json.dumps(fields))
            archive.writestr("replay", self.replay.to_bytes() if self.replay else b"", zipfile.ZIP_STORED)
        return packed.getvalue()

    @classmethod
    def from_bytes(cls, packed: bytes) -> "Journal":
        with zipfile.ZipFile(io.BytesIO(packed)) as archive:
            fields, replay = json.loads(archive.read("journal.json")), archive.read("replay")
        seats = [
            SeatJournal(
                failure=seat.pop("failure"),
                **{key: {int(tick): value for tick, value in ticks.items()} for key, ticks in seat.items()},
            )
            for seat in fields["seats"]
        ]
        return cls(**fields | {"seats": seats, "replay": Replay.from_bytes(replay) if replay else None})


def _plain(value: Any) -> Any:
    """A large array becomes a picture if it is one, and otherwise a description."""
    array = np.asarray(value)
    if array.size <= _MOST_NUMBERS:
        return array.tolist()
    about = f"{' × '.join(map(str, array.shape))} of {array.dtype}, from {array.min():g} to {array.max():g}"
    if array.dtype != np.uint8 or array.ndim < 2 or array.shape[2:] not in ((), (3,)):
        return about
    from PIL import Image  # which few matches need

    picture = Image.fromarray(array)
    picture.thumbnail((160, 160))
    picture.save(jpeg := io.BytesIO(), "JPEG")
    return {"$picture": base64.b64encode(jpeg.getvalue()).decode(), "about": about}


class Onlooker:
    """Fills in what the game knows. Call `look` before each tick, and once more after the last."""

    def __init__(self, journal: Journal) -> None:
        self._seats = journal.seats
        self._room = MAX_OBSERVED
        self._refusals = [0] * len(journal.seats)

    def look(self, play: Play) -> None:
        for index, seat in enumerate(self._seats):
            if lines := play.ignored(index)[self._refusals[index] :]:
                seat.refused[play.tick - 1] = "\n".join(lines)
                self._refusals[index] += len(lines)
        for index in play.acting() if self._room > 0 and not play.over else ():
            text = json.dumps(play.observe(index), default=_plain, separators=(",", ":"))
            self._seats[index].observed[play.tick] = text
            self._room -= len(text)
