"""The sections of a study file on what is played, shown and scored."""

from contextlib import suppress
from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import AwareDatetime, Field, StringConstraints, field_validator, model_validator

from humanness.arena.games import MAX_SECONDS
from humanness.arena.keywords import Keyword
from humanness.scoring.votes.method import LATEST, REACH
from renderer.footage.shape import Region, Shape
from renderer.jobs import MAX_SPEED, MIN_SPEED
from renderer.video.settings import Encoding
from studies.keys import PLAYED, VIDEOS, Line, Name, Section, Share, Text, key

EDGES = ("Left", "Top", "Right", "Bottom")


class Matches(Section):
    seconds: int = key(
        60,
        "Length of a match",
        "In seconds of game time, for bots and people alike, so that length gives nobody away.",
        ge=2,
        le=MAX_SECONDS,
        blank="The game's own",
    )
    maps: list[Name] = key([], "Maps", "With none ticked, all are played.")
    per_pair: int = key(
        6,
        "Matches for each pair of bots",
        "They take the maps and sides in turn.",
        ge=0,
        le=1000,
        blank="6, or 2 a map",
    )
    max_per_pair: int | None = key(
        None,
        "Most matches for each pair",
        "Bots that need further matches get them, up to this number.",
        ge=0,
        le=5000,
        rare=True,
        blank="5 times as many",
    )
    opponents: int = key(
        4,
        "Opponents for each uploaded bot",
        "How many other bots it meets, at least. With 0, it meets them all.",
        ge=0,
        le=1000,
        rare=True,
    )


class Clips(Section):
    seconds: int = key(
        20, "Length of a clip", "In seconds. A judge watches all of it before answering.", ge=1, le=300
    )
    view: Name = key("", "Camera", "How a match is shown.", blank="The game's own", when=PLAYED)
    speed: float = key(
        1,
        "Speed",
        "Seconds of game time in one second of a clip.",
        ge=MIN_SPEED,
        le=MAX_SPEED,
        rare=True,
        blank="The game's own",
        when=PLAYED,
    )
    players: int = key(
        2,
        "Players seen at once",
        "With 1, a match gives one clip of each player.",
        ge=1,
        le=2,
        rare=True,
        blank="2, or 1 for ratings",
    )
    paired: bool = key(
        False,
        "Take the two players from different matches",
        "Each then has a clip of their own.",
        rare=True,
        blank="Only in a cooperative game or a choice",
    )
    view_width: int | None = key(
        None,
        "Width of a view",
        "In pixels: 640, 800 or 1024.",
        rare=True,
        blank="The game's own",
        when=PLAYED,
    )
    encoding: Annotated[Encoding, Keyword] = key(
        "small",
        "Encoding",
        "A study that has clips keeps its encoding, unless you choose one.",
        rare=True,
        choices={"small": "Small files", "quick": "Quick to make"},
    )
    size: tuple[Annotated[int, Field(ge=64, le=1920)], Annotated[int, Field(ge=64, le=1920)]] = key(
        (960, 540),
        "Size of a clip",
        "In pixels. Every video is scaled to fit.",
        rare=True,
        when=VIDEOS,
        parts=("Width", "Height"),
    )
    rate: int = key(
        30, "Frames a second", "Every video is converted to this rate.", ge=1, le=60, rare=True, when=VIDEOS
    )
    crop: Region | None = key(
        None,
        "Crop",
        "The part of the picture to keep. Each edge is a share of the picture, from 0 to 1.",
        rare=True,
        when=VIDEOS,
        parts=EDGES,
    )
    masks: list[Region] = key(
        [],
        "Masks",
        "Parts of the picture to black out, such as a name tag. Each edge is a share, from 0 to 1.",
        max_length=50,
        each="mask",
        rare=True,
        when=VIDEOS,
        parts=EDGES,
    )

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


class Pick(Section):
    """Matches against several opponents at once, after which the player picks the one that was human."""

    matches: int = key(
        0, "Such matches for each player", "They come after the matches against one opponent.", ge=0, le=100
    )
    opponents: int = key(3, "Opponents in each", "The game must have room for them.", ge=2)


class Live(Section):
    enabled: bool = key(
        True,
        "Let visitors play",
        "They meet a hidden opponent and guess what it was. Their play gives the clips of people.",
    )
    order: Annotated[Literal["random", "counterbalanced", "single"], Keyword] = key(
        "random",
        "Order of opponents",
        "Whom each player meets.",
        when="live.enabled=true",
        choices={
            "random": "At random",
            "counterbalanced": "Every opponent, in a balanced order",
            "single": "The same opponent in every match",
        },
    )
    matches: int | None = key(
        None,
        "Matches for each player",
        "A balanced order has one for each opponent, unless you set this.",
        ge=0,
        le=100,
        when="live.enabled=true",
        blank="3",
    )
    pick: Pick = key(
        Pick(),
        "Picking the human among several opponents",
        "A player meets several at once, and says which was a person.",
        rare=True,
        when="live.enabled=true",
    )
    human_share: Share = key(
        0.5, "Share of human opponents", "What to aim for, from 0 to 1.", when="live.enabled=true"
    )
    min_wait: float = key(
        3,
        "Shortest wait for an opponent",
        "In seconds, so that a quick start does not give a bot away.",
        ge=0,
        le=600,
        rare=True,
        when="live.enabled=true",
    )
    max_wait: float = key(
        20,
        "Longest wait for an opponent",
        "In seconds. After that, a bot steps in.",
        ge=0,
        le=600,
        rare=True,
        when="live.enabled=true",
    )
    max_latency_ms: int = key(
        250,
        "Slowest connection that makes a clip",
        "A player's median round trip, in milliseconds.",
        ge=1,
        le=10_000,
        rare=True,
        when="live.enabled=true",
    )
    _has_opponent: bool = True  # as only a game of two has

    @property
    def makes_clips(self) -> bool:
        return self.enabled and self.matches != 0

    @property
    def gives_fpa(self) -> bool:
        return self.makes_clips and self._has_opponent

    @property
    def only_records(self) -> bool:
        """Whether people play for the clips and the baseline alone, and are asked about nobody."""
        return self.makes_clips and not self._has_opponent

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        if self.enabled and self.matches == 0 and not self.pick.matches:
            raise ValueError("matches = 0 leaves nothing to play. Set enabled = false, or pick.matches")
        if self.min_wait > self.max_wait:
            raise ValueError(f"min_wait ({self.min_wait:g}) is above max_wait ({self.max_wait:g})")
        return self


