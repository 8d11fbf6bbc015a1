"""`python -m benchmarks.growth.export_job` does an export's job as a worker would, and prints its CPU seconds.

They are those of the job's whole process, from Python's start to the packed zip, and of storing that.
"""

import os

from humanness_site.cli.startup import site

if __name__ == "__main__":
    with site():
        from clips.leases import run_job
        from clips.models import ConsoleJob
        from humanness_site.jobs import running
        from studies.models import Study

        job, before = (
            Study.objects.get().console_jobs.create(kind="export", options={"media": False}),
            os.times(),
        )
        run_job(ConsoleJob, job.pk, running.run)
        seconds = sum(os.times()[:4]) - sum(before[:4])
        job.refresh_from_db()
        assert job.size, job.error
        print(round(seconds, 1))
