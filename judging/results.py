"""Computes a study's Results, as `humanness score` would from its vote table."""

from dataclasses import replace
from itertools import chain

from django.db.models import Count, Q, QuerySet

from humanness.scoring.choices.ranking import rank
from humanness.scoring.choices.table import choices_from_rows
from humanness.scoring.questionnaires.answers import answers_from_rows
from humanness.scoring.questionnaires.instruments import Scale
from humanness.scoring.questionnaires.scales import scale_means
from humanness.scoring.votes.document import Mean, RatedPlayer, RatedScale, Ratings, Results
from humanness.scoring.votes.method import Method
from humanness.scoring.votes.notes import notes_that_apply
from humanness.scoring.votes.results import score
from humanness.scoring.votes.table import votes_from_rows
from judging import records
from judging.comparisons import choice_rows, rating_rows
from judging.eligibility import build_records
from judging.models import Ballot
from judging.picks import pick_results
from live.models import Guess
from studies.models import Entrant, Study
from studies.roster import bots


def method_of(study: Study) -> Method:
    """Until a study closes its results are looked at again and again, so their intervals are running ones."""
    scoring = study.protocol.scoring
    method = Method(scoring.fpa_weight, scoring.judge_weights, scoring.margin, scoring.method)
    if scoring.reach is None:
        return method
    return replace(method, reach=scoring.reach, running=not study.is_closed)


def ballots_in_whole_batches(study: Study) -> int:
    count = records.counted_ballots(study).count()
    return count - count % study.protocol.standings.batch


def scored_ballots(study: Study, *, blind: bool) -> QuerySet[Ballot]:
    """`blind` holds back the newest verdicts, whose effect on a score would say whom they were about."""
    ballots = records.counted_ballots(study)
    return ballots[: ballots_in_whole_batches(study)] if blind else ballots


def compute(study: Study, *, blind: bool = False) -> Results:
    ballots, guesses = scored_ballots(study, blind=blind), records.counted_guesses(study, hold_back=blind)
    builds = build_records(study, ballots)
    unranked = [name for name, build in builds.items() if build.flags]
    rows = chain(
        records.ballot_rows(study, ballots),
        records.guess_rows(guesses),
        records.imported_rows(study, "votes"),
    )
    results = score(
        votes_from_rows(rows),
        method_of(study),
        roster=dict(bots(study).values_list("name", "kind")),
        list_people=False,
        outside_baseline=records.outside_baseline(study),
        unranked=unranked,
        tries={name: build.tried for name, build in builds.items()},
    )
    for entrant in results["entrants"]:
        if build := builds.get(entrant["name"]):
            entrant |= {"build": build.hash, "builds_tried": build.tried, "failure_rate": build.failure_rate}
            entrant["flags"] += build.flags
    results["study"] = study.slug
    _add_scales(results, study, blind)
    if (question := study.protocol.judging.question) != "verdict":
        results["question"] = question
        results["notes"] = []  # they are about humanness
    if study.protocol.is_choice:
        choices = choices_from_rows(choice_rows(study, ballots))
        results["ranking"] = rank(choices, unranked=unranked, running=method_of(study).running, apart="note")
    if ratings := _ratings(study, ballots):
        results["ratings"] = ratings
    _flag_empty_lobby(results, guesses)
    if study.protocol.live.pick.matches:
        results["picks"] = pick_results(study, hold_back=blind)
        results["notes"] = notes_that_apply(results)
    if study.credits:
        results["credits"] = study.credits
    return results


def _add_scales(results: Results, study: Study, blind: bool) -> None:
    scales = {entrant["name"]: entrant["scales"] for entrant in results["entrants"]}
    scales[Entrant.PEOPLE] = results["baseline"]["scales"] = {}
    if instruments := study.questionnaires:
        answers = answers_from_rows(records.answer_rows(study, hold_back=blind), instruments)
        for instrument in instruments:
            prefix = f"{instrument.name}/" if len(instruments) > 1 else ""
            for opponent, means in scale_means(answers, instrument).items():
                if opponent in scales:
                    scales[opponent] |= {prefix + scale: mean for scale, mean in means.items()}


def _ratings(study: Study, ballots: QuerySet[Ballot]) -> Ratings | None:
    if not (instrument := study.clip_instrument):
        return None
    rows = list(rating_rows(study, ballots))
    answers = answers_from_rows(rows, [instrument])
    items = {item.id: item for item in instrument.items_at("match") if item.kind == "likert"}
    scales = [scale for scale in instrument.scales if scale.items[0] in items]
    alone = [item for item in items.values() if not any(item.id in scale.items for scale in scales)]
    by_scale = scale_means(answers, instrument)
    # An item's own mean is of the answers as given.
    plain = tuple(replace(item, reversed=False) for item in alone)
    singles = tuple(Scale(item.id, item.text, (item.id,)) for item in alone)
    by_item = scale_means(answers, replace(instrument, items=plain, scales=singles))

    def rated(scale: Scale, means: dict[str, dict[str, Mean]]) -> RatedScale:
        item = items[scale.items[0]]
        players: list[RatedPlayer] = [
            {"name": name, "kind": answers.kinds[name], **own[scale.id]}
            for name, own in means.items()
            if scale.id in own
        ]
        return {
            "id": scale.id,
            "title": scale.title,
            "low": item.low,
            "high": item.high,
            "labels": [*item.labels[:1], *item.labels[-1:]] if scale in singles else [],
            "means": sorted(players, key=lambda each: -each["mean"]),
        }

    return {
        "instrument": instrument.name,
        "title": instrument.title,
        "judges": len({row["judge"] for row in rows}),
        "ratings": len({(row["judge"], row["trial"]) for row in rows}),
        "scales": [rated(each, by_scale) for each in scales] + [rated(each, by_item) for each in singles],
    }


def _flag_empty_lobby(results: Results, guesses: QuerySet[Guess]) -> None:
    """Someone who can tell that nobody else is about knows that the other player is a bot."""
    by_name = guesses.order_by().values_list("seat__entrant__name")
    counts = list(by_name.annotate(Count("pk"), alone=Count("pk", filter=Q(trial__human_available=False))))
    flagged = {name for name, _, alone in counts if alone}
    for entrant in results["entrants"]:
        if entrant["name"] in flagged:
            entrant["flags"].append("empty_lobby")
    if flagged:
        alone, given = sum(each[2] for each in counts), sum(each[1] for each in counts)
        results["notes"].append(
            f"{alone} of {given} first-person verdicts were given with nobody else in the lobby, "
            "where the other player could only be a bot."
        )
