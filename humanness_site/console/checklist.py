"""The steps from a draft to a published leaderboard, and which of them comes next."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from humanness_site.workflows import finals, videos
from studies.models import Study
from studies.sections import Entries


@dataclass(frozen=True)
class Step:
    name: str  # `checklist.html` has its words and buttons
    title: str
    is_done: bool = False
    may_wait: bool = False  # it does not hold up those after it
    is_next: bool = False
    detail: Any = None


def _preparing(study: Study, figures: Mapping[str, Any]) -> Iterator[Step]:
    protocol, clips, is_locked = study.protocol, figures["recording"], study.is_locked
    yield Step("settings", "Choose the settings", True)
    if protocol.is_external:
        lacking = [] if is_locked else videos.unfinished(study) if clips["ready"] else videos.lacking(study)
        is_done = study.is_closed or (clips["ready"] > 0 and not lacking) or not (is_locked or lacking)
        yield Step("videos", "Add your videos", is_done, may_wait=is_locked, detail=lacking)
    elif protocol.matches.per_pair and figures["has_pairs"]:
        yield Step("record", "Record the bots' matches", is_locked or clips["ready"] > 0)
    if not is_locked:
        yield Step("preview", "Try it as a participant", figures["is_previewed"])
        yield Step("pilot", "Run a pilot", study.state == Study.State.PILOT, may_wait=True)
    yield Step("open", "Open the study", is_locked)


def _running(study: Study) -> Iterator[Step]:
    protocol, is_closed = study.protocol, study.is_closed
    if protocol.recruitment.access == "links":
        yield Step("access", "Make the single-use links", is_closed or study.links.exists())
    elif protocol.recruitment.access == "ids":
        is_done = is_closed or study.listed_ids.exists() or study.recruits.exists()
        yield Step("access", "List the panel's ids", is_done)
    is_contest = protocol.entries != Entries() and not (protocol.is_external or study.qualifier_id)
    if is_contest:
        has_builds = study.entrants.filter(admitted=True).exclude(build=None).exists()
        if has_builds or not (is_closed or study.is_past_deadline):
            yield Step("invite", "Invite the bots' authors", has_builds)
    ending = finals.next_step(study)
    yield Step("collect", "Collect votes, and close the study", is_closed, may_wait=bool(ending))
    if ending or (protocol.entries.deadline and not study.is_locked):
        yield Step("final", ending.title if ending else "Hold the final round", detail=ending)
    else:
        is_published = is_closed and study.leaderboards.filter(created_at__gte=study.closed_at).exists()
        yield Step("publish", "Publish the leaderboard", is_published)


def steps(study: Study, figures: Mapping[str, Any]) -> list[Step]:
    """`figures` are those of the study's summary."""
    found = [*_preparing(study, figures), *_running(study)]
    coming = next((step for step in found if not (step.is_done or step.may_wait)), None)
    return [replace(step, is_next=step is coming) for step in found]
