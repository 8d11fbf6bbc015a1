"""Finding a bloc: judges who always favour one bot, and vote honestly otherwise.

A bot's own votes are fitted twice. Without a bloc, each attentive judge has the bias seen on their other
clips, a taste for this bot (sd 0.5 in logits) and a shift common to all. With one, some share of them say
"human" 98% of the time. The flag is raised where twice the log likelihood ratio exceeds 5.4. Judges who
look careless elsewhere keep their own model in both fits, so "both, every time" makes no bloc.

Five "human" votes of five are 0.98⁵ / 0.4⁵ = 88 times likelier from a bloc than from a judge who gives
this bot 0.4.

A script need not vote honestly otherwise. So the search for a bloc's members lets careless judges be loyal too, with a
share of its own for each kind of judge. A careless judge who is not loyal keeps the rate of their other answers.
"""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import softmax

from humanness.scoring.arrays import Floats, Ints, sums
from humanness.scoring.votes.attention import BIASES, CARELESS_RATES, Attention, careless_fit, careless_fits
from humanness.scoring.votes.judgements import Judgements, Votes
from humanness.scoring.votes.shares import ENOUGH

THRESHOLD = 5.4
_LOYALTY = 0.98
_BLOC_SIZES = np.array([0, 0.015, 0.04, 0.07, 0.11, 0.17, 0.27, 0.45, 0.65, 0.85], np.float32)
_METHOD_1_SIZES = 8
# Bias, taste and shift lie on one grid, so a judge's likelihood is needed only at its points.
_STEP = float(BIASES[1] - BIASES[0])
_SHIFTS = np.arange(-3, 3)
_TASTES = np.arange(-2, 3)
_CENTRES = np.arange(_SHIFTS[0] - len(BIASES) // 2, _SHIFTS[-1] + len(BIASES) // 2 + 1)
_POINTS = np.arange(_CENTRES[0] + _TASTES[0], _CENTRES[-1] + _TASTES[-1] + 1)
_BLUR = np.exp(-0.5 * ((_CENTRES[:, None] - _POINTS) * _STEP / 0.5) ** 2)
_BLUR = (_BLUR / _BLUR.sum(axis=1, keepdims=True)).astype(np.float32)
# The log likelihood is smooth in the shift: a polynomial through the grid's points finds its peak.
_BETWEEN = np.vander(np.linspace(_SHIFTS[0], _SHIFTS[-1], 1001), len(_SHIFTS)) @ np.linalg.inv(
    np.vander(_SHIFTS)
)
_BATCH = 8192
_MEMBERS_THRESHOLD = 12  # Above THRESHOLD, since this fit has a size for each kind of judge.
_STEPS = 25


def find_blocs(judgements: Judgements, attention: Attention, players: Ints, version: int) -> set[int]:
    sizes = _BLOC_SIZES[:_METHOD_1_SIZES] if version == 1 else _BLOC_SIZES
    pairs = attention.pairs
    answered = np.flatnonzero(judgements.answered)
    # Sorting by pair also sorts by player. A sparse matrix does it by counting, in linear time.
    by_pair = csr_array(
        (np.ones(len(answered), bool), (pairs.of_row[answered], answered)),
        shape=(len(pairs), len(judgements)),
    )
    flagged = set()
    starts, ends = np.searchsorted(pairs.group, [players, players + 1]).tolist()
    for player, start, end in zip(players.tolist(), starts, ends, strict=True):
        if end - start < ENOUGH:
            continue
        fit = np.zeros((len(sizes), len(_SHIFTS)))
        for first in range(start, end, _BATCH):
            batch = slice(first, min(first + _BATCH, end))
            edges = by_pair.indptr[batch.start : batch.stop + 1]
            rows = by_pair.indices[edges[0] : edges[-1]]
            fit += _log_likelihood(
                np.repeat(np.arange(len(edges) - 1), np.diff(edges)),
                judgements.human[rows],
                attention.expected[rows],
                attention.weight[batch],
                attention.bias[:, batch],
                sizes,
            )
        best = (fit @ _BETWEEN.T).max(axis=1)
        if 2 * (best.max() - best[0]) > THRESHOLD:
            flagged.add(player)
    return flagged


def bloc_members(
    votes: Votes, attention: Attention, players: Ints, flagged: Collection[int] = ()
) -> dict[int, Ints]:
    """For each bot with a bloc, the judges who are more likely in it than not.

    A bot in `flagged` is taken to have one, and if no judge is that likely, the likeliest stand for it.
    """
    judgements, pairs, found = votes.judgements, attention.pairs, {}
    answered, human = judgements.answered, judgements.human
    in_all = [sums(judgements.judge, said) for said in (human, answered & ~human)]
    saw_people = sums(judgements.judge, answered & votes.of_kind("human")) >= ENOUGH
    for player in players.tolist():
        own = slice(*np.searchsorted(pairs.group, [player, player + 1]).tolist())
        if len(judges := pairs.member[own]) < ENOUGH:
            continue
        rows = np.flatnonzero(answered & (judgements.player == player))
        judge = pairs.of_row[rows] - own.start
        yes, no = sums(judge, human[rows], len(judges)), sums(judge, ~human[rows], len(judges))
        steady = careless_fits(yes, no)
        honest, peak = _honest(
            judge, human[rows], attention.expected[rows], attention.bias[:, own], steady.max(axis=0)
        )
        rates = softmax(careless_fits(in_all[0][judges] - yes, in_all[1][judges] - no), axis=0)
        # Where scripts that call even people bots are the majority, they agree with the crowd, and seem attentive.
        attentive = attention.weight[own] * (1 - rates[0] * saw_people[judges])
        kinds = np.vstack([attentive, (1 - attentive) * rates])
        careless, loyal = _scaled(steady, peak), _scaled(_loyal_fit(yes, no), peak)
        fits = [_fit_loyalty(kinds, np.vstack([shifted, careless]), loyal) for shifted in honest]
        _, best, posterior = max(fits, key=lambda fit: fit[1])
        members = (posterior > 0.5) & (yes > no)
        if player in flagged and not members.any():
            members[np.argsort(-posterior * (yes > no), kind="stable")[:ENOUGH]] = True
        is_clear = 2 * (best - max(fit[0] for fit in fits)) > _MEMBERS_THRESHOLD
        if player in flagged or (is_clear and members.sum() >= ENOUGH):
            found[player] = judges[members]
    return found


def _fit_loyalty(kinds: Floats, usual: NDArray, loyal: NDArray) -> tuple[float, float, Floats]:
    """The log likelihood without a bloc and with one, and each judge's probability of being in it.

    `kinds` and `usual` have a row for attentive judges, and one for each careless rate.
    """
    usual, loyal = kinds * usual, kinds * loyal
    without = usual.sum(axis=0)
    # Someone who calls every player human favours none.
    sizes = 0.2 * np.array([True, *(CARELESS_RATES < _LOYALTY)])
    for _ in range(_STEPS):
        inverse = 1 / ((1 - sizes) @ usual + sizes @ loyal)
        inside, outside = sizes * (loyal @ inverse), (1 - sizes) * (usual @ inverse)
        sizes = inside / (inside + outside + 1)
    mixed = (1 - sizes) @ usual + sizes @ loyal
    return np.log(without).sum(), np.log(mixed).sum(), sizes @ loyal / mixed


def _loyal_fit(yes: Floats, no: Floats) -> Floats:
    return yes * np.log(_LOYALTY) + no * np.log(1 - _LOYALTY)


def _scaled(log: Floats, peak: Floats) -> NDArray[np.float32]:
    return np.exp(np.clip((log - peak).astype(np.float32), -50, np.inf))


def _honest(
    judge: Ints, human: NDArray, expected: Floats, bias: NDArray, peak: Floats
) -> tuple[NDArray, Floats]:
    """Each judge's likelihood if attentive, for each shift, and the log of its unit, which is at least `peak`."""
    sign = np.where(human, -1, 1).astype(np.float32)
    logit = np.log(expected / (1 - expected)).astype(np.float32)
    misfit = logit + (_POINTS * _STEP).astype(np.float32)[:, None]
    misfit *= sign
    np.exp(misfit, out=misfit)
    misfit += 1
    at_points = np.empty((len(_POINTS), len(peak)))
    for row, total in zip(np.log(misfit, out=misfit), at_points, strict=True):
        np.negative(sums(judge, row, len(peak)), out=total)
    peak = np.maximum(at_points.max(axis=0), peak)
    at_centres = _BLUR @ _scaled(at_points, peak)
    honest = np.stack(
        [np.einsum("bj,bj->j", at_centres[n : n + len(BIASES)], bias) for n in range(len(_SHIFTS))]
    )
    return honest, peak


def _log_likelihood(
    judge: Ints, human: NDArray, expected: Floats, attentive: Floats, bias: NDArray, sizes: NDArray
) -> Floats:
    """Of some judges' votes on one bot, for each size of bloc and each common shift."""
    yes, no = sums(judge, human, len(attentive)), sums(judge, ~human, len(attentive))
    loyal, careless = _loyal_fit(yes, no), careless_fit(yes, no)
    honest, peak = _honest(judge, human, expected, bias, np.maximum(loyal, careless))
    weight = attentive.astype(np.float32)
    without = weight * honest + (1 - weight) * _scaled(careless, peak)
    gain = weight * (_scaled(loyal, peak) - honest)
    fit, mixed = np.empty((len(sizes), len(_SHIFTS))), np.empty_like(gain)
    for n, size in enumerate(sizes):
        np.multiply(size, gain, out=mixed)
        mixed += without
        fit[n] = np.log(mixed, out=mixed).sum(axis=1)
    return fit
