"""Reads the games that Carroll and others recorded, from their own archive. None of its code is run."""

import hashlib
import io
import json
import pickle
import tarfile
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import IO, Any

import numpy as np

from humanness.arena.errors import PlaysError
from humanness.arena.kitchen import rules
from humanness.arena.plays import Player, RecordedPlay

PACKAGE, VERSION, FILE = "overcooked-ai", "1.1.0", "overcooked_ai-1.1.0.tar.gz"
SHA256 = "478bf319274bdb6c5bede8048ee901d088912353111ab85e9fb2bf389c6ccddf"
MATCHES = 76
CREDIT = (
    "People's play was recorded by Carroll, Shah, Ho, Griffiths, Seshia, Abbeel and Dragan, for “On the Utility "
    "of Learning about Humans for Human-AI Coordination” (NeurIPS 2019)."
)
_TABLES = ("human_data/clean_train_trials.pickle", "human_data/clean_test_trials.pickle")
_MAPS = {name.replace("-", "_"): name for name in rules.MAPS} | {
    "random0": "forced-coordination",
    "random3": "counter-circuit",
}
_DIRECTIONS = {step: name for name, step in rules.STEPS.items()}


class _Inert:
    """Stands in for whatever is pandas's. It keeps what it is given, and does nothing."""

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __setstate__(self, state: Any) -> None:
        self.state = state


class _Unpickler(pickle.Unpickler):
    _NUMPY = {
        ("numpy", "ndarray"): np.ndarray,
        ("numpy", "dtype"): np.dtype,
        ("numpy.core.multiarray", "_reconstruct"): np.empty(0).__reduce__()[0],
    }

    def find_class(self, module: str, name: str) -> Any:
        if module.startswith("pandas."):
            return _Inert
        if (module, name) not in self._NUMPY:
            raise PlaysError(f"the archive's tables ask for {module}.{name}, which is not allowed.")
        return self._NUMPY[module, name]


def _columns(file: IO[bytes]) -> dict[str, Any]:
    """Of a data frame as pandas 1 pickles it: blocks of columns, each with their places among the names."""
    frame = _Unpickler(file).load().state["_data"].state[3]["0.14.1"]
    names = frame["axes"][0].arguments[1]["data"]
    return {
        name: column
        for block in frame["blocks"]
        for name, column in zip(names[block["mgr_locs"]], block["values"], strict=True)
    }


@cache
def _actions(joint: str) -> list[dict[str, Any] | None]:
    """From text such as `[[0, -1], 'INTERACT']`."""
    deeds = (
        rules.USE if isinstance(each, str) else _DIRECTIONS.get(tuple(each))
        for each in json.loads(joint.replace("'", '"'))
    )
    return [{"do": deed} if deed else {} for deed in deeds]


def _rows(archive: bytes) -> Iterator[tuple[int, str, float, str]]:
    with tarfile.open(fileobj=io.BytesIO(archive), mode="r|gz") as tar:
        for member in tar:
            if member.name.endswith(_TABLES) and (file := tar.extractfile(member)):
                columns = _columns(io.BytesIO(file.read()))
                wanted = ("workerid_num", "layout_name", "cur_gameloop", "joint_action")
                yield from zip(*(columns[name].tolist() for name in wanted), strict=True)


def read(archive: bytes) -> list[RecordedPlay]:
    """By pair, and then by map."""
    if (found := hashlib.sha256(archive).hexdigest()) != SHA256:
        raise PlaysError(
            f"this is not the authors' {FILE}: its SHA-256 is {found}, and should be {SHA256}. "
            "Give the file as it was downloaded, whole and not unpacked."
        )
    games = defaultdict(list)
    for pair, layout, tick, joint in _rows(archive):
        games[pair, _MAPS[layout]].append((tick, joint))
    return [
        RecordedPlay(
            format=1,
            game=rules.ID,
            map=map_name,
            seed=0,
            players=[Player(name=f"pair-{pair}-{cook}", kind="human") for cook in "ab"],
            credit=CREDIT,
            actions=[_actions(joint) for _, joint in sorted(ticks)],
        )
        for (pair, map_name), ticks in sorted(games.items())
    ]
