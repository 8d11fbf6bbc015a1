"""The Celery app. A message carries only the id of a row; the row holds the job's state."""

import os

from celery import Celery
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "humanness.settings")

QUEUES = ("clips", "matches", "builds")  # as in `clips.models.Job`, which cannot be imported this early

_folder = settings.DATA_FOLDER / "queue"
_folder.mkdir(exist_ok=True)

app = Celery("humanness", include=["clips.tasks"])
app.conf.update(
    broker_url="filesystem://localhost",
    broker_transport="humanness.file_queue:Transport",
    broker_transport_options={
        "data_folder_in": str(_folder),
        "data_folder_out": str(_folder),
        "control_folder": str(_folder),
        "polling_interval": 0.1,
    },
    broker_connection_retry_on_startup=True,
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
