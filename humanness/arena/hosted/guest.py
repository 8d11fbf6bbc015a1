"""Runs one environment, or one agent, under a game folder's interpreter: `python guest.py FOLDER GB IN OUT CANVAS`.

That interpreter may be as old as Python 3.8, and has the environment's packages but none of ours. Each message is a
JSON header and some bytes, each behind its length. They have pipes of their own, so nothing that is printed matters.
A picture is left in the shared file CANVAS, which costs a fraction of a trip through a pipe.
"""

from __future__ import annotations

import sys

if __name__ == "__main__":  # and not a process that the environment has spawned
    del sys.path[0]  # this file's folder, whose modules would hide the user's

import gc
import importlib
import inspect
import json
import math
import mmap
import os
import random
import resource
import runpy
import struct
import threading
import time
import traceback
import types
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

LENGTHS = struct.Struct("<II")
ARRAY, TUPLE = "\0array", "\0tuple"  # keys that mark what JSON has no type for
OUR_PACKAGES = ("accounts", "bots", "clips", "judging", "live", "renderer", "studies", "surveys")
np: Any = None  # imported once a failure to do so can be reported


class Unfit(Exception):
    """The environment ran, but gave something that we cannot use."""


def pack(value: Any, body: bytearray) -> Any:
    """As JSON, with the numbers of its arrays added to `body`."""
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, (bool, int, float, str)):
        return value
    if hasattr(value, "items"):
        return {str(key): pack(each, body) for key, each in value.items()}
    if isinstance(value, (list, tuple)):
        items = [pack(each, body) for each in value]
        return {TUPLE: items} if isinstance(value, tuple) else items
    if (array := np.asarray(value)).dtype.kind in "biuf":
        start = len(body)
        body += array.tobytes()
        return {ARRAY: [array.dtype.str, array.shape, start, array.size]}
    if isinstance(value, np.ndarray):
        return pack(value.tolist(), body)
    raise Unfit(
        f"it gave a {type(value).__name__}, and only numbers, text, arrays, lists and dicts can be passed on"
    )


def unpack(value: Any, body: bytes) -> Any:
    if isinstance(value, list):
        return [unpack(each, body) for each in value]
    if not isinstance(value, dict):
        return value
    if ARRAY in value:
        dtype, shape, start, size = value[ARRAY]
        return np.frombuffer(body, dtype, size, start).reshape(shape).copy()
    if TUPLE in value:
        return tuple(unpack(value[TUPLE], body))
    return {key: unpack(each, body) for key, each in value.items()}


def describe(space: Any) -> dict[str, Any]:
    kinds = {kind.__name__ for kind in type(space).__mro__}
    if "Discrete" in kinds or "MultiDiscrete" in kinds:
        kind, count = ("discrete", space.n) if "Discrete" in kinds else ("multi-discrete", space.nvec)
        low = getattr(space, "start", 0)
        high = low + count - 1
    elif "MultiBinary" in kinds:
        kind, low, high = "multi-binary", 0, 1
    elif "Box" in kinds:
        kind, low, high = "box", space.low, space.high
    else:
        raise Unfit(
            f"its actions are a {type(space).__name__}. Wrap it so that they are Discrete, MultiDiscrete, "
            "MultiBinary or a Box"
        )
    low, high = (
        [each if np.isfinite(each) else None for each in np.broadcast_to(ends, space.shape).ravel().tolist()]
        for ends in (low, high)
    )
    whole = np.dtype(space.dtype).kind != "f"
    return {
        "kind": kind,
        "shape": [int(side) for side in space.shape],
        "low": low,
        "high": high,
        "whole": whole,
    }


def as_picture(drawn: Any) -> Any:
    """Bytes by row, column and RGB, however they lie in memory."""
    if isinstance(drawn, list) and drawn and np.ndim(drawn[-1]) == 3:
        drawn = drawn[-1]
    picture = np.asarray(drawn)
    if picture.ndim == 2:
        picture = picture[..., None]
    if picture.ndim == 3 and picture.shape[2] not in (1, 3, 4):
        picture = picture.transpose(1, 2, 0)
    if (
        picture.ndim != 3
        or picture.shape[2] not in (1, 3, 4)
        or picture.dtype.kind not in "biuf"
        or not picture.size
    ):
        gave = f"an array of shape {drawn.shape}" if hasattr(drawn, "shape") else repr(drawn)[:40]
        raise Unfit(
            f'it gave {gave}. With render_mode="rgb_array" it must give an array of height, width and RGB'
        )
    if picture.dtype != np.uint8:
        is_share = picture.dtype.kind in "bf" and picture.max() <= 1
        picture = np.clip(picture * (255.0 if is_share else 1.0), 0, 255).astype(np.uint8)
    return np.repeat(picture, 3, 2) if picture.shape[2] == 1 else picture[..., :3]


