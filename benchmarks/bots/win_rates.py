"""Win rates of a strategy game's built-in bots, as Markdown: `python -m benchmarks win_rates GAME [MATCHES]`.

Each pair plays MATCHES whole matches from each side of each map. A draw is not a win, and the intervals are Wilson's.
`ratio` is the lowest share of its matches against `control` that any bot won.
"""

import sys
from collections.abc import Callable, Sequence
from itertools import combinations, permutations, product
from typing import Any, NamedTuple

from bots.builtin import BUILTIN, CONTROL, get_bot
from bots.protocol import BotPlayer
from humanness.arena.contract import Game
from humanness.arena.games import GAMES, set_up
from humanness.arena.loop import run_match
from humanness.arena.replay import Replay
from humanness.arena.simulation import SimulatedGame
from humanness.scoring.questionnaires.choices import proportion


class Outcome(NamedTuple):
    bot: str
    other: str
    map: str
    seat: int
    won: bool


def play(game: Game, bots: Sequence[str], seed: int, map_name: str) -> Replay:
    players = [BotPlayer(get_bot(game.id, name)) for name in bots]
    return run_match(game, set_up(game, len(bots), seed, game.seconds, map_name), players)


def _outcomes(game: Game, matches: int) -> list[Outcome]:
    outcomes = []
    for seed, (pair, map_name, _) in enumerate(
        product(permutations(BUILTIN[game.id], 2), game.maps, range(matches))
    ):
        scores = play(game, pair, seed, map_name).scores
        outcomes += [Outcome(pair[n], pair[1 - n], map_name, n, scores[n] > scores[1 - n]) for n in (0, 1)]
    return outcomes


def rate_text(won: int, played: int) -> str:
    return "{share:.0%} ({low:.0%} to {high:.0%})".format(**proportion(won, played))


def _rate(outcomes: list[Outcome], counts: Callable[[Outcome], bool]) -> str:
    wins = [outcome.won for outcome in outcomes if counts(outcome)]
    return rate_text(sum(wins), len(wins))


def _print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |")
    print()


def run(game_id: str = "", matches: str = "10") -> dict[str, Any]:
    simulated = [each.id for each in GAMES.values() if isinstance(each, SimulatedGame)]
    if game_id not in simulated or not matches.isdecimal() or not int(matches):
        sys.exit(f"usage: python -m benchmarks win_rates {{{','.join(simulated)}}} [MATCHES]")
    game, names = GAMES[game_id], list(BUILTIN[game_id])
    outcomes = _outcomes(game, int(matches))

    def between(bot: str, other: str, seats: tuple[int, ...]) -> str:
        return _rate(outcomes, lambda each: (each.bot, each.other) == (bot, other) and each.seat in seats)

    def on_map(bot: str, map_name: str, seat: int) -> str:
        return _rate(outcomes, lambda each: (each.bot, each.map, each.seat) == (bot, map_name, seat))

    pairs = sorted(combinations(names[::-1], 2), key=lambda pair: names.index(pair[1]))
    _print_table(
        ["Bot", "Against", "Wins", "From seat 0", "From seat 1"],
        [[f"`{a}`", f"`{b}`", *(between(a, b, seats) for seats in ((0, 1), (0,), (1,)))] for a, b in pairs],
    )
    _print_table(
        ["Against all others", *(f"`{name}`" for name in names)],
        [
            [f"{map_name}, seat {seat}", *(on_map(name, map_name, seat) for name in names)]
            for map_name, seat in product(game.maps, (0, 1))
        ],
    )
    each_pair = 2 * len(game.maps) * int(matches)
    over_control = {
        name: sum(each.won for each in outcomes if (each.bot, each.other) == (name, CONTROL)) / each_pair
        for name in names
        if name != CONTROL
    }
    return {"matches_a_pair": each_pair, "against_control": over_control, "ratio": min(over_control.values())}
