"""`game.toml`."""

import json
import re
from reprlib import repr as brief
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue, ValidationError, field_validator

from humanness.arena.errors import SetupError
from humanness.arena.games import GAMES, MAX_SECONDS
from humanness.arena.hosted.keys import chord
from humanness.arena.keywords import Keyword
from humanness.nesting import read_toml

FORMAT = 1
MAX_BYTES = 100_000
MAX_TICK_RATE = 120
MAX_NAME = 32
Line = Annotated[str, Field(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f]*$")]
Paragraph = Annotated[str, Field(max_length=2000)]
_EXAMPLES = {
    "format": "1",
    "name": '"mountain-car"',
    "version": "1",
    "title": '"Mountain car"',
    "env": '"MountainCar-v0"',
    "tick_rate": "30",
    "action": "0",
}
_PATTERNS = {
    "name": "It should be small letters and digits, with hyphens between them",
    "env": 'It should be an id such as "MountainCar-v0", or "module:function"',
}


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True, allow_inf_nan=False)


class Binding(_Table):
    action: JsonValue
    does: Line | None = None


class Spec(_Table):
    format: Literal[1]
    name: Annotated[str, Field(max_length=MAX_NAME, pattern=r"^[a-z0-9]+([-_][a-z0-9]+)*$"), Keyword]
    version: int = Field(ge=1, le=9999)
    title: Line
    env: str = Field(max_length=200, pattern=r"^([\w.]+:)?[\w./-]+$")
    python: Line | None = None
    tick_rate: int = Field(ge=1, le=MAX_TICK_RATE)
    idle: JsonValue = None
    keys: dict[str, Binding] = Field({}, max_length=64)
    options: dict[str, JsonValue] = {}
    briefing: Paragraph = ""
    legend: Paragraph = ""
    warning: Paragraph = ""
    seat_names: tuple[Line, ...] = ()
    seconds: int = Field(60, ge=1, le=MAX_SECONDS)
    turn_seconds: int = Field(15, ge=1, le=600)
    repeats: bool = True
    memory_gb: float = Field(4, ge=0.25)

    @property
    def id(self) -> str:
        return f"{self.name}-v{self.version}"

    @field_validator("name")
    @classmethod
    def _is_free(cls, name: str) -> str:
        if any(game.folder == name for game in GAMES.values()):
            raise ValueError("a built-in game has that name. Choose another")
        return name

    @field_validator("keys", mode="before")
    @classmethod
    def _chords(cls, keys: Any) -> Any:
        if not isinstance(keys, dict):
            return keys
        bound: dict[frozenset[str], str] = {}
        for text in keys:
            if text in cls.model_fields:
                raise ValueError(f"{text} belongs above the line [keys]")
            if (first := bound.setdefault(frozenset(chord(text)), text)) != text:
                raise ValueError(f"{first} and {text} are the same keys")
        return {
            "+".join(chord(text)): value if isinstance(value, dict) else {"action": value}
            for text, value in keys.items()
        }

    @field_validator("options")
    @classmethod
    def _leave_rendering(cls, options: dict[str, JsonValue]) -> dict[str, JsonValue]:
        if options.get("render_mode", "rgb_array") != "rgb_array":
            raise ValueError('render_mode is always "rgb_array". Leave it out')
        return {key: value for key, value in options.items() if key != "render_mode"}


def read_spec(content: bytes) -> Spec:
    """An error's text continues a sentence that begins with the file's name."""
    if len(content) > MAX_BYTES:
        raise SetupError(f"it is over {MAX_BYTES:,} bytes.")
    try:
        fields = read_toml(re.sub(r"\r+\n?", "\n", content.decode(json.detect_encoding(content))))
    except UnicodeError as error:
        raise SetupError("this is not UTF-8 text. Save it as UTF-8.") from error
    except ValueError as error:
        hint = ' Keys that are held together need quotes, as in "ArrowUp+Space" = 3.'
        is_bare = re.search(rb"(?m)^\s*\w+\s*\+", content)
        raise SetupError(f"this is not valid TOML: {str(error)[:200]}.{hint if is_bare else ''}") from error
    return checked_spec(fields)


def checked_spec(fields: dict[str, Any]) -> Spec:
    # Before the keys, since a later format may have others.
    if isinstance(version := fields.get("format"), int) and version != FORMAT:
        raise SetupError(f"it has format {version}, and this release reads format {FORMAT}.")
    try:
        return Spec.model_validate(fields)
    except ValidationError as error:
        raise SetupError(_cause(error)) from error


def _cause(error: ValidationError) -> str:
    # A misspelt key is also a missing one, and its spelling is the more useful news.
    first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    where, key = ".".join(map(str, first["loc"][:3])), str(first["loc"][-1])
    if first["type"] == "extra_forbidden":
        known = Spec.model_fields if len(first["loc"]) == 1 else Binding.model_fields
        return str(SetupError.unknown("key", key[:80], known))
    if first["type"] == "missing":
        return f"{where} is missing. Add {key} = {_EXAMPLES[key]}, or the like."
    if first["type"] == "value_error":
        cause = str(first["ctx"]["error"])
        return f"{where}: {cause}{'' if cause[-1] in '.?' else '.'}"
    wanted = re.sub(r"^\w+ should", "It should", first["msg"]).replace("tuple", "list")
    if first["type"] == "string_pattern_mismatch":
        wanted = _PATTERNS.get(key, "It should be one line of plain text")
    return f"{where} is {brief(first['input'])}. {wanted}."
