"""What a player's browser may send, and how often."""

import time
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

MAX_CHARACTERS = 200
# A client sends 35 confirmations and at most 125 pointer movements a second. The burst covers a stalled network.
PER_SECOND, BURST = 300, 1500
# Why a page opens its socket: its player asked for a match, or it was in one or in the lobby, or it is a spare
# tab, which takes over only from one that has gone.
Wish = Literal["join", "resume", "spare"]
WISHES: dict[str, Wish] = {wish: wish for wish in get_args(Wish)}


class _Message(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class _Key(_Message):
    type: Literal["key"]
    code: str = Field(max_length=32)
    down: bool


class _Look(_Message):
    type: Literal["look"]
    by: float = Field(ge=-3600, le=3600)


class _Point(_Message):
    type: Literal["point"]
    x: int = Field(ge=0, le=10_000)
    y: int = Field(ge=0, le=10_000)


class _Drawn(_Message):
    type: Literal["drawn"]
    frame: int = Field(ge=0, lt=2**32)


class _Tag(_Message):
    type: Literal["tag"]
    verdict: Literal["human", "bot"]


class _Plain(_Message):
    type: Literal["release", "end_practice", "here"]


_ANY: TypeAdapter[_Message] = TypeAdapter(
    Annotated[_Key | _Look | _Point | _Drawn | _Tag | _Plain, Field(discriminator="type")]
)


class Reader:
    """Checks one connection's messages. Any fault raises ValueError."""

    def __init__(self) -> None:
        self._allowance, self._last = float(BURST), time.monotonic()

    def read(self, text: str | None) -> dict[str, Any]:
        now = time.monotonic()
        self._allowance = min(BURST, self._allowance + (now - self._last) * PER_SECOND) - 1
        self._last = now
        if self._allowance < 0:
            raise ValueError("too many messages")
        if text is None or len(text) > MAX_CHARACTERS:
            raise ValueError("not a short text")
        return _ANY.validate_json(text).model_dump()
