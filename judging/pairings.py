"""Which two entrants a forced choice shows next: those that have met least. All people are one entrant."""

import random
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import combinations

from django.db.models import Case, Count, F, Q, When

from judging.models import Ballot
from studies.models import Entrant, Participant, Study
from studies.sql import Sql
from studies.turns import in_turns

Pair = tuple[int, int]  # as in a Pairing
PEOPLE = 0

_DEALT = "SELECT one, other, dealt FROM judging_pairing WHERE study_id = %s AND condition = %s"
_ADD = """
    INSERT INTO judging_pairing (study_id, condition, one, other, dealt) VALUES (%s, %s, %s, %s, %s)
    ON CONFLICT (study_id, condition, one, other) DO UPDATE SET dealt = """


def in_order_of_need(
    sql: Sql, participant: Participant, sides: Collection[int], just_dealt: Iterable[Pair]
) -> list[Pair]:
    """Among pairs that are level, an entrant who has met nobody comes first, beside one who has.

    That keeps all comparisons connected, however many builds arrive at once.
    """
    dealt = Counter(just_dealt)
    for one, other, count in sql.rows(_DEALT, participant.study_id, participant.condition):
        dealt[one, other] += count
    met: Counter[int] = Counter()
    for (one, other), count in dealt.items():
        met[one] += count
        met[other] += count
    mix = participant.study.protocol.judging.mix
    weights = {
        pair: mix.bot_person if PEOPLE in pair else mix.bot_bot for pair in combinations(sorted(sides), 2)
    }

    def need(pair: Pair) -> tuple[float, ...]:
        fewer, more = sorted(met[side] for side in pair)
        return dealt[pair] / weights[pair], fewer, not more, more, random.random()

    wanted = [pair for pair, weight in weights.items() if weight]
    # Those who are not counted move no tally, and would be shown one pair again and again.
    return sorted(wanted, key=need) if participant.counts else random.sample(wanted, len(wanted))


def note_dealt(sql: Sql, participant: Participant, pairs: Iterable[Pair]) -> None:
    for pair in sorted(pairs):
        sql.run(_ADD + "judging_pairing.dealt + 1", participant.study_id, participant.condition, *pair, 1)


def _side(clip: str) -> Case:
    is_bot = Q(**{f"{clip}__appearances__entrant__kind__in": (Entrant.Kind.BOT, Entrant.Kind.CONTROL)})
    return Case(
        When(is_bot, F(f"{clip}__appearances__entrant")), default=PEOPLE, output_field=Entrant._meta.pk
    )


def recount(study: Study) -> None:
    """Takes out the ballots that lapsed or no longer count, so that their pairs are dealt again."""
    placed = Ballot.objects.filter(Q(cast_at__isnull=False) | Q(held_until__isnull=False), counts=True)
    placed = placed.filter(participant__study=study).not_showing(study.clips.exclude(exclusion=""))
    by_pair = placed.values_list("participant__condition", _side("clip"), _side("second"))
    stored: Mapping[tuple[str, int, int], int] = {
        (condition, one, other): dealt
        for condition, one, other, dealt in study.pairings.values_list("condition", "one", "other", "dealt")
    }
    counts = Counter(dict.fromkeys(stored, 0))
    for condition, one, other, count in by_pair.annotate(Count("pk")):
        counts[condition, min(one, other), max(one, other)] += count
    for batch in in_turns([key for key in counts if counts[key] != stored.get(key)]):
        for key in batch:
            Sql().run(_ADD + "excluded.dealt", study.pk, *key, counts[key])


def never_compared(study: Study) -> list[str]:
    """The entrants whom no chain of shared pools joins to the largest group. People are named as one."""
    pools = defaultdict(set)
    shown = study.clips.filter(on_show=True, appearances__entrant__isnull=False)
    for pool, name, kind in shown.values_list(
        "pool", "appearances__entrant__name", "appearances__entrant__kind"
    ).distinct():
        pools[pool].add(Entrant.PEOPLE if kind == Entrant.Kind.HUMAN else name)
    groups: list[set[str]] = []
    for names in pools.values():
        joined = names.union(*(group for group in groups if group & names))
        groups = [group for group in groups if not group & names] + [joined]
    return sorted(name for group in sorted(groups, key=len)[:-1] for name in group)