def as_reward(given: Any) -> float:
    numbers = [given] if isinstance(given, (int, float)) else np.asarray(given, float).ravel()
    if len(numbers) != 1 or not math.isfinite(numbers[0]):
        raise Unfit(f"a reward must be one finite number, and not {given}")
    return float(numbers[0])


def find(name: str) -> Any:
    module, _, path = name.partition(":")
    if module.endswith(".py"):
        raise Unfit(f"write {module[:-3]}:{path}, without .py")
    found = importlib.import_module(module)
    for part in path.split("."):
        found = getattr(found, part)
    if not callable(found):
        raise Unfit(f"{name} must be a function or a class, and is a {type(found).__name__} object")
    return found


def make(name: str, options: dict[str, Any]) -> Any:
    module, colon, rest = name.rpartition(":")
    if colon and all(part.isidentifier() for part in rest.split(".")):
        return find(name)(render_mode="rgb_array", **options)
    if colon:
        importlib.import_module(module)  # which registers the id
    zoo: Any = sys.modules.get("pettingzoo")
    for form in ("parallel", "aec"):
        if rest in getattr(zoo, f"{form}_registry", ()):
            return zoo.make(form, rest, render_mode="rgb_array", **options)
    gymnasium = importlib.import_module("gymnasium")
    return gymnasium.make(rest, render_mode="rgb_array", **{"disable_env_checker": True, **options})


