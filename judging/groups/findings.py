"""Finds a study's groups, scores it with and without each, and stores that for the Review tab."""

from typing import NamedTuple, TypedDict

from django.utils import timezone

from humanness.scoring.votes.document import Results, Score
from judging.groups.likeness import Group, Sign, bursts, covers, favourites, merged, networks
from judging.groups.what_if import WhatIf
from judging.headlines import main_score
from judging.models import Decision, Findings, Standings
from judging.records import counted_participants
from studies.models import Study

MOST_GROUPS = (
    8  # of those that wait, and again of those that were decided: each costs one scoring of the study
)


class Effect(NamedTuple):
    """Scores in whole points, which is too coarse to show one verdict among many."""

    name: str | None  # None for people
    with_them: int | None
    without: int | None


class Found(TypedDict):
    members: list[int]
    signs: list[Sign]
    effects: list[Effect]


def _points(results: Results, score: Score) -> dict[str | None, int]:
    if ranking := results.get("ranking"):
        return {
            bot["name"]: round(100 * won["value"]) for bot in ranking["entrants"] if (won := bot["preferred"])
        }
    shares = [(None, results["baseline"][score]), *((bot["name"], bot[score]) for bot in results["entrants"])]
    return {name: round(100 * share["value"]) for name, share in shares if share}


def _effects(with_them: Results | None, without: Results | None, score: Score) -> list[Effect]:
    """The largest change first."""
    if not (with_them and without):
        return []
    after = _points(without, score)
    effects = [Effect(name, points, after.get(name)) for name, points in _points(with_them, score).items()]
    return sorted(effects, key=lambda each: -abs((each.with_them or 0) - (each.without or 0)))


def _waiting(study: Study, votes: WhatIf, flagged: set[str]) -> list[Group]:
    """Those that hold up a public result come first, then those with more signs, then the larger."""
    people = list(counted_participants(study).values_list("pk", "consented_at", "network__digest"))
    crowds = networks({pk: digest for pk, _, digest in people}) + bursts({pk: at for pk, at, _ in people})
    voters = votes.voters()
    found = merged(votes.blocs(flagged) + [group for group in crowds if group.members & voters])
    kept = [
        Group(frozenset(each.members.values_list("pk", flat=True)), each.signs)
        for each in study.decisions.filter(excludes=False, undone_at=None)
    ]

    def urgency(group: Group) -> tuple[bool, bool, int, int]:
        favoured = favourites(group.signs)
        return bool(favoured & flagged), bool(favoured), len(group.signs), len(group.members)

    unseen = [group for group in found if not any(covers(each, group) for each in kept)]
    return sorted(unseen, key=urgency, reverse=True)


def _effects_of(decision: Decision, votes: WhatIf, now: Results, score: Score) -> list[Effect]:
    members = decision.members.filter(exclusion=decision.exclusion if decision.excludes else "")
    turned = votes.turned(list(members.values_list("pk", flat=True)), count=decision.excludes)
    return _effects(turned, now, score) if decision.excludes else _effects(now, turned, score)


def find_groups(study: Study) -> None:
    """For the standings as they are stored."""
    standings, began = Standings.objects.get(study=study), timezone.now()
    decided = list(study.decisions.filter(undone_at=None).order_by("-number")[:MOST_GROUPS])
    votes = WhatIf(study, [each.exclusion for each in decided if each.excludes])
    flagged = {bot["name"] for bot in standings.results["entrants"] if "bloc" in bot["flags"]}
    waiting, score = _waiting(study, votes, flagged), main_score(standings.results)
    now = votes.as_it_stands() if waiting or decided else standings.results
    groups: list[Found] = [
        {
            "members": sorted(group.members),
            "signs": group.signs,
            "effects": _effects(now, votes.turned(group.members, count=False), score),
        }
        for group in waiting[:MOST_GROUPS]
    ]
    stored = {
        "groups": groups,
        "unlisted": len(waiting) - len(groups),
        "favoured": sorted(favourites(sign for group in waiting for sign in group.signs)),
        "decided": {str(each.number): _effects_of(each, votes, now, score) for each in decided},
        "score": score,
        "standings_at": standings.computed_at,
        "computed_at": began,
    }
    Findings.objects.update_or_create(study=study, defaults=stored)
