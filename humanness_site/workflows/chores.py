"""What every worker does about once a second. Each chore is safe to run in several workers at once."""

from accounts.throttle import forget_attempts
from clips.console_jobs import erase_expired
from clips.digests import fill_digests
from clips.files import finish_deleting
from clips.imports import discard_uploads
from clips.leases import sweep
from clips.models import BuildCheck, Clip, ConsoleJob, Match, Measurement, SourceVideo, VideoImport
from clips.originals import convert_forgotten, discard_originals
from clips.recording import store_held_replays
from humanness_site.workflows.lifecycle import finish_closings
from humanness_site.workflows.summaries import refresh_summaries
from humanness_site.workflows.top_up import top_up
from humanness_site.workflows.undo import finish_erasing
from humanness_site.workflows.withdrawal import note_missing
from judging.ballots import expire_holds
from judging.staging import clear_abandoned
from judging.standings import refresh_due
from live.outcomes import void_abandoned
from studies.networks import erase_expired_networks
from studies.recruits import erase_expired_ids


def sweep_jobs() -> None:
    sweep(Match.objects.filter(origin=Match.Origin.SCHEDULED))
    for model in (Clip, Measurement, BuildCheck, SourceVideo, VideoImport, ConsoleJob):
        sweep(model.objects.all())


def refresh_standings() -> None:
    for standings in refresh_due():
        if standings.study.is_open:
            top_up(standings.study, standings.results)


# Each round has a thread, so that neither slow standings nor a storage that hangs holds up leases and holds.
ROUNDS = (
    (sweep_jobs, void_abandoned, expire_holds, forget_attempts, erase_expired_ids, erase_expired_networks),
    (finish_closings, refresh_summaries, refresh_standings),
    (
        store_held_replays,
        discard_uploads,
        discard_originals,
        convert_forgotten,
        erase_expired,
        clear_abandoned,
        finish_erasing,
        finish_deleting,
        note_missing,
        fill_digests,
    ),
)
