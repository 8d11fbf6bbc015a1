"""A build's way into a study: upload, build check, admission."""

import logging
import socket
from datetime import UTC, timedelta
from itertools import count

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.formats import date_format

from accounts.models import User
from accounts.throttle import Limit
from bots import builds
from bots.builtin import builtin_bots
from bots.sandbox import why_unavailable
from clips.files import StorageError, loose
from clips.leases import Lease, enqueue
from clips.models import BuildCheck, Job, SandboxProof
from clips.recording import storable
from clips.scheduling import schedule
from humanness.scoring.errors import InputError
from renderer.build_check import check_build
from studies.models import Build, Entrant, Study
from studies.roster import roster_is_fixed

log = logging.getLogger(__name__)

UPLOADS = Limit("uploads", 120, timedelta(hours=1))


class UploadRefused(InputError):
    """The build is sound, but cannot be taken now."""


def prove_sandbox() -> str:
    """Run this machine's canaries, and note the result for the site. Empty if the sandbox holds."""
    fault = why_unavailable()
    SandboxProof.objects.update_or_create(host=socket.gethostname(), defaults={"fault": fault})
    return fault


def why_no_uploads(study: Study) -> str:
    if study.protocol.is_external:
        return "This study shows imported videos, and runs no bots."
    if study.qualifier:
        return f"This is the final round of {study.qualifier.slug}, and takes no uploads."
    if (deadline := study.protocol.entries.deadline) and study.is_past_deadline:
        return (
            f"The deadline for entries passed on {date_format(deadline.astimezone(UTC), 'j F Y, H:i')} UTC."
        )
    if study.is_closed:
        return "This study has closed."
    faults = list(SandboxProof.objects.values_list("fault", flat=True))
    return f"No worker here can run bots safely: {faults[0]}" if faults and all(faults) else ""


def counted_builds(study: Study, author: User) -> QuerySet[Entrant]:
    """Those that use up the author's allowance. A rejected build was never judged, so it is free."""
    checking = Q(build_check__state__in=(Job.State.QUEUED, Job.State.RUNNING))
    return study.entrants.filter(Q(admitted=True) | checking, author=author)


def unchecked_builds(study: Study) -> QuerySet[Entrant]:
    """Those whose check has yet to end, or has failed through no fault of theirs."""
    builds = study.entrants.filter(retired_at=None, build_check__isnull=False)
    return builds.exclude(build_check__state=Job.State.DONE)


def _free_name(study: Study, name: str) -> str:
    taken = {each.casefold() for each in study.entrants.values_list("name", flat=True)}
    taken |= {Entrant.PEOPLE, "human baseline", *builtin_bots(study.protocol.game)}
    name = f"bot {name}" if name.startswith(Entrant.PERSON_PREFIX) else name
    candidates = (name if n == 1 else f"{name} v{n}" for n in count(1))
    return next(each for each in candidates if each.casefold() not in taken)


def _stored(build: builds.Build) -> Build:
    # Locked, since the only other study that has it may be being deleted.
    if known := Build.objects.select_for_update(no_key=True).filter(hash=build.hash).first():
        return known
    try:
        name = default_storage.save(f"builds/{build.hash}.zip", ContentFile(build.archive))
    except StorageError as error:
        log.warning("Could not store a build: %s", error)
        raise UploadRefused("The site cannot store files just now. Try again in a few minutes.") from error
    loose().filter(name=name).delete()  # a deleted study may have given this very name up
    return Build.objects.get_or_create(
        hash=build.hash, defaults={"name": build.name, "game": build.game, "file": name}
    )[0]


def enter_build(study: Study, author: User, upload: bytes) -> tuple[Entrant, bool]:
    """The entrant, and whether it is new. The same build again changes nothing."""
    if cause := why_no_uploads(study):
        raise UploadRefused(cause)
    if not UPLOADS.take(str(author.pk)):
        raise UploadRefused(f"You have made {UPLOADS.count} uploads within an hour. Try again later.")
    try:
        build = builds.unpack_upload(upload)
    except builds.BuildError as error:
        raise InputError(f"That is not a build: {error}") from error
    if build.game != study.protocol.game:
        raise InputError(f"The build plays {build.game}, and this study is of {study.protocol.game}.")
    with transaction.atomic():
        if Study.hold(study.pk).is_closed:
            raise UploadRefused("This study has closed.")
        entrant = study.entrants.filter(build=build.hash).first()
        if entrant and entrant.author != author:
            raise UploadRefused(
                "Someone else has entered this very build. Change its name in bot.toml, at least."
            )
        if entrant and (entrant.retired_at or entrant.build_check.state != Job.State.FAILED):
            return entrant, False
        if counted_builds(study, author).count() >= (cap := study.protocol.entries.max_builds):
            raise UploadRefused(
                f"This study allows an author {cap} build{'s' * (cap > 1)}, and you have used them."
            )
        if entrant:
            entrant.build_check.delete()
        else:
            name = _free_name(study, build.name)
            entrant = study.entrants.create(
                name=name,
                kind=Entrant.Kind.BOT,
                build=_stored(build),
                author=author,
                admitted=False,
                catching_up=True,
            )
        enqueue(BuildCheck.objects.create(entrant=entrant, queue=Job.Queue.BUILDS))
    return entrant, True


def run_check(job: BuildCheck, lease: Lease) -> None:
    entrant = job.entrant
    assert entrant.build
    checked = check_build(
        entrant.build.load(), clip_seconds=entrant.study.protocol.clips.seconds, progress=lease.renew
    )
    video = lease.store("videos", ".mp4", checked.video.mp4) if checked.video else ""
    journal = lease.store("replays", ".journal", checked.journal) if checked.journal else ""
    with lease.finishing(
        cause=storable(checked.cause), log=storable(checked.log), video=video, journal=journal
    ):
        study = Study.hold(entrant.study_id)
        if checked.ok and study.is_closed:
            BuildCheck.objects.filter(pk=job.pk).update(
                cause="The study closed before this build was checked."
            )
        elif checked.ok:
            entrant.admitted, entrant.plays_live = True, not roster_is_fixed(study)
            entrant.save(update_fields=["admitted", "plays_live"])
            if study.is_open:
                schedule(study, study.protocol.matches.per_pair, only=entrant)
