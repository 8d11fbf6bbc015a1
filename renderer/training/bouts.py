"""Plays an individual as the very build that a trainer would write for it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bots.builds import unpack_upload
from bots.builds.zips import write_zip
from bots.training.files import genetic_build
from bots.training.genetics import Bout, fitness
from humanness.arena.duel import rules
from renderer.jobs import ClipSpec, MatchSpec, play, play_and_draw
from renderer.training.matches import on_all_cores

CLIP_SECONDS = 20


@dataclass(frozen=True)
class Ring:
    design: str
    opponent: str
    seconds: float

    def _match(self, bout: Bout) -> MatchSpec:
        build = unpack_upload(write_zip(genetic_build(self.design, self.design, bout.genes)))
        # The code is all ours, so training also works where there is no sandbox.
        return MatchSpec(rules.ID, (build, self.opponent), bout.seed, self.seconds, unconfined=True)

    def fitness(self, bouts: Sequence[Bout]) -> Iterator[float]:
        return on_all_cores(lambda bout: fitness(play(self._match(bout)), 0), bouts)

    def clips(self, bouts: Sequence[Bout]) -> Iterator[bytes]:
        """Each individual's own view."""
        clip = ClipSpec((0,), min(CLIP_SECONDS, self.seconds))
        return on_all_cores(lambda bout: play_and_draw(self._match(bout), clip)[1].mp4, bouts)
