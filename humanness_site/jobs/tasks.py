from celery import shared_task

from clips.leases import run_job
from clips.models import ConsoleJob
from humanness_site.jobs import running


@shared_task(name=ConsoleJob.TASK)
def console_job(pk: int) -> None:
    run_job(ConsoleJob, pk, running.run)
