"""BotPrize's judge weights, for comparison with its results. They punish a judge for being fooled."""

import numpy as np

from humanness.scoring.arrays import Floats, ratio, sums
from humanness.scoring.votes.judgements import Votes


def reliability(votes: Votes) -> Floats:
    """The weight of each judgement: its judge's (right − wrong) / (right + wrong), and at least 0.

    Six right answers, two wrong ones and any number of "not sure" give (6 − 2) / 8 = 0.5.
    """
    judgements = votes.judgements
    answered = sums(judgements.judge, judgements.answered)
    right = sums(judgements.judge, judgements.answered & (judgements.human == votes.of_kind("human")))
    return np.maximum(ratio(2 * right - answered, answered), 0)[judgements.judge]
