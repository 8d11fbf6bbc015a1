"""The work of the two jobs: play a match, draw a clip."""

from django.core.files.base import ContentFile
from django.db import transaction

from clips.cutting import order_clips
from clips.digests import digest_of
from clips.files import discard, link, store
from clips.leases import Lease
from clips.measuring import order_measurement
from clips.models import Clip, Match, put_on_show
from humanness.arena.replay import Replay
from renderer import jobs
from studies import games


def play(match: Match, lease: Lease) -> None:
    games.refresh(match.game)
    bots = tuple(seat.entrant.bot() for seat in match.seats.select_related("entrant") if seat.entrant)
    try:
        replay = jobs.play(
            jobs.MatchSpec(match.game, bots, match.seed, match.seconds, match.map), lease.renew
        )
    except jobs.BotFailed as failure:
        # Not tried again: a second chance would hide how often the bot fails.
        with lease.finishing(no_clip="a bot failed"):
            match.seats.filter(index=failure.seat).update(fault=storable(f"{failure.cause}\n\n{failure.log}"))
    else:
        keep(match, lease, replay)


def storable(text: str) -> str:
    """A bot's own words, less what a database refuses."""
    return text.replace("\x00", "").encode(errors="replace").decode().strip()


def keep(match: Match, lease: Lease, replay: Replay, no_clip: str = "") -> None:
    """Store a finished match."""
    where: dict[str, object] = {"held_replay": (packed := replay.to_bytes())}
    if match.origin != Match.Origin.LIVE:
        where = {"replay": lease.store("replays", ".replay", packed)}
    with lease.finishing(**where, trace=replay.trace, no_clip=no_clip):
        follow_up(match, replay, no_clip)


def follow_up(match: Match, replay: Replay, no_clip: str) -> None:
    """From here on, live, scheduled and imported matches go the same way."""
    for index, score in enumerate(replay.scores):
        match.seats.filter(index=index).update(score=score)
    if not no_clip:
        order_clips(match)
    order_measurement(match)


def store_held_replays() -> None:
    held = Match.objects.filter(held_replay__isnull=False)
    # Each is read only when its turn comes, since another worker may have been quicker.
    while found := held.order_by("?").values_list("pk", "held_replay").first():
        name = store("replays", ".replay", ContentFile(bytes(found[1] or b"")))
        with transaction.atomic():
            if held.filter(pk=found[0]).update(replay=name, held_replay=None):  # unless a player withdrew
                link([name])
        discard([name])


def draw(clip: Clip, lease: Lease) -> None:
    assert clip.match
    games.refresh(clip.match.game)
    settings = clip.study.protocol.cuts[clip.cut].clips
    seats = tuple(clip.appearances.values_list("seat__index", flat=True))
    replay = clip.match.read_replay()
    start = clip.start if clip.study.protocol.is_cooperative else None
    spec = jobs.ClipSpec(
        seats,
        settings.seconds,
        settings.view,
        settings.speed,
        start,
        labelled=not settings.paired,  # the page labels paired clips, since either may be Player 1
        view_width=settings.view_width,
        encoding=settings.encoding,
    )
    video = jobs.draw(replay, spec, lease.renew)
    name = lease.store("videos", ".mp4", video.mp4)
    with lease.finishing(video=name, digest=digest_of(video.mp4), start=video.start, seconds=video.seconds):
        put_on_show(Clip.objects.filter(pk=clip.pk))
