"""The play that the machine judge may learn from in a study. It is what counts for playstyle."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from clips.models import Match
from humanness.arena.errors import ReplayError
from humanness.arena.games import get_game
from humanness.arena.replay import Replay
from humanness.facade.watching import watched, window_ticks
from humanness.scoring.detection.play import Player, Watched
from humanness.scoring.votes.shares import ENOUGH
from judging.playstyle import TWIN, Measured, in_whole_batches, measured_seats
from studies.models import Entrant

MOST_MATCHES = 200  # with people, and as many of the bot's without. Each has to be replayed
_LEFT_OUT = Player("", "")


def _seats(bot: Entrant, blind: bool) -> list[Measured]:
    """Those of the earliest matches, so that a later one cannot push one person out between two looks."""
    by_match = defaultdict(list)
    for seat in measured_seats(bot.study):
        by_match[seat.match].append(seat)
    with_people, own = [], []
    for seats in by_match.values():
        if any(seat.played.kind == Entrant.Kind.HUMAN for seat in seats):
            with_people.append(seats)
        elif any(seat.played.player == bot.name for seat in seats):
            own.append(seats)
    seats = [seat for match in with_people[:MOST_MATCHES] + own[:MOST_MATCHES] for seat in match]
    seats = list(in_whole_batches(seats)) if blind else seats
    people = [seat for seat in seats if seat.played.kind == Entrant.Kind.HUMAN]
    return seats if len(people) >= ENOUGH else people  # which saves replaying the bot's in vain


def watched_for(bot: Entrant, *, blind: bool, progress: Callable[[str, float], None]) -> list[Watched]:
    """`blind` is for its author, for whom people are added in batches. No match has a source to point to."""
    protocol = bot.study.protocol
    seconds = min(protocol.clips.seconds, protocol.matches.seconds / protocol.clips.speed)
    ticks = window_ticks(get_game(protocol.game), seconds, protocol.clips.speed)
    by_match: dict[str, dict[int, Measured]] = defaultdict(dict)
    for seat in _seats(bot, blind):
        by_match[seat.match][seat.seat] = seat
    matches = []
    for number, match in enumerate(Match.objects.filter(code__in=by_match)):
        progress("Replaying the matches", 0.8 * number / len(by_match))
        seats = by_match[match.code]
        named = {index: Player(seat.played.player, seat.played.kind) for index, seat in seats.items()}
        counted = {index for index, seat in seats.items() if seat.left_out in ("", TWIN)}
        if counted and (packed := match.read_replay()):
            try:
                replay = Replay.from_bytes(packed)
                players = [named.get(index, _LEFT_OUT) for index in range(len(replay.scores))]
                whole = watched(replay, players, ticks)
            except ReplayError:  # the verdict says how many matches it rests on
                continue
            matches.append(replace(whole, windows=[each for each in whole.windows if each.seat in counted]))
    return matches
