"""Matches of a build that the machine judge can compare with people's."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle, islice
from statistics import median_high

from bots.builds import Build
from humanness.arena.games import get_game
from humanness.facade.watching import watched, window_ticks
from humanness.scoring.detection.document import Source
from humanness.scoring.detection.play import Player, Watched
from humanness.scoring.votes.shares import ENOUGH
from renderer.jobs import MatchSpec, Progress, play


def people_only(matches: Sequence[Watched]) -> list[Watched]:
    """Without the windows of bots, one of which may be an earlier build of the same name."""
    kept = (
        replace(match, windows=[each for each in match.windows if match.players[each.seat].kind == "human"])
        for match in matches
    )
    return [match for match in kept if match.windows]


def matches_like(
    people: Sequence[Watched], build: Build, progress: Progress, *, unconfined: bool
) -> list[Watched]:
    """The fewest that give a figure, with a copy of the build in each seat, on people's commonest maps.

    There are none if there are too few people.
    """
    if len({match.players[each.seat] for match in people for each in match.windows}) < ENOUGH:
        return []
    game, lengths = get_game(build.game), defaultdict(list)
    for match in people:
        lengths[match.map, len(match.players)].append(match.windows[-1].last_tick + 1)
    commonest, matches = sorted(lengths, key=lambda key: (-len(lengths[key]), key)), []
    for seed, (map_name, seats) in enumerate(islice(cycle(commonest), ENOUGH)):
        seconds = median_high(lengths[map_name, seats]) / game.tick_rate
        spec = MatchSpec(game.id, (build,) * seats, seed, seconds, map_name, unconfined=unconfined)
        progress("Playing with itself", seed / ENOUGH)
        replay = play(spec)
        source: Source = {"file": None, "line": None, "map": map_name, "seed": seed}
        matches.append(watched(replay, [Player(build.name, "bot")] * seats, window_ticks(game), source))
    return matches
