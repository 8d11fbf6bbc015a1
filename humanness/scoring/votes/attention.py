"""Judge weights by attention: the probability that a judge was watching, not that they were right.

An attentive judge says "human" with probability sigmoid(logit(m) + b), where m is what the other judges
made of that appearance and b is the judge's own bias. A careless one says it at a fixed rate. A judge's
weight for player P comes only from answered votes on clips that do not show P, so no opinion of P can earn
or lose weight on P.

With the starting prior of 0.8, votes that are 20 times likelier from a careless judge than from an
attentive one give the weight 0.8 / (0.8 + 0.2·20) = 0.17.

Method 2 also learns how common each kind of careless judge is, and gives no weight to a judge who is mostly
undecided. A judge with the weight w may still be careless, and then says "human" at their usual rate r. So it counts
(y − (1 − w)·r)/w in place of y, with the weight w². At w = 0.8 and r = 0.5, "human" counts 1.125 and "bot" −0.125.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array

from humanness.scoring.arrays import Bools, Cells, Floats, Ints, cross, ratio
from humanness.scoring.votes.judgements import Judgements

BIASES = np.linspace(-2, 2, 7)
CARELESS_RATES = np.array([0.02, 0.25, 0.5, 0.75, 0.98])
_BIAS_PRIOR = np.exp(-0.5 * (BIASES / 0.8) ** 2) / np.exp(-0.5 * (BIASES / 0.8) ** 2).sum()
_PSEUDO_VOTES = 8
_ROUNDS = 4
_PRIOR_STEPS = 10
_ATTENTIVE = 0.5, 0.98  # The least and the most of a crowd that is taken to be watching.
_ENOUGH_FOR_A_RATE = 6
_LOG_RANGE = 60  # Single precision holds e to this power, and odds beyond it are as good as certain.


@dataclass(frozen=True)
class Attention:
    pairs: Cells  # (player, judge)
    weight: Floats  # By pair.
    bias: NDArray[np.float32]  # How well each of BIASES fits the judge's other clips: a column a pair.
    expected: Floats  # m, by judgement.
    usual_rate: Floats  # r, by pair. NaN where the judge has too few other judgements to show it.

    def corrected(self, human: Bools) -> tuple[Floats, Floats]:
        """Method 2's weight and outcome of each judgement."""
        w, r = self.weight[self.pairs.of_row], self.usual_rate[self.pairs.of_row]
        return w * w, np.where(np.isnan(r) | (w == 0), human, ratio(human - (1 - w) * r, w))


def fit_attention(judgements: Judgements, version: int) -> Attention:
    pairs = cross(judgements.player, judgements.judge)
    answered, human = judgements.answered, judgements.human
    elsewhere = _Elsewhere(judgements, pairs)
    crowd = _Crowd(judgements)
    order = elsewhere.order
    yes, no, undecided = (elsewhere(each[order]) for each in (human, answered & ~human, ~answered))
    others = yes + no + undecided
    mixture = _EvenMixture(yes, no) if version == 1 else _LearntMixture(yes, no, undecided <= others / 2 + 1)
    sign, counts = 1 - 2 * human[order].astype(np.float32), answered[order]
    # With odds o of the answer not given, an answer's likelihood is 1 / (1 + o).
    tilts = [np.exp(sign * np.float32(bias)) * counts for bias in BIASES]
    fits = np.empty((len(BIASES), len(pairs)), np.float32)
    weight, misfit = np.ones(len(pairs)), np.empty(len(order), np.float32)
    for _ in range(_ROUNDS):
        expected = crowd.expected(weight.take(pairs.of_row) * answered)
        odds = np.subtract(human, expected)
        odds /= ~human - expected
        odds = np.abs(odds.astype(np.float32)).take(order)
        for n, tilt in enumerate(tilts):
            np.multiply(odds, tilt, out=misfit)
            misfit += 1  # In place, here and below, since new arrays of this size cost as much as the sums.
            np.subtract(np.log(_BIAS_PRIOR[n]), elsewhere(np.log(misfit, out=misfit)), out=fits[n])
        peak = fits.max(axis=0)
        bias = _likelihood(fits, peak, out=fits)
        weight = mixture.attentive(peak + np.log(bias.sum(axis=0)))
    rate = np.where(others >= _ENOUGH_FOR_A_RATE, (yes + 1) / (others + 2), np.nan)
    bias /= bias.sum(axis=0)
    return Attention(pairs, weight, bias, expected, rate)


class _EvenMixture:
    """Method 1's: every kind of careless judge is as common as the next."""

    def __init__(self, human: Floats, bot: Floats) -> None:
        self._careless, self._prior = careless_fit(human, bot), 0.8

    def attentive(self, fit: Floats) -> Floats:
        """The probability that each judge watches, from the log likelihood of their answers if they do."""
        evidence = np.clip(fit - self._careless, -_LOG_RANGE, _LOG_RANGE)
        weight = 1 / (1 + (1 - self._prior) / self._prior * np.exp(-evidence))
        self._prior = float(np.clip(weight.mean(), *_ATTENTIVE))
        return weight


class _LearntMixture:
    """Method 2's: how common each of the six kinds of judge is comes from those who mostly decide."""

    def __init__(self, human: Floats, bot: Floats, decides: Bools) -> None:
        self._fits = np.zeros((1 + len(CARELESS_RATES), len(human)), np.float32)
        for row, rate in zip(self._fits[1:], CARELESS_RATES, strict=True):
            np.add(np.log(rate) * human, np.log1p(-rate) * bot, out=row)
        self._decides = decides.astype(np.float32)
        self._likelihood = np.empty_like(self._fits)
        self._prior = np.array([0.8, *[0.04] * len(CARELESS_RATES)], np.float32)

    def attentive(self, fit: Floats) -> Floats:
        self._fits[0] = fit
        likelihood = _likelihood(self._fits, self._fits.max(axis=0), out=self._likelihood)
        for _ in range(_PRIOR_STEPS):
            counts = 1 + self._prior * (likelihood @ (self._decides / (self._prior @ likelihood)))
            watching = np.clip(counts[0] / counts.sum(), *_ATTENTIVE)
            self._prior = np.array([watching, *((1 - watching) * counts[1:] / counts[1:].sum())], np.float32)
        prior = self._prior.astype(np.float64)
        return self._decides * (prior[0] * likelihood[0]) / np.einsum("k,kn->n", prior, likelihood)


