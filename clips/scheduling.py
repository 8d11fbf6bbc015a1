"""Decides which matches are played."""

import random
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import combinations, groupby
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, Q

from clips.cutting import followed
from clips.leases import enqueue, leave_to_sweep
from clips.models import Job, Match, Seat
from clips.pairing import sample_pairs
from humanness.arena.games import MAX_SEED
from studies.models import Entrant, Study
from studies.roster import playable
from studies.turns import in_turns

_dice = random.SystemRandom()


def _new_matches(study: Study, tables: Sequence[tuple[Sequence[Entrant], str]], origin: str) -> list[Match]:
    """Each table is who sits there, and its map."""
    matches = Match.objects.bulk_create(
        Match(
            study=study,
            origin=origin,
            queue=Job.Queue.BUILDS if any(entrant.build_id for entrant in entrants) else Job.Queue.MATCHES,
            game=study.protocol.game,
            map=map_name,
            seed=_dice.randint(0, MAX_SEED),
            seconds=study.protocol.matches.seconds,
        )
        for entrants, map_name in tables
    )
    Seat.objects.bulk_create(
        Seat(match=match, index=n, entrant=each)
        for match, (entrants, _) in zip(matches, tables, strict=True)
        for n, each in enumerate(entrants)
    )
    return matches


def new_match(study: Study, entrants: Sequence[Entrant], map_name: str, origin: str) -> Match:
    return _new_matches(study, [(entrants, map_name)], origin)[0]


def matches_by_pair(study: Study) -> Counter[frozenset[int]]:
    """In a game of more than two, a match counts for the one bot that it is about."""
    seated: dict[int, set[int]] = {}
    seats = Seat.objects.filter(match__study=study, match__origin=Match.Origin.SCHEDULED)
    if study.protocol.seats > 2:
        tables = groupby(seats.only("match", "entrant"), lambda seat: seat.match_id)
        return Counter(frozenset({followed(list(table))[0].entrant_id or 0}) for _, table in tables)
    for match, entrant in seats.values_list("match", "entrant"):
        seated.setdefault(match, set()).add(entrant)
    return Counter(frozenset(pair) for pair in seated.values())


def pairs_of(study: Study, played: Collection[frozenset[int]] | None = None) -> list[tuple[Entrant, Entrant]]:
    """The bots that play together. In a cooperative game each has a copy of itself, as people had people.

    In a game that is not for two, a bot is likewise a pair by itself.
    """
    bots = list(playable(study))
    if study.protocol.is_cooperative or study.protocol.seats != 2:
        return [(bot, bot) for bot in bots]
    if not (opponents := study.protocol.matches.opponents):
        return list(combinations(bots, 2))
    return sample_pairs(bots, matches_by_pair(study) if played is None else played, opponents)


def company_among(bots: Sequence[Entrant]) -> list[Entrant]:
    """Those whose copies fill the other seats in a game of more than two: the same for a person as for any bot."""
    return [bot for bot in bots if not bot.build_id] or list(bots)


def _in_company(bot: Entrant, company: Entrant, seats: int) -> list[Entrant]:
    return _dice.sample([bot, *[company] * (seats - 1)], seats)


def _lacking(study: Study, per_pair: int, only: Entrant | None) -> list[tuple[Sequence[Entrant], str]]:
    """A pair goes through the maps in turn, and meets each from both sides within two rounds of them. Pairs start
    at different points of that cycle, which evens a bot's maps and sides out even over few matches.
    """
    maps, played = study.protocol.matches.maps, matches_by_pair(study)
    pairs = pairs_of(study, played)
    place = {pk: number for number, pk in enumerate(sorted({bot.pk for pair in pairs for bot in pair}))}
    _dice.shuffle(pairs)  # so that the first clips to be ready do not all show one bot
    size, company = study.protocol.seats, company_among(sorted((bot for bot, _ in pairs), key=lambda b: b.pk))
    tables: list[tuple[Sequence[Entrant], str]] = []
    for turn in range(per_pair):
        for first, second in pairs:
            i, j = place[first.pk], place[second.pk]
            if only in (None, first, second) and turn >= played[frozenset((first.pk, second.pk))]:
                lap, step = divmod(turn, len(maps))
                seats = [first, second] if (lap + step + i + j) % 2 else [second, first]
                if size != 2:
                    seats = _in_company(first, company[turn % len(company)], size)
                tables.append((seats, maps[(step + i + j) % len(maps)]))
    return tables


def _add_lacking(study: Study, per_pair: int, only: Entrant | None) -> list[Match]:
    """In turns. It works out afresh what is lacking if someone else has scheduled in between."""
    newest = study.matches.filter(origin=Match.Origin.SCHEDULED).order_by("-pk").values_list("pk", flat=True)
    added: list[Match] = []
    while True:
        last = newest.first()
        for tables in in_turns(_lacking(study, per_pair, only)):
            with transaction.atomic():
                if (
                    Study.hold(study.pk).settings != study.settings
                ):  # whoever revised it schedules for themselves
                    return added
                if newest.first() != last:
                    break
                leave_to_sweep(*(matches := _new_matches(study, tables, Match.Origin.SCHEDULED)))
                added += matches
                last = matches[-1].pk
        else:
            return added


def schedule(study: Study, per_pair: int, only: Entrant | None = None) -> int:
    """Bring the pairs of bots, or those of `only`, up to `per_pair` matches. Returns how many it added."""
    enqueue(*(added := _add_lacking(study, per_pair, only)))
    return len(added)


class Recording(NamedTuple):
    """Numbers of clips."""

    ready: int
    pending: int
    failed: int


def recording(study: Study) -> Recording:
    counts = {
        "pending": Count("pk", filter=Q(state__in=(Job.State.QUEUED, Job.State.RUNNING))),
        "failed": Count("pk", filter=Q(state=Job.State.FAILED)),
    }
    matches = study.matches.filter(origin=Match.Origin.SCHEDULED).aggregate(**counts)
    clips = study.clips.aggregate(ready=Count("pk", filter=Q(on_show=True)), **counts)
    each = study.protocol.clips_per_match * len(study.protocol.cuts)
    return Recording(clips["ready"], *(clips[key] + each * matches[key] for key in counts))
