"""The parts of a study's report that follow from its design: choices, ratings, conditions and participants."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain

from django.db.models import QuerySet

from humanness.scoring.choices.by_group import rank_rows_by
from humanness.scoring.groups import TooFewGroups
from humanness.scoring.questionnaires.analysis import analyse
from humanness.scoring.questionnaires.answers import answers_from_rows
from humanness.scoring.questionnaires.by_group import analyse_by
from humanness.scoring.questionnaires.document import Analysis
from humanness.scoring.report.ranking import add_ranking, ranking_by_section
from humanness.scoring.report.sections import Section, analysis_by_section, ratings_section, scores_by_section
from humanness.scoring.votes.by_group import score_rows_by
from humanness.scoring.votes.document import Results
from humanness_site.workflows.participant_table import participants_section
from judging import records, results
from judging.comparisons import choice_rows, rating_rows
from judging.eligibility import build_records
from judging.models import Ballot
from studies.models import Study

BY = "condition"


def sections(study: Study, scores: Results, analysis: Analysis | None) -> Iterator[Section]:
    """Conditions are compared once two of them have answers."""
    ballots, compares = (
        results.scored_ballots(study, blind=not study.is_closed),
        bool(study.protocol.conditions),
    )
    if "ranking" in scores:
        yield partial(add_ranking, ranking=scores["ranking"])
    if compares and study.protocol.judging.question != "rating":
        with suppress(TooFewGroups):
            yield _judging_by_condition(study, ballots)
    if (instrument := study.clip_instrument) and (rows := list(rating_rows(study, ballots))):
        ratings = answers_from_rows(rows, [instrument], by=BY)
        yield ratings_section(rated := analyse(ratings, None))
        if compares:
            with suppress(TooFewGroups):
                yield analysis_by_section(analyse_by(ratings, BY, rated))
    if compares and analysis:
        answers = answers_from_rows(
            _with_conditions(study, records.answer_rows(study)), study.questionnaires, by=BY
        )
        with suppress(TooFewGroups):
            yield analysis_by_section(analyse_by(answers, BY, analysis))
    yield participants_section(study)


def _with_conditions(study: Study, rows: Iterable[records.Row]) -> Iterator[records.Row]:
    conditions = records.conditions_of(study)
    return (row | {BY: conditions.get(row.get("judge", ""), "")} for row in rows)


def _judging_by_condition(study: Study, ballots: QuerySet[Ballot]) -> Section:
    builds, method = build_records(study, ballots), results.method_of(study)
    unranked = [name for name, build in builds.items() if build.flags]
    if study.protocol.is_choice:
        rows = choice_rows(study, ballots)
        return ranking_by_section(rank_rows_by(rows, BY, unranked=unranked, running=method.running))
    guesses = records.counted_guesses(study, hold_back=not study.is_closed)
    votes = chain(records.ballot_rows(study, ballots), records.guess_rows(guesses))
    by = score_rows_by(
        _with_conditions(study, votes),
        BY,
        method,
        list_people=False,
        outside_baseline=records.outside_baseline(study),
        unranked=unranked,
        tries={name: build.tried for name, build in builds.items()},
    )
    return scores_by_section(by)
