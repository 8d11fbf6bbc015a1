"""How well two classifiers tell the kitchen's bots from recorded people whom no bot learnt from, as Markdown.

`python -m benchmarks kitchen_likeness PLAYS [MATCHES] [SEED] [BOT…]` has each bot play so many matches on each map
with a copy of itself, with the seeds from SEED on. PLAYS is what `humanness recordings kitchen-v1` writes. `ratio` is
the last bot's higher AUC against the held-out pairs.
"""

import sys
from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import roc_auc_score
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from bots.kitchen.clone import load
from bots.kitchen.roster import BOTS, MIMIC, SHIPPED
from bots.protocol import BotPlayer
from humanness.arena.games import set_up
from humanness.arena.kitchen.game import GAME
from humanness.arena.loop import run_match
from humanness.arena.plays import play_again, read_plays
from humanness.arena.replay import Replay
from humanness.facade.watching import watched, window_ticks
from humanness.scoring.detection.play import Player, Watched
from humanness.scoring.detection.verdicts import verdict_on

FIRST_SEED = "1000"  # no bot was tuned on these
FOLDS = 6
TICKS = window_ticks(GAME)
SUSPECT = Player("suspect", "bot")


class Match(NamedTuple):
    group: str  # those of one group are held out together
    replay: Replay
    seen: Watched


def _match(group: str, replay: Replay, players: Sequence[Player]) -> Match:
    return Match(group, replay, watched(replay, players, TICKS))


def _keys(matches: Sequence[Match]) -> Iterator[tuple[str, str, int]]:
    """Each window as a letter a tick, with its map and seat, and its fold."""
    groups = list(dict.fromkeys(match.group for match in matches))
    for group, replay, _ in matches:
        for seat in (0, 1):
            keys = "".join((both[seat] or {}).get("do", ".")[0] for both in replay.actions)
            for start in range(0, len(keys) - TICKS + 1, TICKS):
                yield keys[start : start + TICKS], f"{replay.map} {seat}", groups.index(group) % FOLDS


def _runs(keys: str) -> list[str]:
    """Every run of up to six ticks, the same with all directions alike, and of up to six keys without the pauses."""
    forms = {
        "ticks": keys,
        "rhythm": keys.translate(str.maketrans("nsew", "mmmm")),
        "keys": keys.replace(".", ""),
    }
    return [
        f"{name} {text[start : start + length]}"
        for name, text in forms.items()
        for length in range(1, 7)
        for start in range(len(text) - length + 1)
    ]


def by_keys(people: Sequence[Match], suspects: Sequence[Match]) -> float:
    """The AUC of a support-vector machine on raw keys, which uses none of the machine judge's code.

    Windows are compared within a map and a seat, and only by a model that learnt from the group of neither.
    """
    theirs, its = list(_keys(people)), list(_keys(suspects))
    texts, places, folds = map(np.array, zip(*theirs, *its, strict=True))
    is_bot = np.arange(len(texts)) >= len(theirs)
    counts = TfidfVectorizer(analyzer=_runs, min_df=5, sublinear_tf=True).fit_transform(texts)
    kernel = rbf_kernel(counts.astype(np.float32).toarray(), gamma=1)
    alike = (places[:, None] == places) & (is_bot[:, None] == is_bot)
    weights, aucs, sizes = len(texts) / len(set(places)) / 2 / alike.sum(1), [], []
    for out in combinations(range(FOLDS), 2):
        taught = ~np.isin(folds, out)
        model = SVC(kernel="precomputed").fit(kernel[taught][:, taught], is_bot[taught], weights[taught])
        scores = model.decision_function(kernel[:, taught])
        for place in sorted(set(places)):
            if len(set(is_bot[asked := ~taught & (places == place)])) == 2:
                aucs.append(roc_auc_score(is_bot[asked], scores[asked]))
                sizes.append(int((~is_bot[asked]).sum()))
    return fmean(aucs, sizes)


def _judged(people: Sequence[Match], suspects: Sequence[Match]) -> dict[str, Any]:
    verdict = verdict_on([match.seen for match in (*people, *suspects)], SUSPECT)
    tells = [tell["text"] for tell in verdict["tells"]]
    return {"detect": verdict["auc"], "keys": by_keys(people, suspects), "tells": tells}


def _played(name: str, count: int, first_seed: int) -> list[Match]:
    players = [BotPlayer(BOTS[name]), BotPlayer(BOTS[name])]
    return [
        _match(str(seed), run_match(GAME, set_up(GAME, 2, seed, 180, map_name), players), [SUSPECT] * 2)
        for seed, map_name in enumerate((each for each in GAME.maps for _ in range(count)), first_seed)
    ]


def _cells(figures: dict[str, Any]) -> str:
    return "{value:.2f} ({low:.2f} to {high:.2f}) | {keys:.2f}".format(**figures["detect"], **figures)


def run(plays: str = "", matches: str = "12", seed: str = FIRST_SEED, *bots: str) -> dict[str, Any]:
    are_numbers = matches.isdecimal() and seed.isdecimal()
    if not (Path(plays).is_file() and are_numbers and int(matches) > 1 and set(bots) <= set(BOTS)):
        sys.exit(
            "usage: python -m benchmarks kitchen_likeness PLAYS [MATCHES] [SEED] [BOT…], with at least 2 matches, "
            f"of {', '.join(BOTS)}. For PLAYS, run: humanness recordings {GAME.id} --out PLAYS"
        )
    taught = {
        name for folder in (SHIPPED, MIMIC) for pair in load(folder).learnt["learnt_from"] for name in pair
    }
    everyone = [
        _match(
            play.players[0].name, play_again(play), [Player(each.name, each.kind) for each in play.players]
        )
        for play in read_plays(Path(plays))
    ]
    held = [match for match in everyone if match.group not in taught]
    renamed = [_match(group, replay, [SUSPECT] * 2) for group, replay, _ in everyone if group in taught]
    print(f"| Bot | Held out: `detect` | Held out: keys | All: `detect` | All: keys |\n{'|---' * 5}|")
    with threadpool_limits(1):
        figures: dict[str, Any] = {"people": {"held_out": _judged(held, renamed)}}
        print(
            f"| The other people, renamed as a bot | {_cells(figures['people']['held_out'])} | | |",
            flush=True,
        )
        for name in bots or ("planner", "hesitant", "clone", "mimic"):
            suspects = _played(name, int(matches), int(seed))
            figures[name] = {"held_out": _judged(held, suspects), "all": _judged(everyone, suspects)}
            print(f"| `{name}` | {' | '.join(map(_cells, figures[name].values()))} |", flush=True)
    last = figures[name]["held_out"]
    return {"matches": int(matches), "bots": figures, "ratio": max(last["detect"]["value"], last["keys"])}