class Environment:
    """Gymnasium's form and PettingZoo's two, as seats."""

    def __init__(self, name: str, options: dict[str, Any]) -> None:
        self._seed(0)
        env = self.env = make(name, options)
        if not all(hasattr(env, method) for method in ("reset", "step", "render")) or hasattr(
            env, "num_envs"
        ):
            raise Unfit(
                f"{name} gave a {type(env).__name__}, and not one Gymnasium or PettingZoo environment"
            )
        several = hasattr(env, "possible_agents")
        self.form = "turns" if hasattr(env, "agent_iter") else "parallel" if several else "gymnasium"
        self.agents = list(env.possible_agents) if several else ["player"]
        self.spaces = [env.action_space(agent) if several else env.action_space for agent in self.agents]
        self.digest = 0

    def about(self) -> dict[str, Any]:
        env, one = self.env, self.form == "gymnasium"
        seen = [env.observation_space if one else env.observation_space(agent) for agent in self.agents]
        about: dict[str, Any] = {
            "form": self.form,
            "agents": [str(agent) for agent in self.agents],
            "actions": [describe(space) for space in self.spaces],
            "observations": [" ".join(str(space).split()) for space in seen],
            "imports": [place for place in sys.path if place.endswith("-packages")],
        }
        with suppress(Exception):
            about["render_fps"] = float(env.metadata["render_fps"])
        with suppress(Exception):
            about["meanings"] = [str(each) for each in env.unwrapped.get_action_meanings()]
        return about

    def _seed(self, seed: int) -> None:
        """Many environments ignore the seed that they are given, and draw on these."""
        random.seed(seed)
        np.random.seed(seed)

    def reset(self, seed: int, body: bytearray) -> dict[str, Any]:
        self._seed(seed)
        takes = inspect.signature(self.env.reset).parameters
        is_seeded = "seed" in takes or any(each.kind == each.VAR_KEYWORD for each in takes.values())
        began = self.env.reset(seed=seed) if is_seeded else self.env.reset()
        if self.form == "turns":
            return self._report(self._next_turn(), {}, body)
        if not (isinstance(began, tuple) and len(began) == 2 and isinstance(began[1], dict)):
            raise Unfit("it must return the observation and a dict, as in Gymnasium 0.26 and later")
        if self.form == "gymnasium":
            return self._report({"player": began[0]}, {}, body)
        return self._report({agent: began[0].get(agent) for agent in self.env.agents}, {}, body)

    def step(self, values: list[Any], body: bytearray) -> dict[str, Any]:
        env = self.env
        actions = {
            agent: np.array(value, space.dtype) if hasattr(space, "low") or space.shape else value
            for agent, value, space in zip(self.agents, values, self.spaces)
        }
        if self.form == "turns":
            env.step(actions[env.agent_selection])
            rewards = dict(env.rewards)
            return self._report(self._next_turn(), rewards, body)
        one = self.form == "gymnasium"
        result = env.step(actions["player"] if one else {agent: actions[agent] for agent in env.agents})
        if len(result) != 5:
            raise Unfit("it must return five values, as in Gymnasium 0.26 and later")
        seen, rewards, ended, cut = ({"player": each} if one else each for each in result[:4])
        left = [
            agent
            for agent in (self.agents if one else env.agents)
            if not (ended.get(agent) or cut.get(agent))
        ]
        return self._report({agent: seen.get(agent) for agent in left}, rewards, body)

    def _next_turn(self) -> dict[Any, Any]:
        """Agents that are done must step out first. When all are, the last picture is left standing."""
        env = self.env
        while live := [
            agent for agent in env.agents if not (env.terminations[agent] or env.truncations[agent])
        ]:
            if env.agent_selection in live:
                return {env.agent_selection: env.observe(env.agent_selection)}
            env.step(None)
        return {}

    def _legal(self, agent: Any, seen: Any) -> list[int] | None:
        space = self.spaces[self.agents.index(agent)]
        if self.form == "gymnasium" or space.shape:
            return None
        holders = [seen, self.env.infos.get(agent) if self.form == "turns" else None]
        masks = [each["action_mask"] for each in holders if isinstance(each, dict) and "action_mask" in each]
        return (np.flatnonzero(masks[0]) + getattr(space, "start", 0)).tolist() if masks else None

    def _report(self, seen: dict[Any, Any], rewards: dict[Any, Any], body: bytearray) -> dict[str, Any]:
        """`seen` has the agents that act next, and none when the episode is over."""
        if strangers := [agent for agent in seen if agent not in self.agents]:
            raise Unfit(f"the agent {strangers[0]!r} is not among its possible_agents")
        acting = [(seat, agent) for seat, agent in enumerate(self.agents) if agent in seen]
        report = {
            "seen": [
                [seat, pack(seen[agent], body), self._legal(agent, seen[agent])] for seat, agent in acting
            ],
            "rewards": [as_reward(rewards.get(agent, 0)) for agent in self.agents],
        }
        self.digest = zlib.crc32(body, zlib.crc32(json.dumps(report).encode(), self.digest))
        return {**report, "digest": self.digest}


def explain(error: BaseException, folder: str) -> str:
    if isinstance(error, Unfit):
        return f"{error}."
    cause: BaseException | None = error
    while cause and not (isinstance(cause, ModuleNotFoundError) and cause.name):
        cause = cause.__cause__ or cause.__context__
    if isinstance(cause, ModuleNotFoundError):
        said = "" if cause is error else f" The environment says: {error}"
        return (
            f"the module {cause.name} is neither in the game's folder nor installed for {sys.executable}. "
            f"Install its package there, or set python in game.toml to an interpreter that has it.{said}"
        )
    text = f"{type(error).__name__}: {error}"[:500]
    if type(error).__name__ in ("NameNotFound", "NamespaceNotFound"):
        return (
            f"{text} For code of your own, write module:function. "
            'If a package registers the id, name that first, as in "ale_py:ALE/Pong-v5".'
        )
    frames = [each for each in traceback.extract_tb(error.__traceback__) if each.filename != __file__]
    frames = [each for each in frames if each.filename.startswith(folder)] or frames
    where = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    if isinstance(error, TypeError) and "unexpected keyword argument 'render_mode'" in text:
        where += '. It is called with render_mode="rgb_array", so let it take that.'
    if isinstance(error, FileNotFoundError) and not str(error.filename or "/").startswith("/"):
        where += ". A relative path starts from the game's folder, so put the file there."
    return text + where


