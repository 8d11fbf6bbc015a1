from celery import shared_task

from clips import recording
from clips.leases import run_job
from clips.models import Clip, Match


@shared_task(name=Match.TASK)
def play_match(pk: int) -> None:
    run_job(Match, pk, recording.play)


@shared_task(name=Clip.TASK)
def draw_clip(pk: int) -> None:
    run_job(Clip, pk, recording.draw)
