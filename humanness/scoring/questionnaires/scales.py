"""Scores on scales, and means with intervals that allow for one person answering several times."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from humanness.scoring.arrays import finite, sums
from humanness.scoring.questionnaires.answers import Answers
from humanness.scoring.questionnaires.checking import TRIAL
from humanness.scoring.questionnaires.clustered import ClusteredMeans
from humanness.scoring.questionnaires.instruments import Instrument, Item
from humanness.scoring.votes.document import Mean


def scale_means(answers: Answers, instrument: Instrument) -> dict[str, dict[str, Mean]]:
    """Means by opponent and then by scale, for the scales that are asked after matches or clips."""
    means: dict[str, dict[str, Mean]] = {}
    for scale in instrument.scales:
        labels = [answers.catalogue.labels.get((instrument.name, each), each) for each in scale.items]
        by_id = {item.id: item for item in instrument.items}
        items = {label: by_id[each] for label, each in zip(labels, scale.items, strict=True)}
        scores = scale_scores(item_scores(answers, items))
        for opponent, mean in means_by_opponent(answers, scores, by_id[scale.items[0]]).items():
            if opponent:
                means.setdefault(opponent, {})[scale.id] = mean
    return means


def item_scores(answers: Answers, items: Mapping[str, Item]) -> pd.DataFrame:
    """One row a trial and one column an item, with reversed items turned round: 2 on 1 to 7 becomes 6."""
    given = answers.frame[answers.frame["item"].isin(list(items))]
    scores = given.pivot(index=TRIAL, columns="item", values="number").reindex(columns=list(items))
    for label, item in items.items():
        if item.reversed:
            scores[label] = item.low + item.high - scores[label]
    return scores


def scale_scores(scores: pd.DataFrame) -> pd.Series:
    """The mean of a scale's items, for each trial in which at least half of them were answered."""
    return scores.mean(axis=1)[2 * scores.count(axis=1) >= scores.shape[1]]


def means_by_opponent(answers: Answers, scores: pd.Series, item: Item) -> dict[str, Mean]:
    if answers.of_clips and item.when == "match" and len(scores):
        return ClusteredMeans(answers, scores, item.bounds).summaries()
    return {opponent: clustered_mean(own, item.bounds) for opponent, own in scores.groupby(level="opponent")}


def clustered_mean(scores: pd.Series, bounds: tuple[float, float] = (-np.inf, np.inf)) -> Mean:
    """The mean of all answers, with a 95% interval clustered by person, as a share's is by judge.

    With one answer a person it is Student's interval: 1, 2, 3, 4, 5 give 3 ± 2.776·√(2.5/5) = 3 ± 1.96.
    The same five people answering twice alike give the same interval, not a narrower one. There is none
    from one person, or from identical answers.
    """
    values = scores.to_numpy(float)
    person = pd.factorize(scores.index.get_level_values("judge"))[0]
    n, mean = len(values), values.mean()
    summary: Mean = {"n": n, "mean": finite(mean), "low": None, "high": None}
    if person.max() == 0 or np.ptp(values) < 1e-12:
        return summary
    e, h = (values - mean) / n, np.bincount(person) / n
    variance = max((sums(person, e) ** 2 / (1 - h)).sum(), n / (n - 1) * (e * e).sum())
    reach = stdtrit(max(1 / (h * h).sum() - 1, 1), 0.975) * np.sqrt(variance)
    return summary | {
        "low": finite(max(mean - reach, bounds[0])),
        "high": finite(min(mean + reach, bounds[1])),
    }


def cronbach_alpha(scores: pd.DataFrame) -> float:
    """α = k/(k − 1) · (1 − Σ item variances / variance of the sum), over complete rows, or NaN.

    Two items with variance 1 each and correlation 0.5 give 2·(1 − 2/3) = 0.67.
    """
    complete = scores.dropna()
    k, total = complete.shape[1], complete.sum(axis=1).var()
    if k < 2 or len(complete) < 3 or not total > 1e-12:
        return np.nan
    return k / (k - 1) * (1 - complete.var().sum() / total)
