"""A simulated crowd, whose true shares are known. Its votes are for tests and benchmarks, never for a study.

An honest judge calls a player human with probability sigmoid(bias + skill·(θ + appearance) + taste), and
abstains 8% of the time. A careless judge answers at random, always says "both", or is always unsure.
"""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import brentq
from scipy.special import expit

from humanness.scoring.arrays import Bools, Ints
from humanness.scoring.votes.judgements import Judgements, Votes

BIAS, LOG_SKILL, APPEARANCE, TASTE, PERSON = 0.7, 0.4, 0.6, 0.3, 0.4  # Standard deviations, in logits.
ABSTAIN = 0.08
HONEST, RANDOM, ALWAYS_BOTH, ALWAYS_UNSURE = range(4)


@cache
def share_for(theta: float, spread: float = 0.0, leniency: float = 0.0) -> float:
    """What honest judges give players whose θ has sd `spread` round this one. `leniency` adds to their bias."""
    points, weights = np.polynomial.hermite_e.hermegauss(25)
    judge, skill, appearance = np.meshgrid(points, points, points, indexing="ij")
    mass = np.einsum("i,j,k", weights, weights, weights) / weights.sum() ** 3
    seen = theta + np.hypot(APPEARANCE, spread) * appearance
    called = expit(leniency + np.hypot(BIAS, TASTE) * judge + np.exp(LOG_SKILL * skill) * seen)
    return float((1 - ABSTAIN) * (mass * called).sum())


@cache
def theta_for(share: float, spread: float = 0.0) -> float:
    return brentq(lambda theta: share_for(theta, spread) - share, -15, 15)


class Crowd:
    """Bots named bot0, bot1, … with the given true shares, then people. Person n plays as judge n.

    The `careless` share of the judges is divided evenly among `manners`.
    """

    def __init__(
        self,
        rng: np.random.Generator,
        shares: Sequence[float],
        judges: int,
        *,
        people: int = 0,
        baseline: float = 0.65,
        careless: float = 0.0,
        manners: Sequence[int] = (RANDOM, ALWAYS_BOTH),
    ) -> None:
        self.rng, self.bots, self.judges = rng, len(shares), judges
        self.names = [f"bot{n}" for n in range(self.bots)] + [f"person{n}" for n in range(people)]
        self.kinds = ["bot"] * self.bots + ["human"] * people
        theirs = rng.normal(theta_for(baseline, PERSON), PERSON, people)
        self._theta = np.concatenate([[theta_for(share) for share in shares], theirs])
        self.bias, self._skill = rng.normal(0, BIAS, judges), np.exp(rng.normal(0, LOG_SKILL, judges))
        self._taste = rng.normal(0, TASTE, (judges, len(self.names))).astype(np.float32)
        lot = rng.permutation(judges) / judges
        self.manner = np.select(
            [lot < careless * (n + 1) / len(manners) for n in range(len(manners))], manners, HONEST
        )
        self.favours = np.full(judges, -1)  # The bot that a member of a bloc always calls human.
        self.seats = np.zeros((0, 2), np.int64)
        self._appearance = np.zeros((0, 2))
        self._cast: list[tuple[Ints, Ints, Bools, Bools, Bools]] = []

    def record(self, seats: ArrayLike) -> Ints:
        """Add matches, each a pair of players, and give their numbers."""
        first, new = len(self.seats), np.reshape(seats, (-1, 2))
        self.seats = np.concatenate([self.seats, new])
        self._appearance = np.concatenate([self._appearance, self.rng.normal(0, APPEARANCE, new.shape)])
        return np.arange(first, len(self.seats))

    def record_round(self, matches_each: int) -> Ints:
        """So many matches for every bot: against each other, or against people where there are any.

        People then also play each other, in twice that many matches, which gives the baseline its FPA.
        """
        people = len(self.names) - self.bots
        if people:
            bots = self.rng.permutation(np.repeat(np.arange(self.bots), matches_each))
            turn = np.arange(len(bots) + 2 * matches_each)
            others = (turn[len(bots) :] + self.rng.integers(1, people, 2 * matches_each)) % people
            return self.record(np.column_stack([[*bots, *(self.bots + others)], self.bots + turn % people]))
        return self.record(np.concatenate([self.rng.permutation(self.bots) for _ in range(matches_each)]))

    def watch(self, matches: Ints, votes_each: int, among: range | None = None) -> None:
        """Show each match to about so many judges, drawn at random. Nobody sees one twice, or their own."""
        match, among = np.repeat(matches, votes_each), among or range(self.judges)
        drawn = self.rng.integers(among.start, among.stop, size=len(match))
        match, judge = np.divmod(np.unique(match * self.judges + drawn), self.judges)
        stranger = (judge[:, None] != self.seats[match] - self.bots).all(axis=1)
        self.vote(judge[stranger], match[stranger])

    def play(self, matches: Ints) -> None:
        """The person in the second seat of each match gives a first-person verdict on the other player."""
        self.vote(self.seats[matches, 1] - self.bots, matches, fpa=True)

    def vote(self, judge: Ints, match: Ints, *, fpa: bool = False) -> None:
        players, who = self.seats[match], judge[:, None]
        seen = self._theta[players] + self._appearance[match]
        chance = expit(self.bias[who] + self._skill[who] * seen + self._taste[who, players])
        chance = np.select([self.manner[who] == RANDOM, self.manner[who] == ALWAYS_BOTH], [0.5, 1.0], chance)
        chance[players == self.favours[who]] = 1
        answered = (self.manner[judge] != HONEST) | (self.rng.random(len(judge)) >= ABSTAIN)
        answered &= self.manner[judge] != ALWAYS_UNSURE
        human = (self.rng.random(chance.shape) < chance) & answered[:, None]
        self._cast.append((judge, match, human, answered, np.full(len(judge), fpa)))

    def votes(self, *, honest_only: bool = False) -> Votes:
        """What reading `rows` would give, without the trip through text."""
        judge, match, human, answered, fpa = self._all()
        counted = (self.manner[judge] == HONEST) | (not honest_only)
        vote, side = np.nonzero(np.column_stack([counted, counted & ~fpa]))
        judgements = Judgements(
            vote=vote,
            judge=judge[vote],
            clip=(match + fpa * len(self.seats))[vote],
            match=match[vote],
            player=self.seats[match[vote], side],
            fpa=fpa[vote],
            human=human[vote, side],
            answered=answered[vote],
        )
        ids = [f"m{n}" for n in range(len(self.seats))]
        return Votes(
            judgements, self.names, self.kinds, ids, int(counted.sum()), len(np.unique(judge[counted])), []
        )

    def rows(self) -> Iterator[dict[str, str]]:
        """The votes as rows of a vote table."""
        seats = self.seats.tolist()
        for judge, match, (left, right), answered, fpa in zip(
            *(part.tolist() for part in self._all()), strict=True
        ):
            first, second = seats[match]
            verdict = (
                ("bot", "human")[left] if fpa else ("neither", "player1", "player2", "both")[left + 2 * right]
            )
            yield {
                "assessment": "fpa" if fpa else "tpa",
                "judge": f"j{judge}",
                "clip": f"m{match}",
                "player1": self.names[first],
                "player1_kind": self.kinds[first],
                "player2": "" if fpa else self.names[second],
                "player2_kind": "" if fpa else self.kinds[second],
                "verdict": verdict if answered else "unsure",
            }

    def _all(self) -> list[NDArray]:
        return [np.concatenate(parts) for parts in zip(*self._cast, strict=True)]
