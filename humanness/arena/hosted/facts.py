"""What is known of an environment once it has been tried, so that only a match need ever run it again."""

from typing import Literal

from pydantic import BaseModel

from humanness.arena.hosted.actions import ActionSpace

MAX_SEATS = 32


class Facts(BaseModel, frozen=True):
    python: str | None  # where the interpreter that the folder names was found. None: it names none
    form: Literal["gymnasium", "parallel", "turns"]
    agents: tuple[str, ...]
    actions: tuple[ActionSpace, ...]  # by seat
    observations: tuple[str, ...]  # likewise, as the environment prints its spaces
    picture: tuple[int, int]  # width and height, as it draws them
    repeats: bool
    why_not: str = ""  # what differed between two runs from one seed
    render_fps: float | None = None
    meanings: tuple[str, ...] = ()  # of the discrete actions, where the environment tells them
    imports: tuple[str, ...] = ()  # the folders that hold the interpreter's packages
