"""What an organiser may want a study for. Each aim starts from settings that suit it, and asks only for the rest."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from humanness.arena.games import get_game
from humanness_site.console.forms.form import SettingsForm
from studies.files import StudyFile
from studies.protocol import EXTERNAL, Protocol
from studies.rewriting import changed, with_values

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

    def suits(self, game_id: str) -> bool:
        """An order of opponents needs a game for two that people can play."""
        game = get_game(game_id)
        return "live.order" not in self.settings or (min(game.seats) == 2 and bool(game.lessons))

    def form(self, game: str) -> SettingsForm:
        settings = {"format": 1, "slug": "", "title": "", "game": game, **self.settings}
        protocol = Protocol.model_validate(changed({}, settings | {"slug": "new", "title": "New"}))
        file = StudyFile(with_values("", settings), protocol)
        return SettingsForm(file, ("title", "slug", *self.asks, "ethics.contact"))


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
