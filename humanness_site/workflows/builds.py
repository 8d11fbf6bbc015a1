"""What can be done with a build once it has entered: retiring it, and choosing it for the final round."""

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from clips.admission import unchecked_builds
from clips.leases import enqueue
from clips.models import Appearance, BuildCheck, Clip, Job, Match, Seat
from clips.scheduling import schedule
from humanness.scoring.errors import InputError
from judging.clip_load import lock
from judging.standings import mark_stale
from studies.models import Entrant, Member, Study
from studies.roster import playable


def why_no_retiring(entrant: Entrant, user: User) -> str:
    """After the close only an organiser may, or an author could take back a result that they dislike."""
    if not entrant.build_id:
        return "Only an uploaded build can be retired."
    if entrant.retired_at:
        return f"{entrant.name} has been retired already."
    if not entrant.admitted and entrant.build_check.state == Job.State.DONE:
        return f"{entrant.name} was rejected, and so is not in the study."
    if entrant.study.is_closed and entrant.study.role_of(user) != Member.Role.ORGANISER:
        return "The study has closed, so only an organiser can retire a build."
    return ""


def retire(entrant: Entrant, user: User) -> None:
    """Its clips go off show without being excluded, so their votes still count."""
    with transaction.atomic():
        study = Study.hold(entrant.study_id)
        if cause := why_no_retiring(study.entrants.get(pk=entrant.pk), user):
            raise InputError(cause)
        study.entrants.filter(pk=entrant.pk).update(
            retired_at=timezone.now(), chosen=False, catching_up=False
        )
        own = study.matches.filter(pk__in=Seat.objects.filter(entrant=entrant).values("match"))
        unplayed = own.filter(origin=Match.Origin.SCHEDULED, state__in=(Job.State.QUEUED, Job.State.FAILED))
        Match.objects.filter(pk__in=lock(unplayed)).delete()
        shown = Clip.objects.filter(pk__in=Appearance.objects.filter(entrant=entrant).values("clip"))
        lock(shown)
        shown.update(on_show=False)
        mark_stale(study)
    if study.is_open:  # those who were to meet it need other opponents
        schedule(study, study.protocol.matches.per_pair)


def final_of(study: Study) -> Study | None:
    return Study.objects.filter(qualifier=study).first()


def opened_final(study: Study) -> Study | None:
    """The one that visitors may know of."""
    final = final_of(study) if study.is_closed else None
    return final if final and final.is_locked else None


def finalists(study: Study) -> dict[int | None, Entrant]:
    """By author: the build that they chose, or else their latest that was accepted and is not retired."""
    builds = playable(study).exclude(author=None).select_related("author")
    return {build.author_id: build for build in builds.order_by("chosen", "pk")}


@transaction.atomic
def choose(study: Study, author: User, code: str) -> None:
    """Without a code, their latest build goes to the final again."""
    if final_of(study := Study.hold(study.pk)) or study.qualifier_id:
        raise InputError("The final round has been drawn up, so its builds can no longer change.")
    own = study.entrants.filter(author=author)
    if code and not playable(study).filter(author=author, code=code).exists():
        raise InputError("Choose a build of yours that was accepted, and is not retired.")
    own.update(chosen=False)
    own.filter(code=code).update(chosen=True)


@transaction.atomic
def check_again(study: Study) -> int:
    """Those whose check failed on our side. After the deadline, their authors cannot send them again."""
    Study.hold(study.pk)
    failed = list(unchecked_builds(study).filter(build_check__state=Job.State.FAILED))
    for entrant in failed:
        entrant.build_check.delete()
        enqueue(BuildCheck.objects.create(entrant=entrant, queue=Job.Queue.BUILDS))
    return len(failed)
