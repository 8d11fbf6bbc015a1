"""A study's settings: the keys of a study file, with their defaults and limits."""

import json
import re
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from bots.builtin import BUILTIN, known_bots
from humanness.arena.errors import SetupError
from humanness.arena.games import GAMES, MAX_SECONDS
from humanness.arena.keywords import Keyword
from humanness.scoring.votes.method import LATEST, REACH
from renderer.footage.shape import Region, Shape
from renderer.jobs import MAX_SPEED, MIN_SPEED
from renderer.video.settings import MAX_WIDTH, VIEW_WIDTHS, Encoding

EXTERNAL = "external"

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


class Judging(Section):
    clips: int = Field(10, ge=1, le=500)
    mix: Mix = Mix()
    allocation: Annotated[Literal["even", "widest", "best"], Keyword] = "even"
    ask: list[Annotated[Literal["confidence", "reason", "moment"], Keyword]] = []
    reveal: bool = False  # who was who, after each verdict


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


class Protocol(Section):
    format: Literal[1]
    slug: Annotated[str, StringConstraints(max_length=50, pattern=r"^[a-z0-9][a-z0-9_-]*$")]
    title: Annotated[Line, Field(min_length=1)]
    game: Name
    practice: bool = False
    public: bool = False  # listed on the site's front page
    language: Annotated[str, StringConstraints(pattern=r"^([a-zA-Z]{2,3}(-[a-zA-Z0-9]{2,8})*)?$")] = ""
    bots: list[Name] | None = None  # every built-in bot of the game
    instruments: list[Line] = Field([], max_length=10)
    matches: Matches = Matches()
    clips: Clips = Clips()
    judging: Judging = Judging()
    live: Live = Live()
    scoring: Scoring = Scoring()
    standings: Standings = Standings()
    entries: Entries = Entries()
    recruitment: Recruitment = Recruitment()
    quality: Quality = Quality()
    ethics: Ethics = Ethics()
    texts: Texts = Texts()

    @classmethod
    def stored(cls, settings: str, locked: bool) -> Self:
        """What release 0.1.0 locked keeps its method and its schedule. Its drafts take today's."""
        values = json.loads(settings)
        values["clips"].setdefault("encoding", "quick")  # a draft too, since it may have clips already
        if locked:
            values["scoring"].setdefault("method", 1)
            values["matches"].setdefault("opponents", 0)
        return cls.model_validate(values)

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
            if self.clips.speed != 1:
                raise ValueError("imported videos keep their own speed, so clips.speed must be 1")
            if self.clips.paired:
                raise ValueError(
                    "clips.paired is for matches of a built-in game, and not for imported videos"
                )
            if self.clips.view_width is not None:
                raise ValueError("clips.view_width is for built-in games. Imported videos have clips.size")
            self.bots, self.live.enabled = [], False
        else:
            self._fit_game()
        if self.clips.paired and self.clips.players == 1:
            raise ValueError("clips.paired shows two players on a ballot, so clips.players must be 2")
        if self.judging.reveal and not self.practice:
            raise ValueError(
                "judging.reveal needs practice = true, since a judge who is told who was who is no longer blind"
            )
        if self.live.pick.matches and not self.live.enabled:
            raise ValueError("live.pick.matches needs live play")
        if self.recruitment.task != "judge" and not self.live.enabled:
            raise ValueError(f'recruitment.task = "{self.recruitment.task}" needs live play')
        self.quality.fill(playback_check=self.has_panel)
        self.matches.fill(max_per_pair=5 * self.matches.per_pair)
        self.scoring.fill(fpa_weight=0.5 if self.live.gives_fpa else 0.0)
        return self

    @property
    def has_panel(self) -> bool:
        return self.recruitment.panel != "none"

    @property
    def is_external(self) -> bool:
        return self.game == EXTERNAL

    @property
    def is_cooperative(self) -> bool:
        return not self.is_external and GAMES[self.game].cooperative

    @property
    def by_touch(self) -> bool:
        """Whether a phone can play it."""
        return not self.is_external and GAMES[self.game].touch

    @property
    def warning(self) -> str:
        if self.ethics.warning is None:
            return "" if self.is_external else GAMES[self.game].warning
        return self.ethics.warning

    @property
    def legend(self) -> str:
        return "" if self.is_external else GAMES[self.game].legend

    @property
    def pick_maps(self) -> list[str]:
        roomy = GAMES[self.game].maps_for(self.live.pick.opponents + 1)
        return [name for name in self.matches.maps if name in roomy]

    def _fit_picks(self) -> None:
        game, seats = GAMES[self.game], self.live.pick.opponents + 1
        if seats not in game.seats:
            raise ValueError(f"live.pick needs {seats} seats, and {game.id} has at most {max(game.seats)}")
        if not self.pick_maps:
            raise ValueError(
                f"live.pick needs a map for {seats} players in matches.maps: {', '.join(game.maps_for(seats))}"
            )

    def _fit_view(self) -> None:
        width, own = self.clips.view_width, GAMES[self.game].clip_size[0]
        views = 2 // self.clips.per_match
        if width not in (own, *VIEW_WIDTHS):
            raise ValueError(
                f"clips.view_width is {width}, but must be {', '.join(map(str, VIEW_WIDTHS))} "
                f"or the game's own {own}"
            )
        if width and width * views > MAX_WIDTH:
            raise ValueError(
                f"two views of {width} pixels make a clip wider than the {MAX_WIDTH} that older phones play. "
                "Choose a smaller clips.view_width, or set clips.paired = true or clips.players = 1"
            )

    def _fit_game(self) -> None:
        if self.game not in GAMES:
            raise SetupError.unknown("game", self.game, [*GAMES, EXTERNAL])
        game = GAMES[self.game]
        if self.clips.crop or self.clips.masks:
            raise ValueError("clips.crop and clips.masks are for imported videos only")
        self.fill(bots=list(BUILTIN[game.id]))
        self.matches.fill(maps=list(game.maps), seconds=game.seconds)
        self.clips.fill(view=game.views[0], speed=game.clip_speed, view_width=game.clip_size[0])
        self.bots = list(dict.fromkeys(self.bots or ()))
        self.matches.maps = maps = list(dict.fromkeys(self.matches.maps))
        if game.cooperative:
            self.clips.fill(paired=self.clips.players == 2)
            self.matches.fill(per_pair=max(self.matches.per_pair // len(maps), 2) * len(maps))
        for noun, names, known in (
            ("bot", self.bots, known_bots(game.id)),
            ("map", self.matches.maps, game.maps),
            ("view", [self.clips.view], game.views),
        ):
            for name in names:
                if name not in known:
                    raise SetupError.unknown(f"{game.id} {noun}", name, known)
        self._fit_view()
        if self.live.pick.matches:
            self._fit_picks()
        if self.matches.seconds <= self.clips.seconds * min(1, self.clips.speed):
            raise ValueError(
                f"matches.seconds ({self.matches.seconds}) must be above clips.seconds ({self.clips.seconds}), "
                "so that a clip can be cut from a match"
            )
