"""Questionnaire analysis: every statistic that fits the design, and a reason for each that does not."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import TypeVar

import pandas as pd

from humanness.scoring.arrays import figure
from humanness.scoring.errors import DoesNotFit
from humanness.scoring.questionnaires.anova import repeated_anova
from humanness.scoring.questionnaires.answers import Answers
from humanness.scoring.questionnaires.catalogue import NUMBER
from humanness.scoring.questionnaires.choices import against_chance, friedman
from humanness.scoring.questionnaires.clip_ratings import clip_ratings
from humanness.scoring.questionnaires.completion import completion, finishers
from humanness.scoring.questionnaires.document import (
    Analysis,
    Anova,
    Choice,
    Correlation,
    Design,
    Means,
    MixedModel,
    Order,
    Regression,
)
from humanness.scoring.questionnaires.mixed import mixed_model
from humanness.scoring.questionnaires.notes import Notes
from humanness.scoring.questionnaires.participants import Participant
from humanness.scoring.questionnaires.regressions import accuracy, correlations, regress
from humanness.scoring.questionnaires.scales import (
    cronbach_alpha,
    item_scores,
    means_by_opponent,
    scale_scores,
)
from humanness.scoring.votes.method import LATEST, check_version

Result = TypeVar("Result")
PEOPLE = "human"  # The opponent under which several people are pooled.


def analyse(
    answers: Answers,
    participants: Mapping[str, Participant] | None = None,
    *,
    finished_only: bool = False,
    method: int = LATEST,
) -> Analysis:
    """The document that `humanness analyse --json` prints. Completion counts those who left in any case."""
    check_version(method)
    notes = Notes()
    people = dict(participants or {})
    if people and (unlisted := set(answers.frame["judge"]) - set(people)):
        notes.add(f"The participant table has no row for {len(unlisted)} of the people who answered.")
    excluded = {who: each.excluded for who, each in people.items() if each.excluded}
    people = {who: each for who, each in people.items() if who not in excluded}
    answers, people = pool_people(answers.without(excluded), people, notes)
    finished, rule = finishers(answers, people)
    rates = None
    if not answers.of_clips:
        rates = notes.attempt("The completion rate", partial(completion, answers, people, finished, rule))
    if finished_only:
        excluded |= {who: f"Did not finish, which means {rule}" for who, done in finished.items() if not done}
        answers = answers.without(excluded)

    study = _Study(answers, {who: each for who, each in people.items() if who not in excluded}, notes)
    items, scales, alphas = study.means()
    anovas, models = study.comparisons(method)
    choices, orders, counts = study.counts()
    related, regressions = study.relations()
    analysis: Analysis = {
        "format": 1,
        "method": {"version": method},
        "instruments": [
            {
                "name": each.name,
                "version": each.version,
                "title": each.title,
                "adapted_from": each.adapted_from,
            }
            for each in answers.catalogue.instruments
        ],
        "people": answers.frame["judge"].nunique(),
        "answers": len(answers),
        "opponents": study.opponents,
        "design": study.design,
        "items": items,
        "scales": scales,
        "alpha": alphas,
        "anova": anovas,
        "mixed_models": models,
        "choices": choices,
        "orders": orders,
        "counts": counts,
        "correlations": related,
        "regressions": regressions,
        "completion": rates,
        "excluded": [{"who": who, "reason": reason} for who, reason in sorted(excluded.items())],
        "notes": [],
    }
    if answers.of_clips:
        analysis["clip_ratings"] = clip_ratings(
            answers, study.compared(), study.opponents, items | scales, notes
        )
    analysis["notes"] = notes.sentences() if len(answers) else ["There are no answers to analyse."]
    if method == 1:
        del analysis["method"]
    return analysis


class _Study:
    def __init__(self, answers: Answers, people: Mapping[str, Participant], notes: Notes) -> None:
        self.answers, self.people, self.notes = answers, people, notes
        self.catalogue, frame = answers.catalogue, answers.frame
        self.given = dict(list(frame.groupby("item")))
        order = {"human": 0, "control": 1}
        self.opponents = sorted(
            set(frame["opponent"]) - {""}, key=lambda name: (order.get(answers.kinds.get(name, ""), 2), name)
        )
        met = frame[frame["trial"] != ""].groupby("judge")["opponent"].nunique()
        self.design: Design = (
            "single" if len(self.opponents) < 2 else "within" if (met > 1).any() else "between"
        )
        self.by_item = {
            label: item_scores(answers, {each: self.catalogue.items[each] for each in scale.items})
            for label, scale in self.catalogue.scales.items()
        }
        self.scores = {
            label: score for label, each in self.by_item.items() if len(score := scale_scores(each))
        }
        self.ratings = [label for label, score in self.scores.items() if score.index[0][1] != ""]

    def items(self, *kinds: str) -> list[str]:
        return [
            label
            for label, item in self.catalogue.items.items()
            if item.kind in kinds and label in self.given
        ]

    def numbers(self, label: str) -> pd.Series:
        return self.given[label].set_index(["judge", "trial", "opponent"])["number"]

    def means(self) -> tuple[Means, Means, dict[str, float | None]]:
        described, scales = self.catalogue.items, self.catalogue.scales
        items = {
            label: means_by_opponent(self.answers, self.numbers(label), described[label])
            for label in self.items("likert", NUMBER, "order")
        }
        means = {
            label: means_by_opponent(self.answers, scores, described[scales[label].items[0]])
            for label, scores in self.scores.items()
        }
        for label, by_opponent in (items | means).items():
            if any(mean["low"] is None for mean in by_opponent.values()):
                self.notes.add(
                    "A mean of {} has no interval: it comes from one person, or from identical answers.",
                    label,
                )
        alphas = {label: figure(cronbach_alpha(self.by_item[label])) for label in self.scores}
        for label, alpha in alphas.items():
            if len(scales[label].items) == 1:
                if not self.answers.of_clips:
                    self.notes.add(
                        "Cronbach's α is left out for {}, because a scale needs two items for it.", label
                    )
            elif alpha is None:
                self.notes.add(
                    "Cronbach's α is left out for {}, because too few complete answers vary.", label
                )
        return items, means, alphas

    def compared(self) -> dict[str, pd.DataFrame]:
        """The item scores of each scale that is about opponents, and of each such rating outside the scales."""
        tables = {label: self.by_item[label] for label in self.ratings}
        in_scales = {each for scale in self.catalogue.scales.values() for each in scale.items}
        for label in self.items("likert"):
            if label not in in_scales | set(tables) and self.catalogue.items[label].when == "match":
                tables[label] = self.numbers(label).to_frame(label)
        return tables

    def comparisons(self, method: int) -> tuple[dict[str, Anova], dict[str, MixedModel]]:
        if self.answers.of_clips:
            return {}, {}
        anovas, models = {}, {}
        if self.design == "single":
            self.notes.add(
                "The ANOVA and the mixed model are left out, because they compare two or more opponents."
            )
            return {}, {}
        if self.design == "between":
            self.notes.add(
                "The repeated-measures ANOVA is left out, because each person met one opponent. "
                "The mixed model compares the groups."
            )
        tables = self.compared()
        for label, table in tables.items():
            scores = scale_scores(table)
            if self.design == "within" and scores.index.get_level_values("opponent").nunique() > 1:
                anovas[label] = self.notes.attempt(
                    "The repeated-measures ANOVA", partial(repeated_anova, table), label
                )
            models[label] = self.notes.attempt(
                "The mixed model", partial(mixed_model, scores, self.opponents, method), label
            )
        for label, anova in _found(anovas).items():
            if anova["people"] < tables[label].index.get_level_values("judge").nunique():
                self.notes.add(
                    "The ANOVA of {} uses only the people who rated every opponent on every item.", label
                )
            if None in anova["effects"].values():
                self.notes.add(
                    "An effect in the ANOVA of {} is null, because it is the same in every person.", label
                )
        for label, model in _found(models).items():
            if model["person_sd"] is None:
                cause = (
                    "Each person gave one score"
                    if method == 1
                    else "Few people or none rated several opponents"
                )
                self.notes.add(f"{cause} on {{}}, so its model has no random intercept.", label)
        return _found(anovas), _found(models)

    def counts(self) -> tuple[dict[str, Choice], dict[str, Order], dict[str, dict[str, dict[str, int]]]]:
        choices, orders, counts = {}, {}, {}
        for label in self.items("pick", "choice"):
            given, item = self.given[label], self.catalogue.items[label]
            if item.when == "intake" or given["judge"].duplicated().any() or (given["opponent"] != "").any():
                counts[label] = {
                    opponent: {option: int((own["value"] == option).sum()) for option in item.options}
                    for opponent, own in given.groupby("opponent")
                }
                continue
            chosen = dict(zip(given["judge"], given["value"], strict=True))
            offered = self._offered(chosen) if item.kind == "pick" else dict.fromkeys(chosen, item.options)
            chosen = {who: choice for who, choice in chosen.items() if len(offered[who]) > 1}
            choices[label] = test = self.notes.attempt("χ²", partial(against_chance, chosen, offered), label)
            if test and min(option["chance"] for option in test["options"].values()) * test["n"] < 5:
                self.notes.add("χ² is rough for {}: chance gives some option fewer than five choices.", label)
        for label in self.items("order"):
            places = self.given[label].pivot_table(index="judge", columns="opponent", values="number")
            orders[label] = self.notes.attempt("Friedman's test", partial(friedman, places), label)
        if not choices and not self.answers.of_clips:
            self.notes.add("χ² is left out, because there are no final choices.")
        for label in self.items("text"):
            self.notes.add("Free text is not analysed: {}.", label)
        return _found(choices), _found(orders), counts

    def _offered(self, chosen: Mapping[str, str]) -> dict[str, list[str]]:
        """The opponents that a person met or, where the table does not hold their matches, all of them."""
        met = self.answers.trials.groupby("judge")["opponent"].agg(set)
        everyone = sorted({*self.opponents, *self.answers.trials["opponent"], *chosen.values()} - {""})
        return {
            who: sorted(met[who]) if pick in met.get(who, ()) else everyone for who, pick in chosen.items()
        }

    def relations(self) -> tuple[list[Correlation], dict[str, Regression | None]]:
        if self.answers.of_clips:
            return [], dict.fromkeys(("believability", "accuracy", "wins"))
        scales = pd.DataFrame({label: self.scores[label] for label in self.ratings})
        attempt = self.notes.attempt
        found = attempt("The correlation of scales", partial(correlations, scales))
        regressions = {
            "believability": attempt("The regression of believability", partial(self._believability, scales)),
            "accuracy": attempt("The regression of accuracy on experience", self._accuracy),
            "wins": None,
        }
        won = {
            who: each.wins / each.games
            for who, each in self.people.items()
            if each.games and each.wins is not None
        }
        if won:
            regressions["wins"] = attempt(
                "The regression of wins on experience", lambda: self._on_experience(won)
            )
        return found or [], regressions

    def _believability_label(self) -> str:
        if self.catalogue.believability not in self.ratings:
            raise DoesNotFit("there are no answers on a believability scale")
        return self.catalogue.believability

    def _believability(self, scales: pd.DataFrame) -> Regression:
        label = self._believability_label()
        own = set(self.catalogue.scales[label].items)
        others = [each for each in self.ratings if own.isdisjoint(self.catalogue.scales[each].items)]
        if not others:
            raise DoesNotFit("there is no other scale")
        return regress(scales[label], scales[others])

    def _accuracy(self) -> Regression:
        label = self._believability_label()
        scores, item = self.scores[label], self.catalogue.items[self.catalogue.scales[label].items[0]]
        low, high = (item.low, item.high) if item.kind == "likert" else (scores.min(), scores.max())
        fit = self._on_experience(accuracy(scores, self.answers.kinds, low, high).to_dict())
        if item.kind != "likert":
            self.notes.add(
                f"Without an instrument, accuracy takes {{}} to run from {low:g} to {high:g}.", label
            )
        return fit

    def _on_experience(self, outcome: Mapping[str, float]) -> Regression:
        experience = {
            who: each.experience for who, each in self.people.items() if each.experience is not None
        }
        if self.catalogue.experience in self.given:
            experience = (
                self.numbers(self.catalogue.experience).groupby(level="judge").mean().to_dict() | experience
            )
        if not experience:
            raise DoesNotFit("nobody's experience is known (column experience of the participant table)")
        table = pd.DataFrame({"outcome": outcome, "experience": experience}).rename_axis("judge")
        return regress(table["outcome"], table[["experience"]])


def _found(results: Mapping[str, Result | None]) -> dict[str, Result]:
    return {label: result for label, result in results.items() if result}


def pool_people(
    answers: Answers, participants: dict[str, Participant], notes: Notes
) -> tuple[Answers, dict[str, Participant]]:
    """People who were opponents under their own names become one opponent, since few meet the same person."""
    people = [name for name, kind in answers.kinds.items() if kind == "human"]
    if len(people) < 2:
        return answers, participants
    pool = PEOPLE if answers.kinds.get(PEOPLE, "human") == "human" else f"{PEOPLE} (pooled)"
    role = "were rated" if answers.of_clips else "were opponents"
    notes.add(f"The {len(people)} people who {role} are pooled as '{pool}'.")

    def pooled(table: pd.DataFrame) -> pd.DataFrame:
        theirs = table["opponent"].isin(people)
        # The name moves into the trial, so that two people rated in one match stay two ratings.
        trial = table["trial"].mask(theirs & (table["trial"] != ""), table["trial"] + " " + table["opponent"])
        return table.assign(opponent=table["opponent"].mask(theirs, pool), trial=trial)

    frame, items = pooled(answers.frame), answers.catalogue.items
    picked = frame["item"].isin([label for label in items if items[label].kind == "pick"])
    frame["value"] = frame["value"].mask(picked & frame["value"].isin(people), pool)
    kinds = {name: kind for name, kind in answers.kinds.items() if kind != "human"} | {pool: "human"}
    renamed = {
        who: replace(each, opponent=pool) for who, each in participants.items() if each.opponent in people
    }
    return replace(answers, frame=frame, trials=pooled(answers.trials), kinds=kinds), participants | renamed
