"""The sections of a study file: their keys, defaults and limits."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from humanness.arena.games import MAX_SECONDS
from humanness.arena.keywords import Keyword
from humanness.scoring.errors import InputError
from humanness.scoring.questionnaires.instruments import Instrument, parse_instrument
from humanness.scoring.votes.method import LATEST, REACH
from renderer.footage.shape import Region, Shape
from renderer.jobs import MAX_SPEED, MIN_SPEED
from renderer.video.settings import Encoding

Name = Annotated[str, Keyword]
Share = Annotated[float, Field(ge=0, le=1)]
Text = Annotated[str, StringConstraints(max_length=20_000, pattern=r"^[^\x00]*$")]
Line = Annotated[str, StringConstraints(max_length=200, pattern=r"^[^\x00-\x1f]*$")]
Code = Annotated[str, StringConstraints(max_length=100, pattern=r"^[A-Za-z0-9_.-]*$")]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, allow_inf_nan=False)

    def fill(self, **defaults: Any) -> None:
        """Give a value to each of these keys that the file leaves out, or leaves as blank as it starts."""
        for key, value in defaults.items():
            start = type(self).model_fields[key].default
            if key not in self.model_fields_set or (start in (None, "", []) and getattr(self, key) == start):
                setattr(self, key, value)


class Matches(Section):
    seconds: int = Field(60, ge=2, le=MAX_SECONDS)  # scheduled and live alike, or length would be a tell
    maps: list[Name] = []
    per_pair: int = Field(6, ge=0, le=1000)
    max_per_pair: int | None = Field(None, ge=0, le=5000)  # five times `per_pair`
    opponents: int = Field(4, ge=0, le=1000)  # that each uploaded build meets, at least. 0 is every other bot


class Clips(Section):
    seconds: int = Field(20, ge=1, le=300)
    view: Name = ""  # the game's usual one
    speed: float = Field(1, ge=MIN_SPEED, le=MAX_SPEED)  # the game's usual one, too
    players: int = Field(2, ge=1, le=2)  # on a ballot
    paired: bool = False  # whether each has a clip of their own, from another match. So in a cooperative game
    view_width: int | None = None  # of one player's view, in pixels: the game's own
    encoding: Annotated[Encoding, Keyword] = "small"
    # For imported videos:
    size: tuple[Annotated[int, Field(ge=64, le=1920)], Annotated[int, Field(ge=64, le=1920)]] = (960, 540)
    rate: int = Field(30, ge=1, le=60)
    crop: Region | None = None
    masks: list[Region] = Field([], max_length=50)

    @property
    def per_match(self) -> int:
        return 2 if self.paired or self.players == 1 else 1

    @property
    def shape(self) -> Shape:
        return Shape(*self.size, self.rate, self.seconds, self.crop, tuple(self.masks))

    @model_validator(mode="after")
    def _is_a_shape(self) -> Self:
        _ = self.shape
        return self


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


class Rating(Section):
    """An organiser's own question about each player of a clip."""

    text: Annotated[Line, Field(min_length=1)]
    low: int = 1
    high: int = 7
    labels: list[Line] = []

    @property
    def instrument(self) -> Instrument:
        item = {"id": "rating", **self.model_dump()}
        return parse_instrument({"format": 1, "name": "rating", "title": self.text, "items": [item]}, "")

    @model_validator(mode="after")
    def _is_a_scale(self) -> Self:
        try:
            _ = self.instrument
        except InputError as error:
            raise ValueError(str(error).partition(": ")[2]) from None
        return self


class Judging(Section):
    question: Annotated[Literal["verdict", "choice", "rating"], Keyword] = "verdict"
    tie: bool = False  # whether a choice may be left open
    instrument: Line = ""  # asked after each clip
    rating: Rating | None = None
    clips: int = Field(10, ge=1, le=500)
    mix: Mix = Mix()
    allocation: Annotated[Literal["even", "widest", "best"], Keyword] = "even"
    ask: list[Annotated[Literal["confidence", "reason", "moment"], Keyword]] = []
    reveal: bool = False  # who was who, after each verdict

    @property
    def asks_ratings(self) -> bool:
        return bool(self.instrument or self.rating)

    @model_validator(mode="after")
    def _fits_the_question(self) -> Self:
        if self.rating:
            self.fill(question="rating")
        if self.question == "choice":
            self.mix = self.mix.model_copy()
            self.mix.fill(bot_bot=1.0, bot_person=1.0, person_person=0.0)
        is_choice, is_rating = self.question == "choice", self.question == "rating"
        for wrong, cause in (
            (self.rating and self.instrument, "give either an instrument or [judging.rating], not both"),
            (
                is_rating and not self.asks_ratings,
                'question = "rating" needs an instrument, or [judging.rating]',
            ),
            (self.tie and not is_choice, 'tie is for question = "choice"'),
            (
                is_choice and self.mix.person_person,
                "a choice between two people changes no strength, so mix.person_person must be 0",
            ),
            (not any(dict(self.mix).values()), "mix.bot_bot or mix.bot_person needs a weight above 0"),
            (
                self.question != "verdict" and self.allocation != "even",
                f'allocation goes by humanness scores, which question = "{self.question}" does not give',
            ),
            (
                is_rating and {"reason", "moment"} & set(self.ask),
                "a reason and a moment are asked about a player who was called a bot, which a rating does not say",
            ),
        ):
            if wrong:
                raise ValueError(cause)
        return self


