"""A study's settings: the keys of a study file, with their defaults and limits."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints, model_validator

from arena.errors import SetupError
from arena.games import GAMES, MAX_SECONDS
from bots.builtin import BUILTIN

EXTERNAL = "external"


def _keyword(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


Keyword = BeforeValidator(_keyword)
Name = Annotated[str, Keyword]
Share = Annotated[float, Field(ge=0, le=1)]
Text = Annotated[str, StringConstraints(max_length=20_000, pattern=r"^[^\x00]*$")]
Line = Annotated[str, StringConstraints(max_length=200, pattern=r"^[^\x00-\x1f]*$")]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, allow_inf_nan=False)


class Matches(Section):
    seconds: int = Field(60, ge=2, le=MAX_SECONDS)  # scheduled and live alike, or length would be a tell
    maps: list[Name] = []
    per_pair: int = Field(6, ge=0, le=1000)
    max_per_pair: int | None = Field(None, ge=0, le=5000)  # five times `per_pair`


class Clips(Section):
    seconds: int = Field(20, ge=1, le=300)
    view: Annotated[Literal["first-person", "chase"], Keyword] = "first-person"
    players: int = Field(2, ge=1, le=2)


class Mix(Section):
    """The weights with which a judge is shown each kind of clip."""

    bot_bot: float = Field(0.25, ge=0)
    bot_person: float = Field(0.5, ge=0)
    person_person: float = Field(0.25, ge=0)

    @model_validator(mode="after")
    def _something_is_shown(self) -> Self:
        if not any(self.model_dump().values()):
            raise ValueError("at least one kind of clip needs a weight above 0")
        return self


class Judging(Section):
    clips: int = Field(10, ge=1, le=500)
    mix: Mix = Mix()
    allocation: Annotated[Literal["even", "widest", "best"], Keyword] = "even"
    ask: list[Annotated[Literal["confidence", "reason", "moment"], Keyword]] = []


class Live(Section):
    enabled: bool = True
    order: Annotated[Literal["random", "counterbalanced", "single"], Keyword] = "random"
    matches: int | None = Field(None, ge=1, le=100)  # 3, or the whole roster if it is counterbalanced
    human_share: Share = 0.5
    min_wait: float = Field(3, ge=0, le=600)
    max_wait: float = Field(20, ge=0, le=600)
    max_latency_ms: int = Field(250, ge=1, le=10_000)

    @model_validator(mode="after")
    def _waits_in_order(self) -> Self:
        if self.min_wait > self.max_wait:
            raise ValueError(f"min_wait ({self.min_wait:g}) is above max_wait ({self.max_wait:g})")
        return self


class Baseline(Section):
    """Whose play counts in the human baseline."""

    max_latency_ms: int | None = Field(None, ge=1)
    item: Line = ""  # an intake question, such as one on experience
    at_least: float = 0


class Scoring(Section):
    fpa_weight: Share | None = None  # 0.5 with live play, 0 without
    judge_weights: Annotated[Literal["none", "attention", "reliability"], Keyword] = "none"
    margin: float = Field(0.1, ge=0, lt=1)
    baseline: Baseline = Baseline()


class Standings(Section):
    public: bool = False
    batch: int = Field(20, ge=1, le=100_000)


class Texts(Section):
    """Plain text that takes the place of ours. A blank line starts a paragraph."""

    welcome: Text = ""
    consent: Text = ""
    instructions: Text = ""
    debrief: Text = ""


class Protocol(Section):
    format: Literal[1]
    slug: Annotated[str, StringConstraints(max_length=50, pattern=r"^[a-z0-9][a-z0-9_-]*$")]
    title: Annotated[Line, Field(min_length=1)]
    game: Name
    practice: bool = False
    bots: list[Name] | None = None  # every built-in bot of the game
    instruments: list[Line] = Field([], max_length=10)
    matches: Matches = Matches()
    clips: Clips = Clips()
    judging: Judging = Judging()
    live: Live = Live()
    scoring: Scoring = Scoring()
    standings: Standings = Standings()
    texts: Texts = Texts()

    @model_validator(mode="after")
    def _settle(self) -> Self:
        """Fill in the defaults that depend on the game, so that what is stored never shifts with a release."""
        if self.game == EXTERNAL:
            if (
                self.bots
                or self.matches.maps
                or (self.live.enabled and "enabled" in self.live.model_fields_set)
            ):
                raise ValueError("a study of imported videos has no built-in bots, maps or live play")
            self.bots, self.live.enabled = [], False
        else:
            self._fit_game()
        if self.matches.max_per_pair is None:
            self.matches.max_per_pair = 5 * self.matches.per_pair
        if self.scoring.fpa_weight is None:
            self.scoring.fpa_weight = 0.5 if self.live.enabled else 0.0
        return self

    def _fit_game(self) -> None:
        if self.game not in GAMES:
            raise SetupError.unknown("game", self.game, [*GAMES, EXTERNAL])
        game = GAMES[self.game]
        self.bots = list(dict.fromkeys(BUILTIN[game.id] if self.bots is None else self.bots))
        self.matches.maps = list(dict.fromkeys(self.matches.maps or game.maps))
        for noun, names, known in (
            ("bot", self.bots, BUILTIN[game.id]),
            ("map", self.matches.maps, game.maps),
            ("view", [self.clips.view], game.views),
        ):
            for name in names:
                if name not in known:
                    raise SetupError.unknown(f"{game.id} {noun}", name, known)
        if self.matches.seconds <= self.clips.seconds:
            raise ValueError(
                f"matches.seconds ({self.matches.seconds}) must be above clips.seconds ({self.clips.seconds}), "
                "so that a clip can be cut where the players meet"
            )
