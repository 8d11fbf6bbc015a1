"""Simulated studies that are run as a site runs them: score, allocate, record, serve a batch, and again."""

from collections import Counter

import numpy as np

from benchmarks.scoring.crowd import Crowd
from humanness.scoring.planning.allocation import ballot_shares, matches_wanted
from humanness.scoring.votes.document import Results
from humanness.scoring.votes.method import Method
from humanness.scoring.votes.results import score

BOARD = tuple(points / 100 for points in range(20, 70, 5))
_CLIPS_PER_JUDGE = 20
_BATCH = 100
_GIVE_UP = 20_000


class Site:
    """Every clip shows two bots, so a bot also gets votes from the ballots drawn for its opponents."""

    def __init__(self, crowd: Crowd, strategy: str) -> None:
        self.crowd, self.strategy = crowd, strategy
        self.ballots = 0
        self._served: Counter[int] = Counter()

    def standings(self) -> Results:
        return score(self.crowd.votes(), Method(0), roster=dict.fromkeys(self.crowd.names, "bot"))

    def serve(self, results: Results, among: int) -> None:
        """One batch of ballots for the first `among` bots."""
        crowd, rng = self.crowd, self.crowd.rng
        results = results | {"entrants": [e for e in results["entrants"] if e["name"] in crowd.names[:among]]}
        recorded = dict(
            zip(crowd.names, np.bincount(crowd.seats.ravel(), minlength=crowd.bots).tolist(), strict=True)
        )
        for name, more in matches_wanted(results, recorded).items():
            bot = crowd.names.index(name)
            crowd.record([(bot, other) for other in (bot + rng.integers(1, among, more)) % among])
        shares = ballot_shares(results, self.strategy)
        own = [np.flatnonzero((crowd.seats == bot).any(axis=1)).tolist() for bot in range(among)]
        cast: dict[tuple[int, int], None] = {}
        for n, bot in enumerate(rng.choice(among, _BATCH, p=[shares[name] for name in crowd.names[:among]])):
            judge = (self.ballots + n) // _CLIPS_PER_JUDGE
            unseen = [match for match in own[bot] if (judge, match) not in cast]
            unseen = unseen or [match for match in range(len(crowd.seats)) if (judge, match) not in cast]
            match = min(unseen, key=self._served.__getitem__)
            self._served[match] += 1
            cast[judge, match] = None
        crowd.vote(*np.array(list(cast)).T)
        self.ballots += _BATCH


def _site(seed: int, shares: list[float], strategy: str) -> Site:
    crowd = Crowd(np.random.default_rng(seed), shares, judges=_GIVE_UP // _CLIPS_PER_JUDGE)
    nobody = np.zeros(0, np.int64)
    crowd.vote(nobody, nobody)
    return Site(crowd, strategy)


def votes_to_place(seed: int, strategy: str) -> int:
    """After 2,000 votes on ten bots, how many until a new one's interval is as narrow as their median?"""
    site = _site(seed, [*BOARD, 0.45], "even")
    while site.ballots < 2000:
        site.serve(site.standings(), among=10)
    site.strategy, before, results = strategy, site.ballots, site.standings()

    def widths() -> dict[str, float]:
        shares = {each["name"]: each["tpa"] for each in results["entrants"]}
        return {name: s["high"] - s["low"] for name, s in shares.items() if s and not s["provisional"]}

    wanted = np.median(list(widths().values()))
    while widths().get("bot10", 1) > wanted and site.ballots < _GIVE_UP:
        site.serve(results, among=11)
        results = site.standings()
    return site.ballots - before


def finds_best(seed: int, strategy: str, votes: int) -> bool:
    """Whether the best of ten bots, five points apart, leads after so many votes."""
    site = _site(seed, list(BOARD), strategy)
    while site.ballots < votes:
        site.serve(site.standings(), among=10)
    return site.standings()["entrants"][0]["name"] == "bot9"
