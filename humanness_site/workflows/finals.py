"""A competition's final round: a second study, with one build of each author and none of the first one's data."""

from itertools import count
from typing import NamedTuple

from django.db import transaction
from django.urls import reverse

from clips.models import BuildCheck, Job
from humanness.scoring.errors import InputError
from humanness_site.workflows import lifecycle
from humanness_site.workflows.builds import final_of, finalists
from judging import standings
from studies.models import Entrant, Member, Study
from studies.roster import enter_builtin, playable


def why_no_final(study: Study) -> str:
    if study.qualifier_id or final_of(study):
        return "A competition has one final round."
    if not study.is_locked:
        return "The final round follows the first, which has not opened."
    if study.protocol.entries.deadline and not (study.is_past_deadline or study.is_closed):
        return "The final round can be drawn up once the deadline has passed."
    return "" if finalists(study) else "No build has been accepted, so there is nobody for a final round."


def _free_slug(study: Study) -> str:
    ends = ("-final" if n == 1 else f"-final-{n}" for n in count(1))
    slugs = (study.slug[: 50 - len(end)] + end for end in ends)
    return next(slug for slug in slugs if not Study.objects.filter(slug=slug).exists())


def _enter(final: Study, build: Entrant) -> None:
    """It has passed its check, whose log and practice clip stay with the first round."""
    entrant = final.entrants.create(
        name=build.name,
        kind=build.kind,
        build_id=build.build_id,
        author_id=build.author_id,
        plays_live=True,
        catching_up=True,
    )
    BuildCheck.objects.create(entrant=entrant, queue=Job.Queue.BUILDS, state=Job.State.DONE)


@transaction.atomic
def draw_up(study: Study) -> Study:
    """Close the first round, if it is still open, and make the final as a draft."""
    if cause := why_no_final(study := Study.hold(study.pk)):
        raise InputError(cause)
    if not study.is_closed:
        lifecycle.require_checked(study)
        lifecycle.begin_closing(study)
    changes = {"slug": _free_slug(study), "title": f"{study.title[:187]}: final round"}
    unset = dict.fromkeys(("entries.deadline", "entries.open", "judging.reveal"))
    file = lifecycle.file_with(study, changes | unset)
    final = lifecycle.create_study(file, operator=True)  # it names only the first round's agents
    final.qualifier = study
    final.save(update_fields=["qualifier"])
    Member.objects.bulk_create(
        Member(study=final, user_id=each.user_id, role=each.role) for each in study.members.all()
    )
    for name in playable(study).exclude(builtin="").values_list("builtin", flat=True):
        enter_builtin(final, name)  # with those that were added after the study opened
    for build in finalists(study).values():
        _enter(final, build)
    standings.refresh(final)
    return final


class Step(NamedTuple):
    title: str
    text: str
    url: str


def next_step(study: Study) -> Step | None:
    """Where that is not simply to close the study and publish it."""
    if final := final_of(study):
        url = reverse("overview", args=[final.slug])
        if final.leaderboards.exists():
            return Step(
                "See the result", "The final round has been published.", reverse("latest", args=[final.slug])
            )
        return Step(
            "Run the final round", "It is a study of its own, and its leaderboard is the result.", url
        )
    if not (study.protocol.entries.deadline and study.is_locked):
        return None
    if not (study.is_past_deadline or study.is_closed):
        return Step("Wait for the deadline", "Authors can upload builds until then.", "")
    if why_no_final(study):
        return None
    return Step(
        "Draw up the final round", "Entries have closed, and each author has one final build.", "#contest"
    )