class Pick(Section):
    """Matches against several opponents at once, after which the player picks the one that was human."""

    matches: int = Field(0, ge=0, le=100)
    opponents: int = Field(3, ge=2)


class Live(Section):
    enabled: bool = True
    order: Annotated[Literal["random", "counterbalanced", "single"], Keyword] = "random"
    matches: int | None = Field(None, ge=0, le=100)  # 3, or the whole roster if it is counterbalanced
    pick: Pick = Pick()
    human_share: Share = 0.5
    min_wait: float = Field(3, ge=0, le=600)
    max_wait: float = Field(20, ge=0, le=600)
    max_latency_ms: int = Field(250, ge=1, le=10_000)

    @property
    def gives_fpa(self) -> bool:
        return self.enabled and self.matches != 0

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        if self.enabled and self.matches == 0 and not self.pick.matches:
            raise ValueError("matches = 0 leaves nothing to play. Set enabled = false, or pick.matches")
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
    method: int = Field(LATEST, ge=1, le=LATEST)
    reach: Share | None = None  # method 1 has none
    baseline: Baseline = Baseline()

    @model_validator(mode="after")
    def _fits_the_method(self) -> Self:
        if self.method > 1:
            self.fill(reach=REACH)
        elif self.reach is not None:
            raise ValueError("method 1 has no reach. Leave it out, or use method 2")
        return self


class Standings(Section):
    public: bool = False
    batch: int = Field(20, ge=1, le=100_000)


class Entries(Section):
    """Researchers' builds."""

    open: bool = False  # anyone may join, without the invitation link
    max_builds: int = Field(20, ge=1, le=1000)  # an author


class Codes(Section):
    finished: Code = ""
    no_consent: Code = ""
    failed_checks: Code = ""
    unsuitable_device: Code = ""


class Recruitment(Section):
    access: Annotated[Literal["anyone", "links", "ids"], Keyword] = "anyone"  # see `studies.access`
    panel: Annotated[Literal["none", "prolific", "other"], Keyword] = "none"
    id_parameter: Code = ""
    return_url: Annotated[str, StringConstraints(max_length=2000)] = ""  # may hold {code} and {id}
    codes: Codes = Codes()
    task: Annotated[Literal["judge", "play", "both"], Keyword] = "judge"  # what earns the code
    new_per_address: int = Field(200, ge=1, le=1_000_000)  # an hour

    @model_validator(mode="after")
    def _fits_the_panel(self) -> Self:
        codes = [code for code in self.codes.model_dump().values() if code]
        if self.panel == "prolific":
            self.id_parameter = "PROLIFIC_PID"
            self.return_url = self.return_url or "https://app.prolific.com/submissions/complete?cc={code}"
            if missing := [name for name, code in self.codes.model_dump().items() if not code]:
                raise ValueError(
                    f"Prolific needs a completion code for {', '.join(missing)}, in [recruitment.codes]"
                )
        elif self.panel == "other" and not self.id_parameter:
            raise ValueError('panel = "other" needs id_parameter, the name of the id in the link')
        elif self.panel == "none" and (codes or self.id_parameter or self.return_url):
            raise ValueError('codes, id_parameter and return_url need panel = "prolific" or "other"')
        if self.access == "ids" and self.panel == "none":
            raise ValueError('access = "ids" needs panel = "prolific" or "other"')
        if self.access == "links" and self.panel != "none":
            raise ValueError('access = "links" is for a study without a panel. With one, use access = "ids"')
        if len(set(codes)) < len(codes):
            raise ValueError("each completion code must differ from the others")
        if self.return_url and not re.fullmatch(r"https?://[^\s/]\S*", self.return_url):
            raise ValueError("return_url must be an address that begins with https://")
        return self


class Quality(Section):
    playback_check: bool | None = None  # on for a panel
    checks: int = Field(0, ge=0, le=20)  # instructed responses, for each judge
    checks_to_fail: int = Field(2, ge=1, le=20)
    controls: int = Field(0, ge=0, le=500)  # clips with a control that each judge gets, at least
    # Rules that exclude a judge. They never affect pay.
    min_verdicts: int = Field(0, ge=0, le=500)
    max_hidden_tabs: int | None = Field(None, ge=0)
    max_stalls: int | None = Field(None, ge=0)
    max_controls_called_human: int | None = Field(None, ge=0)


class Ethics(Section):
    min_age: int = Field(18, ge=0, le=120)
    warning: Text | None = None  # the game's own
    contact: Line = ""
    retention_days: int = Field(90, ge=1, le=3650)  # for recruiters' ids, and hashes of networks


class Texts(Section):
    """Plain text that takes the place of ours. A blank line starts a paragraph."""

    welcome: Text = ""
    consent: Text = ""
    instructions: Text = ""
    debrief: Text = ""


class Condition(Section):
    """What one group of participants is told or shown, in place of the study's own setting."""

    name: Annotated[str, StringConstraints(min_length=1, max_length=50, pattern=r"^\w[\w .-]*$")]
    instructions: Text = ""
    view: Name = ""
    seconds: int | None = Field(None, ge=1, le=300)
