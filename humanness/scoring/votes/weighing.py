"""How much each judgement counts, under each kind of judge weights."""

from dataclasses import dataclass

import numpy as np

from humanness.scoring.arrays import Floats, Ints
from humanness.scoring.votes.attention import fit_attention
from humanness.scoring.votes.blocs import find_blocs
from humanness.scoring.votes.judgements import Votes
from humanness.scoring.votes.method import Method
from humanness.scoring.votes.reliability import reliability


@dataclass(frozen=True)
class Weighing:
    name: str  # The judge weights that were really used.
    weight: Floats
    outcome: Floats  # 1 for "human", and otherwise 0, unless the weights correct it.


def unweighted(votes: Votes, name: str = "none") -> Weighing:
    return Weighing(name, np.ones(len(votes.judgements)), votes.judgements.human.astype(np.float64))


def weigh(votes: Votes, method: Method, bots: Ints) -> tuple[Weighing, set[int]]:
    """With the bots that have a bloc, since both need the model of attention."""
    even, wanted = unweighted(votes), method.judge_weights
    if not len(votes):
        return unweighted(votes, wanted), set()
    blocs: set[int] = set()
    if wanted == "attention" or method.version > 1:
        attention = fit_attention(votes.judgements, method.version)
        blocs = find_blocs(votes.judgements, attention, bots, method.version)
    if wanted == "attention" and method.version == 1:
        return Weighing(wanted, attention.weight[attention.pairs.of_row], even.outcome), blocs
    if wanted == "attention":
        return Weighing(wanted, *attention.corrected(votes.judgements.human)), blocs
    if wanted == "reliability" and (weight := reliability(votes)).any():
        return Weighing(wanted, weight, even.outcome), blocs
    return even, blocs
