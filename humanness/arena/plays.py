"""The plays format: recorded matches as JSON Lines, each with its players and every action."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from reprlib import repr as brief
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from humanness.arena.contract import Game, Play, Setup
from humanness.arena.errors import PlaysError, SetupError
from humanness.arena.games import MAX_SECONDS, get_game, set_up
from humanness.arena.keywords import Keyword
from humanness.arena.replay import Replay
from humanness.arena.spaces import objection
from humanness.nesting import TooDeep, check_depth

MAX_BYTES = 200 * 1024**2
_GAP = re.compile(r"\s*")
_ONE_LINE = r"^[^\x00-\x1f]*$"


class Player(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True, coerce_numbers_to_str=True)

    name: Annotated[str, StringConstraints(min_length=1, max_length=200, pattern=_ONE_LINE)]
    kind: Annotated[Literal["human", "bot", "control"], Keyword]


class Notes(BaseModel):
    """What a build printed, and how long it took, by tick. Only the replay viewer reads them."""

    model_config = ConfigDict(allow_inf_nan=False)

    printed: dict[int, str] = {}
    ms: dict[int, float] = {}


class RecordedPlay(BaseModel):
    format: Literal[1]
    game: Annotated[str, Keyword]
    map: Annotated[str, Keyword]
    seed: int
    players: list[Player]
    credit: Annotated[str, StringConstraints(max_length=500, pattern=_ONE_LINE, strip_whitespace=True)] = ""
    ticks: int | None = None  # the time that the match was given, where it was won before the end of that
    actions: Annotated[list[list[dict[str, Any] | None]], Field(min_length=1)]
    journal: dict[int, Notes] = {}  # by seat
    trace: Any = None  # the replay's, for a game folder's game, whose code may change under the same id
    line: int = Field(0, exclude=True)  # where it starts in its file

    @classmethod
    def of(cls, replay: Replay, players: list[Player], ticks: int) -> "RecordedPlay":
        return cls(
            format=1,
            game=replay.game,
            map=replay.map,
            seed=replay.seed,
            players=players,
            ticks=None if ticks == replay.ticks else ticks,
            actions=[[action or {} for action in tick] for tick in replay.actions],
        )

    def to_line(self) -> bytes:
        return self.model_dump_json(exclude_defaults=True).encode() + b"\n"


class _Named(NamedTuple):
    kind: str
    line: int


def read_plays(path: Path) -> list[RecordedPlay]:
    """Check all that can be checked without playing them."""
    plays: list[RecordedPlay] = []
    named: dict[str, _Named] = {}
    for line, value in _values(path):
        try:
            plays.append(play := _checked(value))
            play.line = line
            for player in play.players:
                if (first := named.setdefault(player.name, _Named(player.kind, line))).kind != player.kind:
                    raise SetupError(
                        f"{player.name!r} is a {player.kind} here, but a {first.kind} on line {first.line}. "
                        "One name has one kind."
                    )
        except SetupError as error:
            raise PlaysError(f"{path}, line {line}: {error}") from error
    if not plays:
        raise PlaysError(f"{path} holds no matches.")
    return plays


def check_room(path: Path, players: list[Player]) -> None:
    """Raises unless the file would still read with a match of these players added. It need not exist."""
    kinds: dict[str, str] = {}
    if path.exists() and _text(path).strip():
        with path.open("rb") as file:
            if not json.detect_encoding(file.read(4)).startswith("utf-8"):
                raise PlaysError(f"a match can only be added to UTF-8 text. Save {path} as that.")
        kinds = {player.name: player.kind for play in read_plays(path) for player in play.players}
    for player in players:
        if (kind := kinds.setdefault(player.name, player.kind)) != player.kind:
            raise PlaysError(f"{player.name!r} would be both a {kind} and a {player.kind} in {path}.")


def _text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise PlaysError(f"{path} is larger than {MAX_BYTES // 1024**2} MB. Split it into several files.")
        return re.sub(r"\r\n?", "\n", data.decode(json.detect_encoding(data)))
    except OSError as error:
        raise PlaysError(f"cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise PlaysError(
            f"{path}, line {line}: this is not UTF-8 text, which a plays file must be."
        ) from error


def _values(path: Path) -> Iterator[tuple[int, Any]]:
    """Each with the line that it starts on. A match that an editor has spread over several lines is read too."""
    text, decoder, at, line = _text(path), json.JSONDecoder(), 0, 1
    while (start := _GAP.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", at, start)
        try:
            value, at = decoder.raw_decode(text, start)
            check_depth(value)
        except json.JSONDecodeError as error:
            is_cut = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
            where = f"column {error.colno}" + f" of line {error.lineno}" * (error.lineno != line)
            cause = "the match is cut short" if is_cut else f"{error.msg.removesuffix(' at')} at {where}"
            raise PlaysError(f"{path}, line {line}: this is not valid JSON: {cause}.") from error
        except (RecursionError, TooDeep) as error:
            raise PlaysError(f"{path}, line {line}: {TooDeep()}.") from error
        except ValueError as error:
            raise PlaysError(f"{path}, line {line}: a number is too long.") from error
        yield line, value
        line += text.count("\n", start, at)


def require_plays(game: Game) -> None:
    if not game.repeats:
        raise SetupError(
            f"{game.id} does not repeat from a seed, so it has no plays. `humanness game check` says why."
        )


def _checked(value: Any) -> RecordedPlay:
    if not isinstance(value, dict):
        raise SetupError(f"each line must be one match, as a JSON object, and not {brief(value)}.")
    if value.get("format", 1) != 1:
        raise SetupError(f"the match has format {brief(value['format'])}, and this release reads format 1.")
    try:
        play = RecordedPlay.model_validate(value | {"line": 0})
    except ValidationError as error:
        raise SetupError(_cause(error)) from error
    require_plays(game := get_game(play.game))
    set_up(game, len(play.players), play.seed, 1, play.map)
    if play.ticks is not None and play.ticks < len(play.actions):
        raise SetupError(f"ticks is {play.ticks}, but there are actions for {len(play.actions)}.")
    if (play.ticks or len(play.actions)) > MAX_SECONDS * game.tick_rate:
        raise SetupError(f"a match lasts at most {MAX_SECONDS} seconds.")
    _check_actions(game, play)
    return play


def _cause(error: ValidationError) -> str:
    first = error.errors()[0]
    where = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in first["loc"]).lstrip(".")
    if first["type"] == "missing":
        return f"the key {where} is missing."
    wanted = first["msg"].replace("Input should", "It should").replace("String should", "It should")
    if first["type"] == "string_pattern_mismatch":
        wanted = "It should be one line of plain text"
    return f"{where} is {brief(first['input'])}. {wanted}."


def _check_actions(game: Game, play: RecordedPlay) -> None:
    seats = len(play.players)
    for tick, actions in enumerate(play.actions):
        if len(actions) != seats:
            raise SetupError(
                f"tick {tick} needs an action for each of {seats} seats, and has {len(actions)}."
            )
        for seat, action in enumerate(actions):
            if action and (found := objection(game.actions, action)):
                raise SetupError(f"at tick {tick}, seat {seat}: {found}")


def play_again(recorded: RecordedPlay, between: Callable[[Play], None] = lambda play: None) -> Replay:
    """Only in a supervised child, since it starts the game's engine. `between` also follows the last tick."""
    game, ticks = get_game(recorded.game), recorded.ticks or len(recorded.actions)
    with closing(game.start(Setup(recorded.seed, recorded.map, ticks, len(recorded.players)))) as play:
        for tick, actions in enumerate(recorded.actions):
            between(play)
            if play.over:
                raise PlaysError(f"the match is over after {tick} ticks, but its actions go on.")
            acting = play.acting()
            if idle := [seat for seat, action in enumerate(actions) if action and seat not in acting]:
                raise PlaysError(f"at tick {tick}, seat {idle[0]} has an action, but it is not its turn.")
            play.advance({seat: game.clean(actions[seat] or {}) for seat in acting})
        if not play.over:
            raise PlaysError(f"the actions end after {play.tick} of {ticks} ticks, before anyone has won.")
        between(play)
        return play.finish()
