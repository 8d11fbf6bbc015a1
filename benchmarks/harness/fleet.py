"""Several processes of one site, each as if on a machine of its own."""

from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import psutil

from benchmarks.harness.services import is_alive
from benchmarks.harness.site import COMMAND, Site

JOB_TABLES = ("clips_match", "clips_clip", "clips_measurement", "clips_audition")
JOBS = " UNION ALL ".join(f"SELECT state, attempts, error FROM {table}" for table in JOB_TABLES)


class Machine(Site):
    """With a data folder and a temporary folder that no other has."""

    def __init__(
        self, folder: Path, environment: Mapping[str, str], command: tuple[str, ...] = COMMAND
    ) -> None:
        self.scratch = folder / "tmp"
        self.scratch.mkdir(parents=True, exist_ok=True)
        super().__init__(folder, command, {"TMPDIR": str(self.scratch), **environment})
        self._engines: set[str] = set()
        self._started: tuple[Any, ...] = ()

    def launch(self, verb: str = "serve", port: int = 0, *options: object) -> None:
        self._started = (verb, options)
        super().launch(verb, port, *options)

    def kill(self) -> None:
        assert self.process
        self.process.kill()
        self.process.wait()

    def start_again(self) -> None:
        verb, options = self._started
        self.start(verb, int(self.url.rpartition(":")[2] or 0), *options)

    def match_processes(self) -> list[psutil.Process]:
        """Children and engines, known by their scratch folder, since they may outlive their parent."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.environ().get("TMPDIR", "").startswith(f"{self.scratch}/") and is_alive(process):
                    found.append(process)
        return found

    def has_engines(self) -> bool:
        """Their ids are noted, so that `leftovers` can look for their shared memory."""
        ids = set()
        for process in self.match_processes():
            with suppress(psutil.Error):
                if "+viz_instance_id" in (words := process.cmdline()):
                    ids.add(words[words.index("+viz_instance_id") + 1])
        self._engines |= ids
        return bool(ids)

    def leftovers(self) -> list[object]:
        memory = [
            path for path in Path("/dev/shm").glob("ViZDoom*") if path.name.endswith(tuple(self._engines))
        ]
        return [*self.match_processes(), *self.scratch.glob("humanness-*"), *memory]


class Fleet(ExitStack):
    """Its processes start together, on an empty database, and stop when `with` ends."""

    def __init__(self, folder: Path, environment: Mapping[str, str]) -> None:
        super().__init__()
        self._folder, self.environment = folder, environment
        self.operator = Machine(folder / "operator", environment)  # where commands are typed
        self.webs: list[Machine] = []
        self.workers: list[Machine] = []

    def _launch(self, name: str, verb: str, *options: object) -> Machine:
        machine = Machine(self._folder / name, self.environment)
        machine.launch(verb, 0, *options)
        self.callback(machine.stop)
        return machine

    def add_web(self) -> None:
        self.webs.append(self._launch(f"web{len(self.webs)}", "serve", "--no-worker"))

    def add_worker(self, *options: object) -> None:
        self.workers.append(self._launch(f"worker{len(self.workers)}", "worker", "--jobs", 1, *options))

    def wait_until_ready(self) -> None:
        for machine in (*self.webs, *self.workers):
            machine.wait_until_ready()

    def is_idle(self) -> bool:
        return all(state in ("done", "failed") for state, *_ in self.operator.rows(JOBS))

    def leftovers(self) -> list[object]:
        return [each for worker in self.workers for each in worker.leftovers()]
