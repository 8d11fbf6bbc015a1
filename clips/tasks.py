from celery import shared_task

from clips import admission, imports, measuring, originals, recording
from clips.leases import run_job
from clips.models import BuildCheck, Clip, Match, Measurement, SourceVideo, VideoImport


@shared_task(name=Match.TASK)
def play_match(pk: int) -> None:
    run_job(Match, pk, recording.play)


@shared_task(name=Clip.TASK)
def draw_clip(pk: int) -> None:
    run_job(Clip, pk, recording.draw)


@shared_task(name=Measurement.TASK)
def measure_match(pk: int) -> None:
    run_job(Measurement, pk, measuring.measure)


@shared_task(name=BuildCheck.TASK)
def build_check(pk: int) -> None:
    run_job(BuildCheck, pk, admission.run_check)


@shared_task(name=VideoImport.TASK)
def import_videos(pk: int) -> None:
    run_job(VideoImport, pk, imports.import_uploaded)


@shared_task(name=SourceVideo.TASK)
def prepare_video(pk: int) -> None:
    run_job(SourceVideo, pk, originals.prepare)
