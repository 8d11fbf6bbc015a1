"""What an organiser may want a study for. Each aim starts from settings that suit it, and asks only for the rest."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from humanness.arena.games import get_game
from humanness_site.console.forms.form import SettingsForm
from studies.files import StudyFile
from studies.games import available
from studies.protocol import EXTERNAL, Protocol
from studies.rewriting import changed, with_values
from studies.sections import Clips

_QUESTION = ("judging.question", "judging.tie", "judging.rating if judging.question=rating")
_CROWD = {"judging.clips": 20, "scoring.judge_weights": "attention"}


@dataclass(frozen=True)
class Aim:
    title: str
    about: str
    settings: Mapping[str, Any]
    asks: tuple[str, ...]

    @property
    def needs_game(self) -> bool:
        return "game" not in self.settings

    def _start(self, game: str) -> StudyFile:
        settings = {"format": 1, "slug": "", "title": "", "game": game, **self.settings}
        if self.needs_game and (seconds := get_game(game).seconds) <= Clips().seconds:
            settings["clips.seconds"] = max(1, seconds - 1)  # a clip must be shorter than its match
        protocol = Protocol.model_validate(changed({}, settings | {"slug": "new", "title": "New"}))
        return StudyFile(with_values("", settings), protocol)

    def games(self) -> dict[str, str]:
        """The titles of those that suit it, by id. A lab needs a game for two that people can play."""
        found = {}
        for game in available().values() if self.needs_game else ():
            with suppress(ValidationError):
                if self._start(game.id).protocol.live.enabled or "live.order" not in self.settings:
                    found[game.id] = game.title
        return found

    def form(self, game: str) -> SettingsForm:
        form = SettingsForm(self._start(game), ("title", "slug", *self.asks, "ethics.contact"))
        form.suggest("slug", "Made from the title")
        return form


AIMS = {
    "videos": Aim(
        "Judge my videos",
        "You have videos of people and of bots, from any game. Volunteers or a paid panel judge them.",
        {"game": EXTERNAL, **_CROWD, "judging.ask": ["confidence", "reason"]},
        (
            *_QUESTION,
            "clips.seconds",
            "judging.clips",
            "recruitment.panel",
            "recruitment.id_parameter",
            "recruitment.return_url if recruitment.panel=other",
            "recruitment.codes",
            "quality.checks if recruitment.panel!=none",
            "ethics.warning",
        ),
    ),
    "bots": Aim(
        "Compare bots of a game",
        "The site records matches of a game's bots, and visitors judge the clips.",
        _CROWD,
        ("bots", *_QUESTION, "clips.seconds", "judging.clips", "live.enabled"),
    ),
    "lab": Aim(
        "Run a lab session",
        "Each person plays every opponent, in a balanced order, and answers a questionnaire.",
        {
            "instruments": ["soni-hingston"],
            "live.order": "counterbalanced",
            "live.human_share": 0.25,
            **_CROWD,
        },
        ("bots", "matches.seconds", "live.order", "live.human_share", "instruments"),
    ),
    "competition": Aim(
        "Run a competition",
        "Researchers upload their bots, and visitors play and judge them. A final round can settle the result.",
        {
            "public": True,
            **_CROWD,
            "judging.allocation": "widest",
            "judging.ask": ["reason", "moment"],
            "entries.max_builds": 5,
        },
        ("bots", "entries.deadline", "entries.max_builds", "entries.open", "standings.public", "public"),
    ),
}
AIMS_OF_OLD_LINKS = dict.fromkeys(("choice", "prolific", "rating"), "videos")
