"""A study's settings: the study file as a whole, and how its sections must fit each other."""

import json
from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from bots.builtin import builtin_bots, known_bots
from bots.hosted.agent import is_agent_name
from humanness.arena.errors import SetupError
from humanness.arena.games import GAMES, find_game, get_game, known_ids
from renderer.video.settings import MAX_WIDTH, VIEW_WIDTHS
from studies.keys import PLAYED, Line, Name, Section, key
from studies.participation import Ethics, Quality, Recruitment, Texts
from studies.questions import Judging
from studies.sections import Clips, Condition, Entries, Live, Matches, Scoring, Standings

EXTERNAL = "external"
# Capitals mean nothing in a built-in bot's name, but they do in a function's.
BotName = Annotated[
    str, Field(max_length=200), AfterValidator(lambda name: name if is_agent_name(name) else name.lower())
]


class Protocol(Section):
    format: Literal[1] = key(..., "Format", "The version of the study file.")
    slug: Annotated[str, StringConstraints(max_length=50, pattern=r"^[a-z0-9][a-z0-9_-]*$")] = key(
        ..., "Short name", "It stands in the study's address. Use lower-case letters, digits, - and _."
    )
    title: Annotated[Line, Field(min_length=1)] = key(..., "Title", "Participants see it.")
    game: Name = key(..., "Game", "Where the clips come from.")
    practice: bool = key(
        False, "A practice study", "It says so, and lets people play again after their debrief.", rare=True
    )
    public: bool = key(
        False, "List it on the site's front page", "Otherwise only those who have its address find it."
    )
    language: Annotated[str, StringConstraints(pattern=r"^([a-zA-Z]{2,3}(-[a-zA-Z0-9]{2,8})*)?$")] = key(
        "", "Language", "What participants read our own texts in.", rare=True, blank="Their browser's"
    )
    bots: list[BotName] | None = key(
        None,
        "Built-in bots",
        "The control is plainly robotic, and shows whether the judges can judge.",
        when=PLAYED,
    )
    instruments: list[Line] = key(
        [], "Questionnaires", "They ask at the start, after each live match, and at the end.", max_length=10
    )
    matches: Matches = key(Matches(), "Matches", "The games that are recorded for clips.", when=PLAYED)
    clips: Clips = key(Clips(), "Clips", "What judges watch.")
    judging: Judging = key(Judging(), "Judging", "What judges are asked.")
    live: Live = key(Live(), "Live play", "Visitors play in their browser.", when=PLAYED)
    scoring: Scoring = key(Scoring(), "Scoring", "How votes become scores.")
    standings: Standings = key(Standings(), "Standings", "The results while the study runs.")
    entries: Entries = key(Entries(), "Entries", "Bots that researchers upload.", when=PLAYED)
    recruitment: Recruitment = key(Recruitment(), "Recruitment", "Who takes part, and who pays them.")
    quality: Quality = key(Quality(), "Quality", "How to find judges who are not paying attention.")
    ethics: Ethics = key(Ethics(), "Ethics", "What participants are told before they consent.")
    texts: Texts = key(
        Texts(), "Your own wording", "Plain text in place of ours. A blank line starts a paragraph."
    )
    conditions: list[Condition] = key(
        [],
        "Conditions",
        "Split participants into 2 to 12 groups that are told or shown different things.",
        max_length=12,
        each="condition",
    )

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
        self._fit_question()
        if self.game == EXTERNAL:
            if (
                self.bots
                or self.matches.maps
                or (self.live.enabled and "enabled" in self.live.model_fields_set)
            ):
                raise ValueError("a study of imported videos has no built-in bots, maps or live play")
            if self.entries.deadline:
                raise ValueError("a study of imported videos takes no builds, so it has no entries.deadline")
            if self.clips.speed != 1:
                raise ValueError("imported videos keep their own speed, so clips.speed must be 1")
            if self.clips.paired and not self.is_choice:
                raise ValueError(
                    'clips.paired is for matches of a built-in game, or for judging.question = "choice"'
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
        self._fit_conditions()
        self.quality.fill(playback_check=self.has_panel)
        self.matches.fill(max_per_pair=5 * self.matches.per_pair)
        self.scoring.fill(fpa_weight=0.5 if self.live.gives_fpa and self.gives_humanness else 0.0)
        return self

    @property
    def gives_humanness(self) -> bool:
        return self.judging.question == "verdict"

    @property
    def is_choice(self) -> bool:
        return self.judging.question == "choice"

    def under(self, condition: str) -> "Protocol":
        """As the participants of that condition meet it."""
        return self._by_condition.get(condition, self)

    def cut_of(self, condition: str) -> str:
        """Conditions that show the same view for the same time share their clips. The study's own cut has no name."""
        clips = self.under(condition).clips
        is_own = (clips.view, clips.seconds) == (self.clips.view, self.clips.seconds)
        return "" if is_own else f"{clips.seconds} s {clips.view}".strip()

    @property
    def cuts(self) -> dict[str, "Protocol"]:
        """Each that somebody is shown, with the settings that make it."""
        return {self.cut_of(name): each for name, each in self._by_condition.items()} or {"": self}

    @cached_property
    def _by_condition(self) -> dict[str, "Protocol"]:
        def changed(condition: Condition) -> Protocol:
            shown = {
                "view": condition.view or self.clips.view,
                "seconds": condition.seconds or self.clips.seconds,
            }
            told = {"instructions": condition.instructions or self.texts.instructions}
            own = {"clips": self.clips.model_copy(update=shown), "texts": self.texts.model_copy(update=told)}
            return Protocol.model_construct(**{**dict(self), **own, "conditions": []})

        return {condition.name: changed(condition) for condition in self.conditions}

    def _fit_question(self) -> None:
        if self.gives_humanness:
            return
        named = f'judging.question = "{self.judging.question}"'
        if self.scoring.fpa_weight or self.scoring.judge_weights != "none":
            raise ValueError(
                f"{named} gives no humanness score, so scoring can have no fpa_weight or judge_weights"
            )
        if self.is_choice:
            self.clips.fill(paired=True)
            if not self.clips.paired or self.clips.players == 1:
                raise ValueError(f"{named} shows two clips, so leave out clips.paired and clips.players")
        else:
            self.clips.fill(players=2 if self.clips.paired else 1)
            if self.quality.max_controls_called_human is not None:
                raise ValueError(
                    f"with {named} nobody is called human, so leave out max_controls_called_human"
                )

    def _fit_conditions(self) -> None:
        if len(self.conditions) == 1:
            raise ValueError("there is only one of [[conditions]]. Give two or more, or none")
        if len({each.name.casefold() for each in self.conditions}) < len(self.conditions):
            raise ValueError("two of the [[conditions]] have the same name")
        for each in self.conditions:
            if self.is_external and each.view:
                raise ValueError(
                    f"the condition {each.name} has a view, but imported videos have only their own"
                )
            if each.view and each.view not in (views := get_game(self.game).views):
                raise SetupError.unknown(f"{self.game} view", each.view, views)
            if each.seconds and not self.is_external:
                self._fit_length(each.seconds, f"the seconds of the condition {each.name}")

    def _fit_length(self, seconds: int, name: str) -> None:
        if self.matches.seconds <= seconds * min(1, self.clips.speed):
            raise ValueError(
                f"matches.seconds ({self.matches.seconds}) must be above {name} ({seconds}), "
                "so that a clip can be cut from a match"
            )

    @property
    def has_panel(self) -> bool:
        return self.recruitment.panel != "none"

    @property
    def is_external(self) -> bool:
        return self.game == EXTERNAL

    @property
    def is_hosted(self) -> bool:
        """Whether its game is a folder that the operator added."""
        return not self.is_external and self.game not in GAMES

    @property
    def agents(self) -> list[str]:
        """The bots that are functions, which run with the site's own rights."""
        return [name for name in self.bots or () if self.is_hosted and is_agent_name(name)]

    @property
    def is_cooperative(self) -> bool:
        return not self.is_external and get_game(self.game).cooperative

    @property
    def seats(self) -> int:
        """Of every match that makes clips."""
        return 2 if self.is_external else min(get_game(self.game).seats)

    @property
    def clips_per_match(self) -> int:
        """For each cut."""
        return self.clips.per_match if self.seats == 2 else 1

    @property
    def by_touch(self) -> bool:
        """Whether a phone can play it."""
        return not self.is_external and get_game(self.game).touch

    @property
    def warning(self) -> str:
        if self.ethics.warning is None:
            return "" if self.is_external else get_game(self.game).warning
        return self.ethics.warning

    @property
    def legend(self) -> str:
        return "" if self.is_external else get_game(self.game).legend

    @property
    def pick_maps(self) -> list[str]:
        roomy = get_game(self.game).maps_for(self.live.pick.opponents + 1)
        return [name for name in self.matches.maps if name in roomy]

    def _fit_picks(self) -> None:
        game, seats = get_game(self.game), self.live.pick.opponents + 1
        if seats not in game.seats:
            raise ValueError(f"live.pick needs {seats} seats, and {game.id} has at most {max(game.seats)}")
        if not self.pick_maps:
            raise ValueError(
                f"live.pick needs a map for {seats} players in matches.maps: {', '.join(game.maps_for(seats))}"
            )

    def _fit_one_player(self) -> None:
        """In a game of one seat, or of more than two, a match is about one player, who has no hidden opponent."""
        has = f"{self.game} has {'one seat' if self.seats == 1 else f'{self.seats} seats'}"
        self.clips.fill(paired=self.clips.players == 2)
        if self.clips.players == 2 and not self.clips.paired:
            raise ValueError(f"{has}, so a clip follows one player. Set clips.players = 1, or paired = true")
        if self.live.order != "random":
            raise ValueError(f"{has}, so there are no opponents for live.order to arrange. Leave it out")
        if self.seats > 2:
            self.live.pick.fill(opponents=self.seats - 1)
        self.live._has_opponent = False

    def _fit_view(self) -> None:
        width, own = self.clips.view_width, get_game(self.game).clip_size[0]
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
        if not (game := find_game(self.game)):
            unknown = SetupError.unknown("game", self.game, [*known_ids(), EXTERNAL])
            raise SetupError(f"{unknown} A game folder must first be added, with `humanness game add`.")
        if self.clips.crop or self.clips.masks:
            raise ValueError("clips.crop and clips.masks are for imported videos only")
        self.fill(bots=list(builtin_bots(game.id)))
        self.matches.fill(maps=list(game.maps), seconds=max(2, game.seconds))
        self.clips.fill(view=game.views[0], speed=game.clip_speed, view_width=game.clip_size[0])
        self.bots = list(dict.fromkeys(self.bots or ()))
        self.matches.maps = maps = list(dict.fromkeys(self.matches.maps))
        if self.is_hosted:  # whose seats all have the same picture
            self.clips.fill(players=2 if self.clips.paired else 1)
            self.clips.fill(seconds=min(self.clips.seconds, self.matches.seconds - 1))
            self.live.fill(enabled=bool(game.lessons))
            if self.live.enabled and not game.lessons:
                raise ValueError(f"{game.id} has no [keys], so it cannot be played live")
        if self.seats != 2:
            self._fit_one_player()
        elif game.cooperative:
            self.clips.fill(paired=self.clips.players == 2)
            self.matches.fill(per_pair=max(self.matches.per_pair // len(maps), 2) * len(maps))
        for noun, names, known in (
            ("bot", [name for name in self.bots if name not in self.agents], known_bots(game.id)),
            ("map", self.matches.maps, game.maps),
            ("view", [self.clips.view], game.views),
        ):
            for name in names:
                if name not in known:
                    raise SetupError.unknown(f"{game.id} {noun}", name, known)
        self._fit_view()
        if self.live.pick.matches:
            self._fit_picks()
        self._fit_length(self.clips.seconds, "clips.seconds")
