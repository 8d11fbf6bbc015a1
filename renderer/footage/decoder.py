"""Runs the decoder's process, and trusts nothing that it sends."""

import json
import logging
import os
import selectors
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import asdict
from functools import cache
from typing import Annotated, Any, BinaryIO, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from humanness.process import wire
from renderer.footage import limits
from renderer.footage.faults import Unusable
from renderer.footage.shape import Shape

_PASSED_ON = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")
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


class Decoder:
    """`count` and `facts` are complete once `frames` has run out. `close` ends the process."""

    def __init__(self, file: BinaryIO, start: float, shape: Shape, progress: Callable[[], None]) -> None:
        self.count = 0
        self.facts: dict[str, Any] = {}
        self._shape, self._progress = shape, progress
        self._frame_bytes = shape.width * shape.height * 3 // 2
        self._next_progress = time.monotonic()
        self._deadline = time.monotonic() + limits.wall_seconds(shape.seconds)
        cpu_seconds = limits.cpu_seconds(shape.seconds)
        job = {"start": start, "shape": asdict(shape), "memory": limits.MEMORY, "cpu_seconds": cpu_seconds}
        environment = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
        self._selector = selectors.PollSelector()
        self._process = subprocess.Popen(
            [sys.executable, "-I", "-m", "renderer.footage.child", json.dumps(job)],
            stdin=file,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd="/",
            env=environment | {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"},
            start_new_session=True,
        )
        assert self._process.stdout
        self._pipe = self._process.stdout
        self._selector.register(self._pipe, selectors.EVENT_READ)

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
        data = bytearray()
        while len(data) < count:
            self._keep_time()
            if self._selector.select(_PROGRESS_EVERY):
                if not (part := os.read(self._pipe.fileno(), min(count - len(data), 1 << 16))):
                    raise Unusable(self._cause_of_death())
                data += part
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
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(2)
        self.close()
        status = self._process.returncode
        if status == -signal.SIGXCPU:
            allowed = limits.cpu_seconds(self._shape.seconds)
            return f"decoding it takes more than the limit of {allowed} seconds of CPU time."
        ending = f"signal {-status}" if status < 0 else f"status {status}"
        return f"the decoder stopped with {ending}. The video may be damaged."

    def close(self) -> None:
        if self._process.returncode is None:  # until it is reaped, the id cannot be another's
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
        self._pipe.close()
