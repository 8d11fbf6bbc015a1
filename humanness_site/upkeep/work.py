"""How much work waits and runs, over the whole site."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.apps import apps
from django.db.models import Count, Min, QuerySet
from django.utils import timezone

from clips.models import Job, Match


@dataclass
class Pile:
    count: int = 0
    oldest: datetime | None = None


def jobs() -> list[QuerySet[Any]]:
    """Every kind. No worker takes a live match, and its queue would tell that an uploaded bot is playing."""
    kinds = [model for model in apps.get_models() if issubclass(model, Job) and model is not Match]
    return [Match.objects.exclude(origin=Match.Origin.LIVE), *(kind._default_manager.all() for kind in kinds)]


def is_served() -> bool:
    """Whether a worker is at work that may take the console's jobs next. One for builds alone does not."""
    running = {"state": Job.State.RUNNING, "due__gt": timezone.now()}
    return any(rows.filter(**running).exclude(queue=Job.Queue.BUILDS).exists() for rows in jobs())


def piles() -> dict[tuple[str, str], Pile]:
    """By queue and state."""
    found = {(queue, state): Pile() for queue in Job.Queue.values for state in Job.State.values}
    for rows in jobs():
        groups = rows.order_by().values_list("queue", "state").annotate(Count("pk"), Min("created_at"))
        for queue, state, count, oldest in groups:
            pile = found[queue, state]
            pile.count, pile.oldest = pile.count + count, min(oldest, pile.oldest or oldest)
    return found
