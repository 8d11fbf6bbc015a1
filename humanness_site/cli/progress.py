"""Shows in the terminal how far the recording of some studies has come."""

from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn, TextColumn

from clips.scheduling import Recording, recording
from humanness_site.cli.output import err
from judging.choice import choose_clips
from studies.models import Participant, Study


class RecordingProgress:
    """A bar on a terminal; a line for each clip elsewhere. It says when the first study can be judged."""

    def __init__(self, studies: list[Study]) -> None:
        self._studies = studies
        self.can_judge = False
        self._last = Recording(0, 0, 0)
        self.finished = False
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
        if self.finished:
            return
        if (now := Recording(*map(sum, zip(*map(recording, self._studies), strict=True)))) == self._last:
            return
        self._bar.update(self._task, completed=now.ready, total=now.ready + now.pending)
        if now.pending and not err.is_terminal:
            err.print(f"Recording clips: {now.ready} of {now.ready + now.pending}")
        if not self.can_judge and choose_clips(_anyone(self._studies[0]), 0, []):
            self.can_judge = True
            err.print("A ballot is ready: you can start judging.")
        if not now.pending:
            self.finished = True
            self.__exit__()
            failures = f" {now.failed} could not be recorded; the log above says why." if now.failed else ""
            err.print(f"{now.ready} clips are recorded.{failures}")
        self._last = now


def _anyone(study: Study) -> Participant:
    return Participant(study=study, condition=next((each.name for each in study.protocol.conditions), ""))
