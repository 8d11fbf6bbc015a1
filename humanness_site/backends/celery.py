"""The Celery app. A message carries only the id of a row; the row holds the job's state."""

import os

from celery import Celery
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "humanness.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")  # they would load every page of the site into each worker

QUEUES = ("clips", "matches", "builds", "console")  # as in `clips.models.Job`, which cannot be imported yet

app = Celery("humanness", include=["clips.tasks", "humanness_site.jobs.tasks"])
app.conf.update(
    **settings.BROKER,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    task_queues={name: {} for name in QUEUES},
    task_default_queue=QUEUES[0],
    task_acks_late=True,
    task_ignore_result=True,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_prefetch_multiplier=1,
    # The work is done in supervised child processes, so threads are enough to wait for it.
    worker_pool="threads",
)
app.set_default()
