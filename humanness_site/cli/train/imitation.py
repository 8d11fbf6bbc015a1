"""Gathers play to imitate, from a study's export or a built-in bot, and writes the two builds."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bots.builtin import BUILTIN
from bots.training.errors import TrainingError
from bots.training.files import network_build, write_build
from bots.training.genetics import match_seed
from bots.training.imitate import imitate
from bots.training.resuming import must_be_new
from bots.training.samples import Sample, sample
from humanness.arena.duel import rules
from humanness.arena.duel.maps import ARENAS
from humanness.arena.errors import ReplayError, SetupError
from humanness.arena.replay import Replay
from humanness.scoring.errors import quote, suggest
from humanness.scoring.tables.reader import read_table
from humanness_site.cli.output import err
from renderer.jobs import MatchSpec
from renderer.training.matches import Observed, observe_match, observe_replay, on_all_cores

SECONDS = 60
OPPONENTS = ("casual", "scripted")
NETWORKS = ("feedforward", "recurrent")
_COLUMNS = ("match", "seat", "player", "kind")


def train_networks(source: str, folder: Path, player: str | None, matches: int, seed: int) -> dict[str, Any]:
    for name in NETWORKS:
        must_be_new(folder / name)
    if source in BUILTIN[rules.ID]:  # as in `match`, a folder of such a name is reached as ./NAME
        if player:
            raise TrainingError(
                f"--player chooses among the players of an export, and {source} is a built-in bot."
            )
        teacher, total = f"the built-in bot {source}, not a person", matches
        played = _own_matches(source, matches, seed)
    elif Path(source).is_dir():
        teacher, seats = _seats(Path(source), player)
        total, played = len(seats), on_all_cores(lambda item: _replayed(*item), list(seats.items()))
    else:
        raise TrainingError(
            f"{source} is not a folder, and is an {SetupError.unknown('bot', source, BUILTIN[rules.ID])}"
        )
    err.print(f"Learning from {teacher}.")
    gathered = []
    for samples in played:
        gathered.append(samples)
        err.print(f"  Match {len(gathered)} of {total}: {len(samples)} samples")
    learnt = imitate(gathered, seed)
    result: dict[str, Any] = {
        "learnt_from": teacher,
        "matches": dict(zip(("training", "held_out"), learnt.matches, strict=True)),
        "samples": dict(zip(("training", "held_out"), learnt.samples, strict=True)),
        "majority_rate": learnt.majority_rate,
        "repeat_rate": learnt.repeat_rate,
    }
    for name, network in zip(NETWORKS, (learnt.feedforward, learnt.recurrent), strict=True):
        weights = [layer.round(5).tolist() for layer in network.weights]
        data = {"learnt_from": teacher, "recurrent": network.recurrent, "weights": weights}
        write_build(folder / name, network_build(f"{folder.resolve().name}-{name}", data))
        result[name] = {"build": str(folder / name), "accuracy": network.accuracy}
    return result


def summary(result: dict[str, Any]) -> str:
    matches, samples = result["matches"], result["samples"]
    majority = f"always the commonest state {result['majority_rate']:.1%}"
    return (
        f"Learnt from {result['learnt_from']}: {samples['training']} samples of {matches['training']} matches.\n"
        f"Accuracy on {samples['held_out']} samples of {matches['held_out']} held out:\n"
        f"  feedforward  {result['feedforward']['accuracy']:.1%}  ({majority})\n"
        f"  recurrent    {result['recurrent']['accuracy']:.1%}  ({majority}; "
        f"repeating the last state {result['repeat_rate']:.1%})\n"
        f"Wrote the builds {result['feedforward']['build']} and {result['recurrent']['build']}"
    )


def _samples(match: Observed, seats: set[int]) -> list[Sample]:
    return [each for seat in sorted(seats) for each in sample(match.infos[seat], match.observations[seat])]


def _own_matches(bot: str, count: int, seed: int) -> Iterator[list[Sample]]:
    maps = list(ARENAS)
    specs = [
        MatchSpec(
            rules.ID, (bot, OPPONENTS[n % len(OPPONENTS)]), match_seed(seed, n), SECONDS, maps[n % len(maps)]
        )
        for n in range(count)
    ]
    return on_all_cores(lambda spec: _samples(observe_match(spec), {0}), specs)


def _seats(export: Path, player: str | None) -> tuple[str, dict[Path, set[int]]]:
    """Who is imitated, in words, and their seats in each replay."""
    if not (export / "seats.csv").is_file() or not (export / "replays").is_dir():
        raise TrainingError(
            f"{export} lacks seats.csv or replays/. Make it with: humanness study export SLUG DIR --replays"
        )
    table = read_table(export / "seats.csv", dict.fromkeys(_COLUMNS, ()))
    table.require(*_COLUMNS)
    replays = {path.stem: path for path in (export / "replays").glob("*.replay")}
    seats, kinds = defaultdict(set), set()
    for index, row in enumerate(table.records()):
        if row["player"] == player if player else row["kind"].lower() == "human":
            if row["seat"] not in ("0", "1"):
                cause = f"{quote(row['seat'])} is not 0 or 1, and only {rules.ID} can be imitated."
                raise table.error(index, "seat", cause)
            kinds.add(row["kind"].lower())
            if row["match"] in replays:
                seats[replays[row["match"]]].add(int(row["seat"]))
    if not kinds:
        names = sorted(table["player"].values)
        lack = (
            f"no player {quote(player)}.{suggest(player, names)}" if player else "no people. Name a --player."
        )
        raise TrainingError(
            f"{table.source} has {lack} Its players include: {', '.join(map(quote, names[:12]))}."
        )
    # A participant's name stays out of the builds, which are meant to be passed on.
    teacher = "the people of a study" if not player else "one person in a study"
    if kinds != {"human"}:
        teacher = f"the bot {player}, not a person"
    if not seats:
        raise TrainingError(f"too little data: {export / 'replays'} holds no match of that player.")
    return teacher, dict(sorted(seats.items()))


def _replayed(path: Path, seats: set[int]) -> list[Sample]:
    try:
        replay = Replay.from_bytes(path.read_bytes())
        if replay.game != rules.ID:
            raise ReplayError(f"it is of {replay.game}, and only {rules.ID} can be imitated")
        return _samples(observe_replay(replay), seats)
    except ReplayError as error:
        raise TrainingError(f"{path}: {error}.") from error
