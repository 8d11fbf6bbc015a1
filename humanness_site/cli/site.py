"""`demo`, `serve` and `worker`."""

from typing import Annotated

import typer

from humanness_site.backends import services
from humanness_site.cli.output import err
from humanness_site.cli.startup import site

Port = Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on; 0 takes a free one.")]
Host = Annotated[str, typer.Option(help="The address to listen on. Beyond loopback, set HUMANNESS_URL too.")]


def _require_services() -> None:
    services.require_broker()
    services.require_storage()


def demo(port: Port = 8000, host: Host = "127.0.0.1") -> None:
    """Start the site with practice studies, in which recorded people stand beside bots."""
    err.print("Setting the site up.")
    with site():
        from django.conf import settings

        from accounts.credentials import sign_in_path
        from humanness_site.cli.progress import RecordingProgress
        from humanness_site.web import server
        from humanness_site.workflows.demo import Demo

        _require_services()
        listener = server.listen(host, port)
        worker = server.EmbeddedWorker()  # which starts up meanwhile, and ends with this process
        made = Demo(err.print)
        studies, organiser = made.studies, made.organiser
        url = server.address(listener)
        print(f"Humanness is at {url}{studies[0].get_absolute_url()}", flush=True)
        for study in studies[1:]:
            print(f"A second study, of a shooter, is at {url}{study.get_absolute_url()}", flush=True)
        print(f"To run the studies, sign in once at {url}{sign_in_path(organiser)}", flush=True)
        err.print(f"Its data is kept in {settings.DATA_FOLDER}. Ctrl-C stops it.")
        with RecordingProgress(studies) as progress:

            def watch() -> None:
                progress.update()
                if progress.can_judge or progress.finished:  # until then, the worker needs every core
                    made.go_on()

            server.serve(listener, worker, watch)


def serve(
    port: Port = 8000,
    host: Host = "127.0.0.1",
    no_worker: Annotated[bool, typer.Option("--no-worker", help="Leave the jobs to other workers.")] = False,
) -> None:
    """Start the site, with a worker of its own."""
    with site():
        from humanness_site.web import server

        _require_services()
        listener = server.listen(host, port)
        print(f"Humanness is at {server.address(listener)}/", flush=True)
        server.serve(listener, None if no_worker else server.EmbeddedWorker())


def worker(
    jobs: Annotated[int | None, typer.Option(min=1, help="Jobs at once. By default, one a core.")] = None,
    queues: Annotated[
        str, typer.Option(help="The jobs to take, with commas between. Only builds runs uploaded code.")
    ] = "clips,matches,builds",
    embedded: Annotated[bool, typer.Option("--embedded", hidden=True)] = False,
) -> None:
    """Start a Celery worker. It records matches and keeps standings fresh."""
    with site():
        from django.conf import settings

        from humanness_site.worker import run_worker, usable_queues

        if not embedded:
            _require_services()
        taken = usable_queues(queues)
        if not embedded:
            err.print("The worker is waiting for jobs. Ctrl-C stops it.")
        raise typer.Exit(run_worker(jobs or min(settings.CORES, 8), taken, embedded))
