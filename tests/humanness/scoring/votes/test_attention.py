from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit, logit

from benchmarks.scoring.coverage import study
from benchmarks.scoring.crowd import ALWAYS_BOTH, HONEST
from benchmarks.scoring.serving import BOARD
from humanness.scoring.votes.attention import capped, fit_attention
from humanness.scoring.votes.method import Method
from humanness.scoring.votes.results import score

ATTENTION = Method(judge_weights="attention")


def slow_weights(judgements, version):
    """The method as it is defined, one judge and player at a time."""
    judge, clip, player, y, answered = (
        getattr(judgements, name) for name in ("judge", "clip", "player", "human", "answered")
    )
    biases, rates = np.linspace(-2, 2, 7), np.array([0.02, 0.25, 0.5, 0.75, 0.98])
    bias_prior = np.exp(-(biases**2) / (2 * 0.8**2))
    weights, prior = (
        dict.fromkeys(sorted(set(zip(player, judge, strict=True))), 1.0),
        np.array([0.8, *[0.04] * 5]),
    )
    for _ in range(4):
        w = np.array([weights[pair] for pair in zip(player, judge, strict=True)]) * answered
        m = np.zeros(len(y))
        for n in range(len(y)):
            own = player == player[n]
            others = own & (clip == clip[n]) & (judge != judge[n])
            m[n] = ((w * y)[others].sum() + 8 * ((w * y)[own].sum() + 1) / (w[own].sum() + 2)) / (
                w[others].sum() + 8
            )
        fits, decides = [], []
        for who, whose in weights:
            elsewhere = (judge == whose) & ~np.isin(clip, clip[player == who])
            use = elsewhere & answered
            chance = expit(logit(m[use]) + biases[:, None])
            attentive = np.average(np.where(y[use], chance, 1 - chance).prod(axis=1), weights=bias_prior)
            fits.append([attentive, *np.where(y[use], rates[:, None], 1 - rates[:, None]).prod(axis=1)])
            decides.append(version == 1 or (elsewhere & ~answered).sum() <= elsewhere.sum() / 2 + 1)
        for _ in range(10 if version == 2 else 0):
            parts = 1 + posteriors(prior, fits)[decides].sum(axis=0)
            watching = np.clip(parts[0] / parts.sum(), 0.5, 0.98)
            prior = np.array([watching, *(1 - watching) * parts[1:] / parts[1:].sum()])
        weights = dict(zip(weights, posteriors(prior, fits)[:, 0] * decides, strict=True))
        if version == 1:
            watching = np.clip(np.mean(list(weights.values())), 0.5, 0.98)
            prior = np.array([watching, *[(1 - watching) / 5] * 5])
    return list(weights.values())


def posteriors(prior, fits):
    return prior * fits / (prior * fits).sum(axis=1, keepdims=True)


@pytest.mark.parametrize("version", [1, 2])
def test_the_quick_weights_are_the_defined_ones(version):
    crowd = study([1], 6, 8, 10, 0, careless=0.3)
    crowd.watch(crowd.record([(2, 2)]), 8)
    judgements = crowd.votes().judgements
    decided = judgements.answered & (judgements.judge != 3)
    judgements = replace(judgements, answered=decided, human=judgements.human & decided)
    weights = fit_attention(judgements, version).weight
    assert weights == pytest.approx(slow_weights(judgements, version), abs=1e-4)
    assert (weights == 0).any() == (version == 2)


def test_what_a_judge_may_add_by_carelessness_is_taken_out():
    judgements = study([1], 6, 8, 4, 0).votes().judgements
    attention = fit_attention(judgements, 2)
    weight, outcome = attention.corrected(judgements.human)
    counts = set()
    for n, (judge, player, y) in enumerate(
        zip(judgements.judge, judgements.player, judgements.human, strict=True)
    ):
        shown = judgements.vote[judgements.player == player]
        others = judgements.human[(judgements.judge == judge) & ~np.isin(judgements.vote, shown)]
        w, r = attention.weight[attention.pairs.of_row[n]], (others.sum() + 1) / (len(others) + 2)
        assert (weight[n], outcome[n]) == pytest.approx(
            (w * w, int(y) if len(others) < 6 else (y - (1 - w) * r) / w)
        )
        counts.add(len(others) < 6)
    assert counts == {True, False}


def test_careless_judges_lose_their_pull():
    crowd = study([2], 40, 15, 30, 0, BOARD, careless=0.3)
    attention = fit_attention(crowd.votes().judgements, 2)
    manner = crowd.manner[attention.pairs.member]
    assert (
        attention.weight[manner == HONEST].mean()
        > 0.8
        > 0.05
        > attention.weight[manner == ALWAYS_BOTH].mean()
    )
    shares = {each["name"]: each["tpa"] for each in score(crowd.votes(), ATTENTION)["entrants"]}
    weighted, plain = (
        np.abs([shares[f"bot{n}"][key] for n in range(10)] - np.array(BOARD)) for key in ("value", "plain")
    )
    assert weighted.mean() < plain.mean() / 2


def test_a_bot_that_only_careless_judges_saw_has_no_rank():
    crowd = study([2], 40, 15, 30, 0, BOARD, careless=0.3)
    votes = crowd.votes()
    seen = votes.judgements
    votes = replace(
        votes, judgements=seen.take((seen.player != 0) | (crowd.manner[seen.judge] == ALWAYS_BOTH))
    )
    results = score(votes, ATTENTION)
    assert [each["name"] for each in results["entrants"] if not each["tpa"]["rank"]] == ["bot0"]
    assert (
        "TPA is provisional for bot0: hardly any of its judges seem to have been watching."
        in results["notes"]
    )


def test_being_fooled_by_a_bot_costs_no_weight_on_it():
    judgements = study([3], 40, 15, 30, 0).votes().judgements
    fooled = replace(
        judgements, human=judgements.human | ((judgements.judge == 0) & (judgements.player == 0))
    )
    fooled = replace(fooled, answered=fooled.answered | fooled.human)
    before, after = fit_attention(judgements, 2), fit_attention(fooled, 2)
    assert (before.pairs.group[0], before.pairs.member[0]) == (0, 0)
    assert after.weight[0] == pytest.approx(before.weight[0], abs=0.01)


def test_a_busy_judge_is_capped_at_twice_the_median():
    judge = np.repeat([0, 1, 2], [1, 2, 12])
    assert np.bincount(judge, capped(np.ones(15), np.zeros(15, int), judge)) == pytest.approx([1, 2, 4])


@pytest.mark.parametrize(("bloc", "flagged"), [(0.15, ["bot0"]), (0, [])])
def test_a_bloc_is_flagged_and_careless_judges_are_not(bloc, flagged):
    votes = study([4], 60, 15, 20, 0, (0.38, 0.25, 0.4, 0.5, 0.6, 0.7), careless=0.2, bloc=bloc).votes()
    assert [each["name"] for each in score(votes, ATTENTION)["entrants"] if each["flags"]] == flagged
