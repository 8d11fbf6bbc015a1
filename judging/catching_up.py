"""Which entrants are still catching up with those who came before them.

Their clips have the fewest ballots, so a late judge would see nothing else, and nobody could tell a good build from
lenient judges. `judging.choice` therefore keeps some of every judge's ballots for clips that show none of them.

A bot or an imported person is catching up from the moment of entry. People who play live never are: they keep
arriving throughout a study, and are scored as one pool.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import inf
from statistics import fmean

from clips.models import Appearance, Job, Seat
from humanness.scoring.planning.sizing import VOTES_PER_MATCH
from studies.models import Study
from studies.roster import bots

_SLACK = 0.5  # ballots a clip. Even clips differ by up to one
# Older clips get over 30% of the ballots. If they are fewer than this share of the clips, the rest never draw level.
_FEWEST_OLDER = 0.4


@dataclass
class _Clip:
    kind: str
    load: int
    entrants: set[int] = field(default_factory=set)


def _clips(study: Study) -> list[_Clip]:
    clips: dict[int, _Clip] = {}
    shown = Appearance.objects.filter(clip__study=study, clip__on_show=True).order_by()
    for pk, kind, load, entrant in shown.values_list("clip", "clip__kind", "clip__load", "entrant"):
        clips.setdefault(pk, _Clip(kind, load)).entrants.add(entrant)
    return list(clips.values())


def _being_recorded(entrants: set[int]) -> set[int]:
    pending = (Job.State.QUEUED, Job.State.RUNNING)
    seats = Seat.objects.filter(match__state__in=pending).values_list("entrant", flat=True)
    shown = Appearance.objects.filter(clip__state__in=pending).values_list("entrant", flat=True)
    return entrants & {*seats, *shown} if entrants else set()


def _by_entrant(clips: Iterable[_Clip]) -> dict[int, list[_Clip]]:
    own = defaultdict(list)
    for clip in clips:
        for entrant in clip.entrants:
            own[entrant].append(clip)
    return own


def _without(clips: Iterable[_Clip], entrants: set[int]) -> list[_Clip]:
    return [clip for clip in clips if clip.entrants.isdisjoint(entrants)]


def _levels(older: Sequence[_Clip]) -> dict[str, float]:
    """The mean load by kind, since ballots are evened out within each."""
    usual = fmean(clip.load for clip in older) if older else 0
    kinds = {clip.kind for clip in older}
    return defaultdict(
        lambda: usual, {kind: fmean(clip.load for clip in older if clip.kind == kind) for kind in kinds}
    )


def _still_behind(clips: list[_Clip], new: set[int], machines: set[int]) -> set[int]:
    own, levels = _by_entrant(clips), _levels(_without(clips, new))
    behind = _being_recorded(new) | {
        entrant
        for entrant in new
        if not own[entrant] or fmean(levels[clip.kind] - clip.load for clip in own[entrant]) > _SLACK
    }
    # Where older clips are too few, the earliest to be well judged count as older for the bots that came after them.
    latest = max((each for each in behind & machines if own[each]), default=inf)
    for entrant in sorted(each for each in behind if own[each] and each < latest):
        if fmean(clip.load for clip in own[entrant]) >= VOTES_PER_MATCH:
            if len(_without(clips, behind)) >= _FEWEST_OLDER * len(clips):
                break
            behind.remove(entrant)
    return behind


def _fallen_behind(older: list[_Clip], candidates: set[int]) -> set[int]:
    """Bots that entered early, but most of whose clips have come only now."""
    own, total, late = _by_entrant(older), sum(clip.load for clip in older), set()
    for bot in candidates:
        loads = [clip.load for clip in own[bot]]
        others = len(older) - len(loads)
        if 0 < others <= total - sum(loads) and 2 * loads.count(0) > len(loads):
            late.add(bot)
    return late


def update(study: Study) -> None:
    was = set(study.entrants.filter(catching_up=True).values_list("pk", flat=True))
    now: set[int] = set()
    clips = _clips(study)
    if any(clip.load for clip in clips):
        machines = set(bots(study).values_list("pk", flat=True))
        now = _still_behind(clips, was, machines)
        now |= _fallen_behind(_without(clips, now), machines - now)
    study.entrants.filter(pk__in=was - now, admitted=True).update(catching_up=False)
    study.entrants.filter(pk__in=now - was).update(catching_up=True)
