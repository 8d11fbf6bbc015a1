"""Whether a player's matches may be shown. The latest answer holds, for matches already played too."""

from django.db import transaction
from django.db.models import QuerySet

from clips.console_jobs import erase_results
from clips.cutting import order_clips
from clips.models import Clip, Match, Seat, put_on_show
from live.outcomes import UNSHARED, why_no_clip
from studies.models import Participant, Study


@transaction.atomic
def answer(participant: Participant, *, shares: bool) -> None:
    study = Study.hold(participant.study_id)
    this = Participant.objects.filter(pk=participant.pk)
    seats = Seat.objects.filter(entrant__participant=participant)
    if not shares and this.filter(shares_play=True, preview=False).exists() and seats.exists():
        erase_results(study)  # an export may hold their replays
    this.update(shares_play=shares)
    theirs = Match.objects.filter(pk__in=seats.values("match"), origin=Match.Origin.LIVE)
    # Those under way are locked too, so that one which is ending comes wholly before this or after.
    for match in theirs.select_for_update(no_key=True).order_by("pk"):
        if match.state == Match.State.DONE and match.no_clip == (UNSHARED if shares else ""):
            match.no_clip = why_no_clip(study, match)
            match.save(update_fields=["no_clip"])
            if not match.no_clip and not match.clips.exists():
                order_clips(match)
    clips = Clip.objects.filter(match__in=theirs)
    if not shares:
        _locked(clips.filter(exclusion="")).update(exclusion=UNSHARED, on_show=False)
    else:
        back = _locked(clips.filter(exclusion=UNSHARED, match__no_clip=""))
        back.update(exclusion="")
        put_on_show(back)


def _locked(clips: QuerySet[Clip]) -> QuerySet[Clip]:
    in_order = clips.select_for_update(no_key=True, of=["self"]).order_by("pk")
    return Clip.objects.filter(pk__in=list(in_order.values_list("pk", flat=True)))
