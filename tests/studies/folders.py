"""Game folders for a site: rows of made-up ones, which cannot run, and a small real one."""

import json

from humanness.arena.hosted.actions import ActionSpace
from humanness.arena.hosted.facts import Facts
from humanness.arena.hosted.spec import checked_spec
from studies.models import AddedGame

SPEC = {"format": 1, "name": "dot", "version": 1, "title": "Dot", "env": "dot:make", "tick_rate": 10}
TOML = "".join(f"{key} = {json.dumps(value)}\n" for key, value in SPEC.items()) + "[keys]\nArrowLeft = 1\n"
# It dies or hangs on a step if the file that its option names says so.
CODE = """
import os, pathlib, time
import gymnasium, numpy

class Dot(gymnasium.Env):
    action_space, observation_space = gymnasium.spaces.Discrete(3), gymnasium.spaces.Discrete(60)

    def __init__(self, switch):
        self.switch = pathlib.Path(switch)

    def reset(self, seed=None, options=None):
        self.x = 30
        return self.x, {}

    def step(self, action):
        if self.switch.is_file():
            os.abort() if self.switch.read_text() == "crash" else time.sleep(600)
        self.x = (self.x + [0, -1, 1][action]) % 60
        return self.x, 0.25, False, False, {}

    def render(self):
        picture = numpy.zeros((64, 64, 3), numpy.uint8)
        picture[28:36, self.x : self.x + 4] = 255
        return picture

def make(render_mode, switch=""):
    return Dot(switch)

def Leftwards(observation):
    return 1
"""


def written(path, more=""):
    path.mkdir(exist_ok=True)
    (path / "game.toml").write_text(TOML + more)
    (path / "dot.py").write_text(CODE)
    return path


def facts(seats):
    return Facts(
        python=None,
        form="gymnasium" if seats == 1 else "parallel",
        agents=[f"player_{n}" for n in range(seats)],
        actions=[ActionSpace(kind="discrete", shape=[], low=[0], high=[2], whole=True)] * seats,
        observations=["Discrete(60)"] * seats,
        picture=(64, 64),
        repeats=True,
    )


def made_up(seats=1, **changes):
    """Gives the id."""
    spec = checked_spec(SPEC | {"keys": {"ArrowLeft": 1, "ArrowRight": 2}} | changes)
    row = AddedGame.objects.create(
        id=spec.id,
        hash="0" * 64,
        spec=spec.model_dump_json(),
        facts=facts(seats).model_dump_json(),
        file="none.zip",
    )
    return row.id
