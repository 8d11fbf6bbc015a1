"""`humanness.detect`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from io import IOBase
from os.path import expanduser
from pathlib import Path
from typing import TYPE_CHECKING

from humanness.arena.contract import Game
from humanness.arena.errors import SetupError
from humanness.facade.outcome import FilePath, Outcome, path_of, report_path
from humanness.facade.watching import distinct, watch_plays, window_ticks
from humanness.process.supervisor import MatchFailed
from humanness.scoring.detection.document import NOTICE, Detection
from humanness.scoring.detection.play import Player, Watched
from humanness.scoring.detection.verdicts import verdict_on
from humanness.scoring.errors import InputError, quote
from humanness.scoring.report.detection import detection_html, detection_text
from humanness.scoring.report.result_tables import counted
from humanness.scoring.tables.dataframes import frame_of

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

_AUC = {"value": "auc", "low": "auc_low", "high": "auc_high"}


class Verdicts(Outcome[Detection]):
    """What `humanness.detect` returns. Printing it shows what the command shows."""

    @property
    def bots(self) -> "pd.DataFrame":
        """One row for each bot. `auc` is missing where there is too little play, and `summary` then says why."""
        rows = [
            {**bot, "auc": None, **{_AUC[key]: value for key, value in (bot["auc"] or {}).items()}}
            for bot in self._document["bots"]
        ]
        figures = dict.fromkeys(_AUC.values(), "float64") | dict.fromkeys(("matches", "people"), "Int64")
        return frame_of(rows, {"name": str, "kind": str, **figures, "summary": str})

    @property
    def tells(self) -> "pd.DataFrame":
        """One row for each tell of each bot, the strongest first. `bot` and `people` are their means."""
        rows = [{"name": bot["name"], **tell} for bot in self._document["bots"] for tell in bot["tells"]]
        words = dict.fromkeys(("name", "text", "feature", "unit", "way"), str)
        return frame_of(rows, words | dict.fromkeys(("bot", "people", "auc"), "float64"))

    def plot(self, bot: str | None = None) -> "Figure":
        """Each bot's AUC with its interval, or the tells of the bot that is named, against people."""
        from humanness.scoring.report.detection_figures import auc_plot, tells_plot

        bots = {each["name"]: each for each in self._document["bots"]}
        if bot is None:
            if not any(each["auc"] for each in bots.values()):
                raise InputError("There is too little play for any bot to have an AUC.")
            return auc_plot(list(bots.values()))
        if bot not in bots:
            raise InputError(f"There is no bot {quote(str(bot))} to plot. Use one of: {', '.join(bots)}.")
        if not bots[bot]["tells"]:
            raise InputError(f"{quote(bot)} has no tells to plot.")
        return tells_plot(bots[bot])

    def __repr__(self) -> str:
        return detection_text(self._document)


def detection_of(game: Game, matches: Sequence[Watched], bots: Sequence[Player] = ()) -> Detection:
    """Of these `bots`, or of all."""
    bots = bots or sorted({each for match in matches for each in match.players if each.kind != "human"})
    notes = (
        [] if bots else ["These plays hold no bot. Add its matches with `humanness match … --plays FILE`."]
    )
    ticks = window_ticks(game)
    if short := sum(not match.windows for match in matches):
        notes.append(
            f"Left out for being shorter than a clip, which has {ticks:,} ticks: {counted(short, 'match', 'matches')}."
        )
    verdicts = [verdict_on(matches, bot) for bot in bots]
    return {
        "format": 1,
        "game": game.id,
        "notice": NOTICE,
        "window_ticks": ticks,
        "bots": verdicts,
        "notes": notes,
    }


def detect(
    plays: FilePath | Iterable[FilePath],
    *more: FilePath,
    game: FilePath | None = None,
    report: FilePath | None = None,
) -> Verdicts:
    """Train a classifier to tell each bot's play from people's, and find what gives the bot away.

    A bot's AUC is how often a clip of it is found more suspect than a person's from the same map, seat and time, by a
    model that learnt from neither that match nor that person. So 0.5 is "cannot be told from people". It takes 5
    matches of the bot, and 5 people who did not play together. This is a machine's view, and has not been checked
    against real judges.

    Args:
        plays: The path of a plays file, or several. Together they hold people's matches and the bots', of one game.
        game: The game's folder, unless it is built in.
        report: An HTML file to write, with a plot and the best moments of each tell.

    Raises:
        InputError: A file cannot be read, or holds a match that cannot have been played.
        RuntimeError: The game crashed while a match was replayed.
    """
    return Verdicts(*judged(plays, *more, game=game, report=report))


def judged(
    plays: FilePath | Iterable[FilePath],
    *more: FilePath,
    game: FilePath | None,
    report: FilePath | None,
    progress: Callable[[str, float], None] = lambda stage, share: None,
) -> tuple[Detection, list[str], list[str]]:
    """With the sentences on what was read, and the warnings."""
    is_one = isinstance(plays, str | bytes | IOBase | Mapping) or hasattr(plays, "columns")
    given = plays if isinstance(plays, Iterable) and not is_one else [plays]
    # Path.expanduser would raise for a user who does not exist.
    paths = [expanduser(Path(path_of(each, "plays"))) for each in (*given, *more)]  # noqa: PTH111
    if not paths:
        raise InputError("`plays` names no file.")
    path = report_path(report, paths)
    played, every = watch_plays(paths, "" if game is None else _opened(game).id, progress)
    matches, doubts = distinct(every)
    people = len({each.name for match in matches for each in match.players if each.kind == "human"})
    progress("Judging", 1)
    detection = detection_of(played, matches)
    if not people:
        detection["notes"].append(
            "These plays hold no people. Name a file of theirs too, such as `humanness recordings` writes for "
            "the kitchen. To compare a bot with a site's visitors, enter it in their study."
        )
    if path:
        from humanness.scoring.report.page import save_report

        save_report(path, detection_html(detection, f"The machine judge: {played.id}", doubts))
    players = f"{counted(people, 'person', 'people')} and {counted(len(detection['bots']), 'bot')}"
    return (
        detection,
        [f"Read {counted(len(matches), 'match', 'matches')} of {played.id}, with {players}."],
        doubts,
    )


def _opened(folder: FilePath) -> Game:
    from humanness.facade.games import open_game

    try:
        return open_game(Path(path_of(folder, "game")).expanduser())
    except (SetupError, MatchFailed) as error:
        raise InputError(str(error)) from error
