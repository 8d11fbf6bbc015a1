"""Records more matches for the bots whose scores are limited by matches, and not by votes."""

import math
from typing import Any

from django.db.models import Count, Q

from clips.models import Job
from clips.scheduling import matches_by_pair, pairs_of, schedule
from humanness.scoring.planning.allocation import matches_wanted
from studies.models import Study
from studies.roster import playable


def top_up(study: Study, results: Any) -> None:
    usable = Q(seats__match__no_clip="") & ~Q(seats__match__state=Job.State.FAILED)
    bots = {
        bot.name: bot
        for bot in playable(study).annotate(recorded=Count("seats__match", filter=usable, distinct=True))
    }
    judged = {entrant["name"] for entrant in results["entrants"] if entrant["tpa"]}
    played = matches_by_pair(study)  # as it was, since a match that is added for one bot serves another too
    recorded = {name: bot.recorded for name, bot in bots.items()}
    if study.protocol.seats > 2:  # where a bot is often only company
        recorded = {name: played[frozenset({bot.pk})] for name, bot in bots.items()}
    wanted = matches_wanted(results, recorded)
    every = pairs_of(study, played)
    for name in judged & bots.keys() & wanted.keys():
        bot = bots[name]
        if pairs := [played[frozenset((one.pk, other.pk))] for one, other in every if bot in (one, other)]:
            per_pair = min(pairs) + math.ceil(wanted[name] / len(pairs))
            schedule(study, min(per_pair, study.protocol.matches.max_per_pair or 0), only=bot)
