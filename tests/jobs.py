"""Does the console's jobs in the test's own process, since a child could not see the test's transaction."""

import tempfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from django.core.files.storage import default_storage

from clips.leases import run_job
from clips.models import ConsoleJob, Job
from humanness_site.jobs import running
from humanness_site.jobs.kinds import perform
from humanness_site.pages.downloads import STORED_FILE


@contextmanager
def here(job, lease):
    with tempfile.TemporaryDirectory() as folder:
        yield (
            perform(job, Path(folder), lambda stage, share: lease.note(stage=stage, share=share)),
            Path(folder),
        )


def work(computing=here):
    """Says how many there were."""
    waiting = list(ConsoleJob.objects.filter(state=Job.State.QUEUED).values_list("pk", flat=True))
    for pk in waiting:
        run_job(ConsoleJob, pk, partial(running.run, computing=computing))
    return len(waiting)


def done(client, answer):
    """The page once the job that it follows has ended."""
    path, query = answer.request["PATH_INFO"], answer.request.get("QUERY_STRING", "")
    return client.get(f"{path}?{query}") if work() else answer


def page(client, address):
    return done(client, client.get(address, follow=True))


def fetched(client, answer):
    """The file of the job that this page shows."""
    with default_storage.open(
        client.get(answer.context["job"].get_absolute_url() + "file")[STORED_FILE]
    ) as file:
        return file.read()
