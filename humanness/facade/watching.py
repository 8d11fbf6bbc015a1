"""Turns matches into the machine judge's windows. Plays are read and replayed in a child, whose side is `run`."""

import gc
import os
import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import chdir, closing
from pathlib import Path
from typing import TYPE_CHECKING
from unicodedata import normalize

from humanness.arena.contract import Game
from humanness.arena.errors import PlaysError, SetupError
from humanness.arena.games import carried, get_game, receive
from humanness.arena.plays import RecordedPlay, play_again, read_plays
from humanness.arena.replay import Replay
from humanness.process import wire
from humanness.process.supervisor import Child
from humanness.scoring.detection.document import Mark, Source, Tell
from humanness.scoring.detection.features import HOW_OFTEN, Feature, features_of
from humanness.scoring.detection.play import Player, Watched, Window
from humanness.scoring.errors import InputError, listing

if TYPE_CHECKING:
    from humanness.process.child import Link

CLIP_SECONDS = 20  # as in a study that does not say otherwise
_FEWEST_TICKS = 4  # in which a seat could act, for its window to count
_PATIENCE = 600  # seconds, in which the largest file is read


def window_ticks(game: Game, seconds: float = CLIP_SECONDS, speed: float | None = None) -> int:
    return max(round(seconds * (speed or game.clip_speed) * game.tick_rate), _FEWEST_TICKS)


def windows_of(replay: Replay, ticks: int) -> list[Window]:
    """This starts no engine."""
    game, windows = get_game(replay.game), []
    measures = {each.key: Feature(each.label, each.unit) for each in game.measures}
    for number, by_seat in enumerate(game.watch(replay, ticks)):
        for seat, stretch in enumerate(by_seat):
            if len(deeds := [each for each in stretch.deeds if each is not None]) >= _FEWEST_TICKS:
                values = features_of(deeds, None if game.turn_seconds else game.tick_rate)
                values |= {
                    measures[key]: value for key, value in stretch.measures.items() if value is not None
                }
                windows.append(Window(seat, number * ticks, (number + 1) * ticks - 1, values))
    return windows


def players_of(play: RecordedPlay) -> list[Player]:
    """One name is one player, however two files encode its accents."""
    return [Player(normalize("NFC", each.name), each.kind) for each in play.players]


def watched(replay: Replay, players: Sequence[Player], ticks: int, source: Source | None = None) -> Watched:
    digest = f"{replay.trace} {replay.seed}"
    return Watched(digest, replay.map, players, windows_of(replay, ticks), source)


def moments_in(replay: Replay, seat: int, tells: Sequence[Tell]) -> list[Mark]:
    """Where a seat shows each tell best, to a quarter of a clip. The match need not be one that gave the tells."""
    ticks = max(window_ticks(get_game(replay.game)) // 4, _FEWEST_TICKS)
    windows = [each for each in windows_of(replay, ticks) if each.seat == seat]
    features = {feature.title: feature for window in windows for feature in window.values}
    marks: list[Mark] = []
    for tell in tells:
        if sign := {"more": 1, "less": -1}.get(tell["way"]):  # no one moment shows how a habit varies
            feature = features.get(tell["feature"], Feature(""))
            blank = 0 if tell["feature"].startswith(HOW_OFTEN) else tell["people"]
            leads = {w.first_tick: sign * (w.values.get(feature, blank) - tell["people"]) for w in windows}
            taken = [mark.first for mark in marks]
            first = max(leads, key=lambda tick: (leads[tick], -taken.count(tick)), default=None)
            if first is not None and leads[first] > 0:
                marks.append(Mark(seat, first, first + ticks - 1, tell["text"]))
    return sorted(marks)


def distinct(matches: Iterable[Watched]) -> tuple[list[Watched], list[str]]:
    """A match that is given twice could be learnt from and then tested on. Also gives the warning of that."""
    kept: dict[object, Watched] = {}
    again = [
        f"line {match.source['line']} of {match.source['file']}"
        for match in matches
        if kept.setdefault((match.digest, *match.players), match) is not match and match.source
    ]
    return list(kept.values()), [f"Left out for repeating an earlier match: {listing(again)}."] * bool(again)


def watch_plays(
    paths: Sequence[str], folder_game: str = "", progress: Callable[[str, float], None] = lambda *_: None
) -> tuple[Game, list[Watched]]:
    """`folder_game` is the id of a game that is not built in. Raises InputError, or MatchFailed if a game crashes."""
    if pipes := [each for each in paths if each.startswith(("/dev/stdin", "/dev/fd/", "/proc/self/"))]:
        raise InputError(f"{pipes[0]} is a stream, and the machine judge needs a file. Save the plays first.")
    job = {"paths": list(paths), "folder": os.fspath(Path.cwd())} | carried(folder_game)
    matches = []
    with closing(Child(__name__, job)) as child:
        for header, body in child.messages(_PATIENCE):
            if header["type"] == "refused":
                raise InputError(header["cause"])
            matches.append(pickle.loads(body))
            progress("Replaying", header["share"])
    return get_game(header["game"]), matches


def _read(paths: Sequence[str]) -> Iterator[tuple[str, RecordedPlay]]:
    """With the checks that span files."""
    games: dict[str, str] = {}
    kinds: dict[str, tuple[str, str]] = {}
    for path in paths:
        for play in read_plays(Path(path)):
            here = f"{path}, line {play.line}"
            games.setdefault(play.game, here)
            if len(games) > 1:
                other, there = next(iter(games.items()))
                raise PlaysError(
                    f"{here}: this match is of {play.game}, but {there} is of {other}. Give one game."
                )
            for player in players_of(play):
                kind, there = kinds.setdefault(player.name, (player.kind, here))
                if kind != player.kind:
                    raise PlaysError(
                        f"{here}: {player.name!r} is a {player.kind} here, but a {kind} in {there}. "
                        "One name has one kind."
                    )
            yield path, play


def run(link: "Link", job: wire.Header, body: bytes) -> None:
    gc.set_threshold(200_000)  # plays are millions of small objects, and hardly any cycles
    receive(job)
    try:
        with chdir(job["folder"]):
            plays = list(_read(job["paths"]))
        gc.freeze()
        for number, (path, play) in enumerate(plays, 1):
            try:
                replay = play_again(play)
            except PlaysError as error:
                raise PlaysError(f"{path}, line {play.line}: {error}") from error
            players = players_of(play)
            source: Source = {"file": path, "line": play.line, "map": play.map, "seed": play.seed}
            match = watched(replay, players, window_ticks(get_game(play.game)), source)
            link.send({"type": "match", "game": play.game, "share": number / len(plays)}, pickle.dumps(match))
    except SetupError as error:
        link.send({"type": "refused", "cause": str(error)})
