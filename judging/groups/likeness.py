"""What makes participants look alike. None of it shows that they did anything wrong."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal, NotRequired, TypedDict

CROWD = 10  # more than a household or an office, whether on one network or arriving together
BURST = timedelta(minutes=1)
NEARLY_ALL = 0.8


class Sign(TypedDict):
    """One way in which a group looks alike."""

    kind: Literal["bloc", "network", "burst"]
    count: int  # of the judges who show it
    bot: NotRequired[str]  # whom a bloc favours
    imported: NotRequired[int]  # a bloc's judges who are no participants, since their votes came from a file
    began: NotRequired[str]
    seconds: NotRequired[int]


@dataclass(frozen=True)
class Group:
    members: frozenset[int]  # participants' ids
    signs: list[Sign]


def favourites(signs: Iterable[Sign]) -> set[str]:
    return {sign["bot"] for sign in signs if sign["kind"] == "bloc"}


def networks(digests: Mapping[int, str | None]) -> list[Group]:
    sharing = defaultdict(set)
    for member, digest in digests.items():
        if digest:
            sharing[digest].add(member)
    return [
        Group(frozenset(members), [{"kind": "network", "count": len(members)}])
        for members in sharing.values()
        if len(members) >= CROWD
    ]


def bursts(arrivals: Mapping[int, datetime]) -> list[Group]:
    """Any CROWD arrivals within BURST are a burst, and bursts that share an arrival are one."""
    order = sorted(arrivals, key=arrivals.__getitem__)
    runs: list[list[int]] = []  # the first and the last place in `order`
    for first, last in enumerate(range(CROWD - 1, len(order))):
        if arrivals[order[last]] - arrivals[order[first]] <= BURST:
            if runs and first <= runs[-1][1]:
                runs[-1][1] = last
            else:
                runs.append([first, last])
    groups = []
    for first, last in runs:
        began, ended = arrivals[order[first]], arrivals[order[last]]
        sign: Sign = {
            "kind": "burst",
            "count": last - first + 1,
            "began": began.isoformat(),
            "seconds": round((ended - began).total_seconds()),
        }
        groups.append(Group(frozenset(order[first : last + 1]), [sign]))
    return groups


def merged(groups: Iterable[Group]) -> list[Group]:
    """Groups that share nearly all their members become one, of those who are in at least half of them."""
    alike: list[list[Group]] = []
    for group in groups:
        if same := next((each for each in alike if _nearly_same(each[0].members, group.members)), None):
            same.append(group)
        else:
            alike.append([group])
    return [_joined(same) for same in alike]


def _nearly_same(one: frozenset[int], other: frozenset[int]) -> bool:
    shared = len(one & other)
    return shared > 0 and shared >= NEARLY_ALL * (len(one) + len(other) - shared)


def _joined(same: list[Group]) -> Group:
    times = Counter(member for group in same for member in group.members)
    members = frozenset(member for member, count in times.items() if 2 * count >= len(same))
    return Group(members, [sign for group in same for sign in group.signs])


def covers(kept: Group, found: Group) -> bool:
    """Whether looking at one was looking at the other: at nearly all its members, and any bot that it favours."""
    has_seen = len(found.members & kept.members) >= NEARLY_ALL * len(found.members)
    return has_seen and favourites(found.signs) <= favourites(kept.signs)