class Baseline(Section):
    """Whose play counts in the human baseline."""

    max_latency_ms: int | None = key(
        None,
        "Slowest connection",
        "Play with a longer round trip, in milliseconds, is left out.",
        ge=1,
        blank="No limit",
    )
    item: Line = key(
        "",
        "Opening question that decides",
        "A question on a scale, such as one on experience, that a questionnaire asks at the start.",
        blank="None",
    )
    at_least: float = key(
        0, "Lowest answer that counts", "The play of those who answered below this is left out."
    )


class Scoring(Section):
    fpa_weight: Share | None = key(
        None,
        "Weight of players' guesses",
        "From 0 to 1. Votes on clips have the rest.",
        rare=True,
        when="judging.question=verdict",
        blank="0.5 with live play, else 0",
    )
    judge_weights: Annotated[Literal["none", "attention", "reliability"], Keyword] = key(
        "none",
        "Weight of each judge",
        "A recruited crowd holds some who do not watch.",
        when="judging.question=verdict",
        choices={
            "none": "The same for all",
            "attention": "Less for those who seem not to watch",
            "reliability": "By right answers, as in the BotPrize",
        },
    )
    margin: float = key(
        0.1,
        "Margin for a pass",
        "How far below people's score a bot may lie, from 0 to 1.",
        ge=0,
        lt=1,
        rare=True,
    )
    method: int = key(
        LATEST, "Method of scoring", "Method 1 is that of release 0.1.0.", ge=1, le=LATEST, rare=True
    )
    reach: Share | None = key(
        None,
        "Reach for a pass",
        "How much of the way from the control to people a bot must come. 0 turns this test off.",
        rare=True,
        blank=str(REACH),
    )
    baseline: Baseline = key(
        Baseline(),
        "Whose play counts as people's",
        "Use it to leave out beginners, or bad connections.",
        rare=True,
    )

    @model_validator(mode="after")
    def _fits_the_method(self) -> Self:
        if self.method > 1:
            self.fill(reach=REACH)
        elif self.reach is not None:
            raise ValueError("method 1 has no reach. Leave it out, or use method 2")
        return self


class Standings(Section):
    public: bool = key(False, "Show the running results to everyone", "Organisers always see them.")
    batch: int = key(
        20,
        "Verdicts in a batch",
        "They enter the standings this many at a time, which keeps judges blind.",
        ge=1,
        le=100_000,
        rare=True,
    )


class Entries(Section):
    """Researchers' builds."""

    open: bool = key(False, "Let any researcher join", "Otherwise they need your invitation link.")
    max_builds: int = key(
        20,
        "Tries for each author",
        "The number of versions of a bot that each may have accepted.",
        ge=1,
        le=1000,
    )
    deadline: AwareDatetime | None = key(
        None,
        "Deadline for entries",
        "Later uploads are refused, and judging goes on. It cannot be moved once the study has opened.",
        blank="None",
        when=PLAYED,
    )

    @field_validator("deadline", mode="before")
    @classmethod
    def _is_one_moment(cls, value: object) -> datetime | None:
        """Pydantic alone would read `deadline = 2027` as seconds since 1970."""
        if value is None:
            return None
        with suppress(ValueError):
            moment = datetime.fromisoformat(value.strip()) if isinstance(value, str) else value
            if isinstance(moment, datetime) and moment.tzinfo and 2000 <= moment.year < 3000:
                return moment
        raise ValueError("give a date, a time and its offset from UTC, such as 2027-03-01T23:59:00+01:00")


class Condition(Section):
    """What one group of participants is told or shown, in place of the study's own setting."""

    name: Annotated[str, StringConstraints(min_length=1, max_length=50, pattern=r"^\w[\w .-]*$")] = key(
        ..., "Name", "It appears in tables. Participants never see it."
    )
    instructions: Text = key(
        "", "Instructions", "What this group is told before judging.", blank="The study's own"
    )
    view: Name = key("", "Camera", "How this group sees a match.", when=PLAYED, blank="The study's own")
    seconds: int | None = key(
        None, "Length of a clip", "In seconds, for this group.", ge=1, le=300, blank="The study's own"
    )