def _likelihood(
    fits: NDArray[np.float32], peak: NDArray[np.float32], out: NDArray[np.float32]
) -> NDArray[np.float32]:
    """From log likelihoods, with each column's peak as its unit."""
    np.subtract(fits, peak, out=out)
    return np.exp(np.clip(out, -_LOG_RANGE, 0, out=out), out=out)


def careless_fits(human: NDArray, bot: NDArray) -> Floats:
    """The log likelihood of so many "human" and "bot" answers, with a row for each careless rate."""
    return np.outer(np.log(CARELESS_RATES), human) + np.outer(np.log1p(-CARELESS_RATES), bot)


def careless_fit(human: Floats, bot: Floats) -> Floats:
    """The same from a careless judge of any rate."""
    counts = cross(np.rint(human).astype(np.int64), np.rint(bot).astype(np.int64))
    fits = careless_fits(counts.group, counts.member)
    return (np.logaddexp.reduce(fits, axis=0) - np.log(len(CARELESS_RATES)))[counts.of_row]


def capped(weight: Floats, group: Ints, judge: Ints) -> Floats:
    """Let no judge count for more than twice the median number of votes that judges cast on a group.

    Where judges cast 1, 2 and 12 votes on a bot, each of the 12 counts 4/12.
    """
    cells = cross(group, judge)
    cast = np.bincount(cells.of_row, minlength=len(cells))
    span = cast.max(initial=0) + 1
    ordered = np.sort(cells.group * span + cast) % span
    judges = np.bincount(cells.group)
    start, size = (np.cumsum(judges) - judges)[cells.group], judges[cells.group]
    twice_median = ordered[start + (size - 1) // 2] + ordered[start + size // 2]
    return weight * np.minimum(1, twice_median / cast)[cells.of_row]


def _adding(into: Ints, size: int) -> csc_array:
    """A matrix that adds each value to the sums which its row of `into` names. It takes one pass for them all."""
    starts = np.arange(0, into.size + 1, into.shape[1], dtype=np.int32)
    return csc_array((np.ones(into.size), into.astype(np.int32).ravel(), starts), (size, len(into)))


class _Elsewhere:
    """Sums a value, for each pair, over the judge's judgements on clips that do not show the player.

    It takes the values in `order`: each vote's first judgement, beginning with votes of two, and then the second ones.
    """

    def __init__(self, judgements: Judgements, pairs: Cells) -> None:
        # The judgements of one vote are neighbours.
        left = np.flatnonzero(judgements.vote[1:] == judgements.vote[:-1])
        alone = np.ones(len(judgements), bool)
        alone[left] = alone[left + 1] = False
        first = np.append(left, np.flatnonzero(alone))
        self.order = np.append(first, left + 1)
        # A vote adds to three sums: its two pairs' and its judge's. A spare sum stands for a pair that it lacks.
        self._judge, spare = len(pairs) + 1 + pairs.member, len(pairs)
        into = np.full((len(first), 3), spare)
        into[:, 0], into[:, 2] = pairs.of_row[first], spare + 1 + judgements.judge[first]
        into[: len(left), 1] = pairs.of_row[left + 1]
        into[into[:, 0] == into[:, 1], 1] = spare
        self._adding = _adding(into, int(self._judge.max(initial=spare)) + 1)

    def __call__(self, values: NDArray) -> Floats:
        votes = self._adding.shape[1]
        by_vote = values[:votes].astype(np.float64)
        by_vote[: len(values) - votes] += values[votes:]
        totals = self._adding @ by_vote
        rest = totals.take(self._judge)
        rest -= totals[: len(rest)]
        return rest


class _Crowd:
    """What the other judges made of each appearance, shrunk to its player's share."""

    def __init__(self, judgements: Judgements) -> None:
        self._human = judgements.human * 1.0
        player = judgements.player * 2 + judgements.fpa
        appearances = cross(judgements.clip, judgements.player)
        self._player, self._appearance = player + len(appearances), appearances.of_row
        into = np.column_stack([self._player, self._appearance])
        self._adding = _adding(into, int(self._player.max(initial=0)) + 1)
        same_vote = judgements.vote[1:] == judgements.vote[:-1]
        self._twins = np.flatnonzero(same_vote & (judgements.player[1:] == judgements.player[:-1]))

    def expected(self, weight: Floats) -> Floats:
        called = weight * self._human
        all_called, all_weight = self._adding @ called, self._adding @ weight
        # One pseudo-vote each way keeps the share of a player with few votes off 0 and 1.
        share = (all_called + 1) / (all_weight + 2)
        m, among = self._others(called, all_called), self._others(weight, all_weight)
        m += (_PSEUDO_VOTES * share).take(self._player)
        among += _PSEUDO_VOTES
        m /= among
        return np.clip(m, 1e-3, 1 - 1e-3, out=m)

    def _others(self, values: Floats, totals: Floats) -> Floats:
        rest = totals.take(self._appearance)
        rest -= values
        rest[self._twins] -= values[self._twins + 1]  # A bot that meets itself is judged twice in one vote.
        rest[self._twins + 1] -= values[self._twins]
        return rest
