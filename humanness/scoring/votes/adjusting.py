"""What the whole crowd would have said of each bot, had every judge seen it.

A bot that enters late may meet more lenient judges than the others did. So each judgement is fitted as
y = θ + b, with a θ for its player and a b for its judge, by weighted least squares. The b average to 0, and all people
count as one player. Only players whom common judges link can be compared, so only the largest such group is fitted.

One judge gives an old bot 0.4. A second gives it 0.6, and a new bot 0.7. With equally many votes in the three, the
second judge is 0.2 more lenient, so b is −0.133 and +0.067, and the new bot's θ is 0.633.

θ = Σc·y is linear in y, so each judgement adds e = c·(y − θ − b) + a·b to its error. Summed within judges and within
matches, those give its variance as they do a share's.
"""

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components

from humanness.scoring.arrays import Bools, Cells, Floats, Ints, cross, sums
from humanness.scoring.votes.judgements import Judgements
from humanness.scoring.votes.shares import Adjusted, Sample

_BLOCK = 32  # Players at a time, since each has a term for every judge and every match.


def adjust(judgements: Judgements, is_person: Bools, weight: Floats, y: Floats, sample: Sample) -> Adjusted:
    """By player, as `is_person` and `sample` are. It is NaN for people, and for bots outside the largest group."""
    value, variance = np.full(len(is_person), np.nan), np.zeros(len(is_person))
    people_leniency = 0.0
    player = np.where(is_person[judgements.player], len(is_person), judgements.player)
    if (keep := _linked(player, judgements.judge, weight > 0)).any():
        rows = slice(None) if keep.all() else keep
        (fitted, player), weight, y = _compact(player[rows]), weight[rows], y[rows]
        judge, match = (_compact(codes[rows])[1] for codes in (judgements.judge, judgements.match))
        theta, spread = _fit(player, judge, match, weight / weight.sum(), y)
        bots = fitted < len(is_person)
        value[fitted[bots]], variance[fitted[bots]] = np.clip(theta[bots], 0, 1), spread[bots]
        if not bots[-1]:
            theirs = player == len(fitted) - 1
            people_leniency = float(np.average(y[theirs], weights=weight[theirs]) - theta[-1])
    variance[variance < 1e-24] = 0
    return Adjusted(value, sample.limits(value, variance * (sample.df + 1) / sample.df), people_leniency)


def _compact(codes: Ints) -> tuple[Ints, Ints]:
    """The codes that occur, and each one's place among them."""
    occurs = np.bincount(codes) > 0
    return np.flatnonzero(occurs), (np.cumsum(occurs) - 1)[codes]


def _linked(player: Ints, judge: Ints, counts: Bools) -> Bools:
    """The judgements of the group with the most players or, among equals, with the most judgements."""
    if not counts.any():
        return counts
    players = int(player.max()) + 1
    size = players + int(judge.max()) + 1
    met = cross(player[counts], judge[counts])
    edges = coo_array((np.ones(len(met)), (met.group, players + met.member)), (size, size))
    groups, group = connected_components(edges, directed=False)
    if len(np.unique(group[:players][np.bincount(met.group, minlength=players) > 0])) == 1:
        return counts
    members = np.bincount(group[_compact(met.group)[0]], minlength=groups)
    judged = np.bincount(group[player[counts]], minlength=groups)
    return counts & (group[player] == np.lexsort((judged, members))[-1])


def _summed(values: Floats, cells: Cells) -> csr_array:
    """A matrix with a row for each group, and a column for each member."""
    starts = np.concatenate([[0], np.cumsum(np.bincount(cells.group))])
    return csr_array((sums(cells.of_row, values), cells.member, starts))


def _fit(player: Ints, judge: Ints, match: Ints, a: Floats, y: Floats) -> tuple[Floats, Floats]:
    """θ, and its variance before the correction for few clusters."""
    pairs = cross(judge, player)

    # Each b is its judge's mean of y − θ. Putting that in leaves one equation for each player.
    of_player, of_judge, said = sums(player, a), sums(judge, a), sums(judge, a * y)
    mix = _summed(a / of_judge[judge], pairs)  # How much of each judge's weight went to each player.
    together = (_summed(a, pairs).T.tocsr() @ mix).toarray()
    inverse = np.linalg.inv(np.diag(of_player) - together + np.outer(of_player, of_player))
    theta = inverse @ (sums(player, a * y) - mix.T @ said) + said.sum()
    b = said / of_judge - mix @ theta

    # For one player's θ, c = a·(α[player] + β[judge]), so e = misfit·(α + β) + lean.
    misfit, lean = a * (y - theta[player] - b[judge]), a * b[judge]
    judge_player, squares = _summed(misfit, pairs), _summed(misfit**2, pairs)
    match_player, match_judge = _summed(misfit, cross(match, player)), coo_array((misfit, (match, judge)))
    judge_lean, match_lean = sums(judge, lean)[:, None], sums(match, lean)[:, None]
    player_both, judge_both = sums(player, misfit * lean), sums(judge, misfit * lean)
    variance = np.empty(len(theta))
    for start in range(0, len(theta), _BLOCK):
        alpha = inverse[:, start : start + _BLOCK]
        beta = 1 - mix @ alpha
        by_judge = ((judge_player @ alpha + judge_lean) ** 2).sum(axis=0)  # A judge's misfits sum to 0.
        by_match = ((match_player @ alpha + match_judge @ beta + match_lean) ** 2).sum(axis=0)
        by_judgement = (
            squares.sum(axis=0) @ alpha**2
            + squares.sum(axis=1) @ beta**2
            + 2 * ((squares @ alpha * beta).sum(axis=0) + player_both @ alpha + judge_both @ beta)
            + (lean**2).sum()
        )
        variance[start : start + _BLOCK] = np.max([by_judge + by_match - by_judgement, by_judge, by_match], 0)
    return theta, variance
