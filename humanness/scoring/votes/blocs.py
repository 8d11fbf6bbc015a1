"""Finding a bloc: judges who always favour one bot, and vote honestly otherwise.

A bot's own votes are fitted twice. Without a bloc, each attentive judge has the bias seen on their other
clips, a taste for this bot (sd 0.5 in logits) and a shift common to all. With one, some share of them say
"human" 98% of the time. The flag is raised where twice the log likelihood ratio exceeds 5.4. Judges who
look careless elsewhere keep their own model in both fits, so "both, every time" makes no bloc.

Five "human" votes of five are 0.98⁵ / 0.4⁵ = 88 times likelier from a bloc than from a judge who gives
this bot 0.4.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from humanness.scoring.arrays import Floats, Ints, sums
from humanness.scoring.votes.attention import BIASES, Attention, careless_fit
from humanness.scoring.votes.judgements import Judgements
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


def _log_likelihood(
    judge: Ints, human: NDArray, expected: Floats, attentive: Floats, bias: NDArray, sizes: NDArray
) -> Floats:
    """Of some judges' votes on one bot, for each size of bloc and each common shift."""
    judges = len(attentive)
    yes, no = sums(judge, human, judges), sums(judge, ~human, judges)
    sign = np.where(human, -1, 1).astype(np.float32)
    logit = np.log(expected / (1 - expected)).astype(np.float32)
    misfit = np.log(1 + np.exp(sign * (logit + (_POINTS * _STEP).astype(np.float32)[:, None])))
    at_points = -np.stack([sums(judge, row, judges) for row in misfit])
    loyal = yes * np.log(_LOYALTY) + no * np.log(1 - _LOYALTY)
    careless = careless_fit(yes, no)
    peak = np.maximum(at_points.max(axis=0), np.maximum(loyal, careless))

    def likelihood(log: Floats) -> NDArray[np.float32]:
        return np.exp(np.maximum(log - peak, -50).astype(np.float32))

    at_centres = _BLUR @ likelihood(at_points)
    honest = np.stack([(at_centres[n : n + len(BIASES)] * bias).sum(axis=0) for n in range(len(_SHIFTS))])
    weight = attentive.astype(np.float32)
    without = weight * honest + (1 - weight) * likelihood(careless)
    gain = weight * (likelihood(loyal) - honest)
    return np.stack([np.log(without + size * gain).sum(axis=1, dtype=np.float64) for size in sizes])
