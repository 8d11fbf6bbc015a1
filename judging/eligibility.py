"""What is published of a build beside its scores, and whether it may be ranked."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet

from clips.models import Appearance, Job
from judging.clip_load import clips_of
from judging.models import Ballot
from studies.models import Study
from studies.roster import bots

MAX_FAILURE_RATE = 0.05


@dataclass(frozen=True)
class BuildRecord:
    hash: str
    author: str  # a pseudonym, numbered in the order of the authors' first builds
    tried: int  # its author's accepted builds in this study, with or without votes
    failure_rate: float | None
    flags: list[str]  # why it has no rank


def _judged_kinds(study: Study, ballots: QuerySet[Ballot]) -> dict[int, set[str]]:
    kinds = defaultdict(set)
    judged = Appearance.objects.filter(entrant__in=bots(study), clip__in=clips_of(ballots))
    for entrant, kind in judged.values_list("entrant", "clip__kind").distinct():
        kinds[entrant].add(kind)
    return kinds


def build_records(study: Study, ballots: QuerySet[Ballot]) -> dict[str, BuildRecord]:
    """By name. A match that we or the other bot spoiled counts neither for nor against a build.

    `ballots` are those in the scores. A flag that moved with a later one would say whom it was about.
    """
    failed = Q(seats__fault__gt="")
    completed = Q(seats__match__state=Job.State.DONE, seats__score__isnull=False)
    builds = list(
        bots(study)
        .exclude(build=None)
        .annotate(
            failures=Count("seats", filter=failed),
            played=Count("seats__match", filter=failed | completed, distinct=True),
        )
    )
    kinds = _judged_kinds(study, ballots) if builds else {}
    # The kinds in which the study really shows bots: without people's play, nobody can have a clip with a person.
    shown = set().union(*kinds.values())
    tried = Counter(build.author_id for build in builds)
    authors = {author: f"author-{number}" for number, author in enumerate(tried, 1)}
    records = {}
    for build in builds:
        rate = build.failures / build.played if build.played else None
        needed = shown if build.plays_live else shown - {"bot_person"}
        flags = {
            "retired": build.retired_at is not None,
            "unreliable": (rate or 0) > MAX_FAILURE_RATE,
            "incomplete_mix": not (build.retired_at or needed <= kinds.get(build.pk, set())),
        }
        records[build.name] = BuildRecord(
            str(build.build_id),
            authors[build.author_id],
            tried[build.author_id],
            rate and round(rate, 4),
            [f for f in flags if flags[f]],
        )
    return records
