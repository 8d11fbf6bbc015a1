"""How a key of the study file is declared. The console's forms are made from these declarations."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, StringConstraints
from pydantic.fields import FieldInfo

from humanness.arena.keywords import Keyword

Name = Annotated[str, Keyword]
Share = Annotated[float, Field(ge=0, le=1)]
Text = Annotated[str, StringConstraints(max_length=20_000, pattern=r"^[^\x00]*$")]
Line = Annotated[str, StringConstraints(max_length=200, pattern=r"^[^\x00-\x1f]*$")]
Code = Annotated[str, StringConstraints(max_length=100, pattern=r"^[A-Za-z0-9_.-]*$")]

VIDEOS, PLAYED = "game=external", "game!=external"  # for `when`


@dataclass(frozen=True, eq=False)
class About:
    label: str
    help: str
    rare: bool = False  # folded away, unless it is set
    when: str = ""  # "KEY=A|B" or "KEY!=A|B". Otherwise the field is hidden, unless it is set
    blank: str = ""  # what leaving it out means, where that is not simply its default
    choices: Mapping[str, str] = field(default_factory=dict)  # the words for each value
    parts: tuple[str, ...] = ()  # the names of a tuple's members
    each: str = ""  # what one row of a list is called


def key(default: Any, label: str, help: str, **more: Any) -> Any:
    """A field with its description. `more` holds the rest of `About`, and pydantic's limits. `...` is no default."""
    described = {name: more.pop(name) for name in About.__annotations__ if name in more}
    info = Field(default, **more)
    info.metadata.append(About(label, help, **described))
    return info


def about(info: FieldInfo) -> About:
    [found] = [each for each in info.metadata if isinstance(each, About)]
    return found


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, allow_inf_nan=False)

    def fill(self, **defaults: Any) -> None:
        """Give a value to each of these keys that the file leaves out, or leaves as blank as it starts."""
        for name, value in defaults.items():
            start = type(self).model_fields[name].default
            if name not in self.model_fields_set or (
                start in (None, "", []) and getattr(self, name) == start
            ):
                setattr(self, name, value)