def enter(folder: str) -> None:
    """Puts the folder's modules first. A package without `__init__.py` would still lose to one of ours."""
    sys.path.insert(0, folder)
    for path in (Path(folder, name) for name in OUR_PACKAGES):
        if any(path.glob("*.py")) and not (path / "__init__.py").exists():
            sys.modules[path.name] = types.ModuleType(path.name)
            sys.modules[path.name].__path__ = [str(path)]


def watch_memory(gigabytes: float) -> None:
    """Resident memory, because a limit on the address space would stop CUDA and JAX from starting."""
    unit = 1 if sys.platform == "darwin" else 1024
    while resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit < gigabytes * 2**30:
        time.sleep(0.1)
    os.write(
        2,
        f"\nit took more than {gigabytes:g} GB of memory. If it needs to, raise memory_gb in game.toml\n".encode(),
    )
    os._exit(1)


class Guest:
    """A method for each request. Each gives the header and the bytes of its reply."""

    def __init__(self, canvas: int) -> None:
        self._file = canvas
        self._canvas: Any = b""

    def make(self, _: bytes, env: str, options: dict[str, Any]) -> tuple[Any, Any]:
        self.game = Environment(env, options)
        gc.freeze()
        gc.enable()
        return self.game.about(), b""

    def reset(self, _: bytes, seed: int) -> tuple[Any, Any]:
        body = bytearray()
        return self.game.reset(seed, body), body

    def step(self, _: bytes, values: list[Any], draw: bool) -> tuple[Any, Any]:
        body = bytearray()
        report = self.game.step(values, body)
        return {**report, "drawn": self.render(b"")[0] if draw else None}, body

    def render(self, _: bytes) -> tuple[Any, Any]:
        picture = as_picture(self.game.env.render())
        if picture.size > len(self._canvas):
            os.ftruncate(self._file, picture.size)
            self._canvas = np.frombuffer(mmap.mmap(self._file, picture.size), np.uint8)
        rows = self._canvas[: picture.size].reshape(picture.shape)
        if picture.flags.c_contiguous:
            rows[:] = picture
        else:  # a colour at a time is several times as fast, for the transposed arrays that pygame gives
            for colour in range(3):
                rows[..., colour] = picture[..., colour]
        return picture.shape, b""

    def load(self, _: bytes, name: str, seed: int, places: list[str]) -> tuple[Any, Any]:
        sys.path[1:1] = places
        random.seed(seed)
        np.random.seed(seed)
        self.agent = find(name)
        gc.freeze()
        gc.enable()
        return None, b""

    def act(self, body: bytes, seen: Any) -> tuple[Any, Any]:
        action = self.agent(unpack(seen, body))
        return json.loads(json.dumps(action, default=plain)), b""


def plain(value: Any) -> Any:
    if not hasattr(value, "tolist"):
        raise Unfit(f"it returned a {type(value).__name__}, which is not an action")
    return value.tolist()


def main() -> None:
    global np
    folder, gigabytes, incoming, outgoing, canvas = sys.argv[1:]
    del sys.argv[1:]
    if sys.platform == "linux":
        runpy.run_path(str(Path(__file__).with_name("warden.py")))["split"]([int(incoming), int(outgoing)])
    requests, replies = os.fdopen(int(incoming), "rb"), os.fdopen(int(outgoing), "wb")
    for pipe in (requests, replies):
        os.set_inheritable(pipe.fileno(), False)
    with suppress(OSError):  # if the machine runs out of memory, this is the process to end
        Path("/proc/self/oom_score_adj").write_text("1000")
    threading.Thread(target=watch_memory, args=(float(gigabytes),), daemon=True).start()
    gc.disable()  # until the packages are loaded, which leave little garbage and much to search for it
    guest = Guest(int(canvas))
    while lengths := requests.read(LENGTHS.size):
        text, body = (requests.read(size) for size in LENGTHS.unpack(lengths))
        method, arguments = json.loads(text.decode())
        try:
            if np is None:
                np = importlib.import_module("numpy")
                enter(folder)
            value, body = getattr(guest, method)(body, **arguments)
            text = json.dumps(["ok", value]).encode()
        except BaseException as error:
            text, body = json.dumps(["error", explain(error, folder)]).encode(), b""
        replies.write(LENGTHS.pack(len(text), len(body)) + text + body)
        replies.flush()
    with suppress(BaseException):
        guest.game.env.close()
    os._exit(0)


if __name__ == "__main__":
    main()
