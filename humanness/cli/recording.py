"""Shows in the terminal how far a study's recording has come."""

from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn, TextColumn

from clips.scheduling import Recording, recording
from humanness.cli.output import err
from studies.models import Study


class RecordingProgress:
    """A bar on a terminal; a line for each clip elsewhere."""

    def __init__(self, study: Study) -> None:
        self._study = study
        self._last = Recording(0, 0, 0)
        self._finished = False
        columns = (SpinnerColumn(), TextColumn("Recording clips"), BarColumn(), MofNCompleteColumn())
        self._bar = Progress(*columns, console=err, transient=True, disable=not err.is_terminal)
        self._task = self._bar.add_task("")

    def __enter__(self) -> "RecordingProgress":
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if err.is_terminal:
            self._bar.stop()

    def update(self) -> None:
        if self._finished or (now := recording(self._study)) == self._last:
            return
        self._bar.update(self._task, completed=now.ready, total=now.ready + now.pending)
        if now.pending and not err.is_terminal:
            err.print(f"Recording clips: {now.ready} of {now.ready + now.pending}")
        if now.ready and not self._last.ready:
            err.print("A clip is ready: you can start judging.")
        if not now.pending:
            self._finished = True
            self.__exit__()
            failures = f" {now.failed} could not be recorded; the log above says why." if now.failed else ""
            err.print(f"{now.ready} clips are recorded.{failures}")
        self._last = now
