"""Who finished, and whether that depended on the opponent they were given first."""

from collections import Counter
from collections.abc import Mapping

from scipy import stats

from humanness.scoring.arrays import figure
from humanness.scoring.errors import DoesNotFit
from humanness.scoring.questionnaires.answers import Answers
from humanness.scoring.questionnaires.choices import proportion
from humanness.scoring.questionnaires.document import ChiSquared, Completion, Rate
from humanness.scoring.questionnaires.participants import Participant


def finishers(answers: Answers, participants: Mapping[str, Participant]) -> tuple[dict[str, bool], str]:
    """Whether each person finished, and the rule that decided it.

    A `finished` column decides. Otherwise a person must have answered after as many matches as a quarter of
    people did, and given the required closing answers that anybody gave.
    """
    frame, items = answers.frame, answers.catalogue.items
    everyone = sorted({*frame["judge"], *answers.trials["judge"], *participants})
    told = answers.finished | {
        who: each.finished for who, each in participants.items() if each.finished is not None
    }
    if told:
        return {who: told.get(who, False) for who in everyone}, "being marked as finished"
    matches = (
        frame[frame["trial"] != ""].drop_duplicates(["judge", "trial", "opponent"]).groupby("judge").size()
    )
    full = int(matches.quantile(0.75, interpolation="higher")) if len(matches) else 0
    described = set(answers.catalogue.labels.values()) & set(frame["item"])
    closing = [label for label in described if items[label].when == "end" and not items[label].optional]
    closed = frame[frame["item"].isin(closing)].groupby("judge")["item"].nunique()
    finished = {
        who: bool(matches.get(who, 0) >= full and closed.get(who, 0) == len(closing)) for who in everyone
    }
    rule = f"answering after {full} {'match' if full == 1 else 'matches'}"
    if answers.of_clips:
        rule = f"rating {full} {'player' if full == 1 else 'players'}"
    return finished, rule + (" and at the end" if closing else "")


def completion(
    answers: Answers, participants: Mapping[str, Participant], finished: Mapping[str, bool], rule: str
) -> Completion:
    """Each person counts once, under their first opponent, so the groups are independent for χ²."""
    order = answers.trials["trial"].astype(str).str.extract(r"([0-9]+)", expand=False).astype(float)
    trials = answers.trials.assign(order=order).sort_values(["order", "trial", "opponent"])
    first = dict(trials.drop_duplicates("judge")[["judge", "opponent"]].to_numpy())
    first |= {who: each.opponent for who, each in participants.items() if each.opponent}
    first = {who: opponent for who, opponent in first.items() if opponent}
    if not first:
        raise DoesNotFit("the table names no opponents")
    rated = set(answers.frame["judge"][answers.frame["trial"] != ""])
    started = Counter(first.values())
    answered = Counter(opponent for who, opponent in first.items() if who in rated)
    done = Counter(opponent for who, opponent in first.items() if finished[who])
    test: ChiSquared = {"chi2": None, "df": None, "p": None}
    if len(started) > 1 and 0 < done.total() < started.total():
        table = stats.chi2_contingency(
            [[done[name], n - done[name]] for name, n in started.items()], correction=False
        )
        test = {"chi2": figure(table.statistic), "df": int(table.dof), "p": figure(table.pvalue)}
    opponents: dict[str, Rate] = {
        name: {"started": n, "answered": answered[name], "finished": done[name], **proportion(done[name], n)}
        for name, n in sorted(started.items())
    }
    return {"rule": rule, "opponents": opponents, **test}
