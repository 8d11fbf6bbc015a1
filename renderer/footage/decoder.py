"""Runs the decoder's process, and trusts nothing that it sends."""

import logging
import signal
import stat
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Annotated, Any, BinaryIO, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from humanness.process import wire
from humanness.process.supervisor import Child
from renderer.footage import limits
from renderer.footage.faults import Unusable
from renderer.footage.shape import Shape

_LONGEST_HEADER = 4096
_PROGRESS_EVERY = 0.5  # seconds
_NONSENSE = "the decoder failed on it. The video may be damaged."


class _Facts(BaseModel, allow_inf_nan=False):
    width: int = Field(gt=0, lt=2**31)
    height: int = Field(gt=0, lt=2**31)
    rate: float = Field(ge=0)
    seconds: float = Field(gt=0)
    codec: str = Field(pattern=r"^\w{1,40}$")
    hdr: bool
    unfinished: bool


class _Ready(BaseModel):
    type: Literal["ready"]
    lacking: tuple[Literal["Landlock", "seccomp"], ...]


class _Frame(BaseModel):
    type: Literal["frame"]
    repeats: int = Field(gt=0)


class _Done(BaseModel):
    type: Literal["done"]
    facts: _Facts


class _Error(BaseModel):
    type: Literal["error"]
    cause: str


_Message = _Ready | _Frame | _Done | _Error
_MESSAGE: TypeAdapter[_Message] = TypeAdapter(Annotated[_Message, Field(discriminator="type")])


@cache
def _warn_once(lacking: tuple[str, ...]) -> None:
    logging.getLogger(__name__).warning(
        "Videos are decoded without %s, which this system lacks.", " and ".join(lacking)
    )


def opened(path: Path) -> BinaryIO:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise Unusable("this is not a file.")
        if not status.st_size:
            raise Unusable("the file is empty.")
        if status.st_size > limits.MAX_BYTES:
            size = status.st_size / 1024**3
            raise Unusable(f"the file holds {size:.1f} GB. The limit is {limits.MAX_BYTES >> 30} GB.")
        return path.open("rb")
    except FileNotFoundError:
        raise Unusable("the file is missing.") from None
    except OSError as error:
        raise Unusable(f"the file cannot be read: {error.strerror}.") from None


class Decoder:
    """`count` and `facts` are complete once `frames` has run out. `close` ends the process."""

    def __init__(self, file: BinaryIO, start: float, shape: Shape, progress: Callable[[], None]) -> None:
        self.count = 0
        self.facts: dict[str, Any] = {}
        self._shape, self._progress = shape, progress
        self._frame_bytes = shape.width * shape.height * 3 // 2
        self._next_progress = time.monotonic()
        self._deadline = time.monotonic() + limits.wall_seconds(shape.seconds)
        job = {
            "source": file.fileno(),
            "start": start,
            "shape": asdict(shape),
            "memory": limits.MEMORY,
            "cpu_seconds": limits.cpu_seconds(shape.seconds),
        }
        self._child = Child(
            "renderer.footage.child", job, files=[file.fileno()], environment={"MALLOC_ARENA_MAX": "1"}
        )

    def frames(self) -> Iterator[NDArray[np.uint8]]:
        """For `write_mp4`."""
        while True:
            message, body = self._receive()
            match message:
                case _Ready(lacking=lacking):
                    if lacking:
                        _warn_once(lacking)
                case _Frame(repeats=repeats) if (
                    len(body) == self._frame_bytes and self.count + repeats <= self._shape.frames
                ):
                    self.count += repeats
                    for _ in range(repeats):
                        self._keep_time()
                        yield np.frombuffer(body, np.uint8).reshape(-1, self._shape.width)
                case _Done(facts=facts) if self.count:
                    self.facts = facts.model_dump()
                    return
                case _Error(cause=cause):
                    raise Unusable("".join(filter(str.isprintable, cause[:300])))
                case _:
                    raise Unusable(_NONSENSE)

    def _receive(self) -> tuple[_Message, bytearray]:
        header_size, body_size = wire.LENGTHS.unpack(self._read(wire.LENGTHS.size))
        if header_size > _LONGEST_HEADER or body_size > self._frame_bytes:
            raise Unusable(_NONSENSE)
        try:
            return _MESSAGE.validate_json(self._read(header_size)), self._read(body_size)
        except ValidationError:
            raise Unusable(_NONSENSE) from None

    def _read(self, count: int) -> bytearray:
        if len(data := self._child.read(count, self._keep_time)) < count:
            raise Unusable(self._cause_of_death())
        return data

    def _keep_time(self) -> None:
        now = time.monotonic()
        if now > self._deadline:
            allowed = limits.wall_seconds(self._shape.seconds)
            raise Unusable(f"converting it takes longer than the limit of {allowed:g} seconds.")
        if now >= self._next_progress:
            self._next_progress = now + _PROGRESS_EVERY
            self._progress()

    def _cause_of_death(self) -> str:
        status = self._child.end()
        if status == -signal.SIGXCPU:
            allowed = limits.cpu_seconds(self._shape.seconds)
            return f"decoding it takes more than the limit of {allowed} seconds of CPU time."
        ending = f"signal {-status}" if status < 0 else f"status {status}"
        return f"the decoder stopped with {ending}. The video may be damaged."

    def close(self) -> None:
        self._child.close()
