"""A study's verdicts and answers, as rows of the vote table and the answer table."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache

from django.db.models import Q, QuerySet

from clips.models import Appearance, Seat
from judging.models import Ballot, Ballots
from judging.verdicts import on_one_player
from live.debrief import opponent_name
from live.models import Guess, Trial
from live.plans import settled, study_trials
from studies.models import Entrant, Participant, Study
from surveys.models import Answer

Row = dict[str, str]
Shown = list[tuple[int, str, str]]  # position, name, kind


def counted_participants(study: Study, also: Collection[str] = ()) -> QuerySet[Participant]:
    """Here and below, `also` takes in those who are excluded for one of these reasons, to see what they would do."""
    return study.participants.filter(preview=False, exclusion__in=["", *also])


def conditions_of(study: Study) -> dict[str, str]:
    """By participants' codes."""
    return dict(study.participants.values_list("code", "condition")) if study.protocol.conditions else {}


def counted_ballots(study: Study, also: Collection[str] = ()) -> Ballots:
    # By judge, whose ballots lie together on the disk. A clip's are scattered.
    own = Ballot.objects.filter(participant__study=study, participant__exclusion__in=["", *also])
    own = own.filter(participant__preview=False) if also else own.filter(counts=True)
    counted = own.filter(cast_at__isnull=False).not_showing(study.clips.exclude(exclusion=""))
    return counted.exclude(proven=False).order_by("cast_at", "pk")


def counted_guesses(study: Study, also: Collection[str] = (), *, hold_back: bool = False) -> QuerySet[Guess]:
    """`hold_back` leaves out players in mid-set, who could read their opponents off the standings."""
    guesses = Guess.objects.filter(
        trial__participant__in=counted_participants(study, also), seat__entrant__isnull=False
    )
    if hold_back:
        guesses = guesses.filter(settled(study))
    return guesses.order_by("pk")


def _shown_by_clip(study: Study) -> dict[int, Shown]:
    shown: dict[int, Shown] = defaultdict(list)
    appearances = Appearance.objects.filter(clip__study=study, entrant__isnull=False)
    for clip, position, name, kind in appearances.values_list(
        "clip", "position", "entrant__name", "entrant__kind"
    ):
        shown[clip].append((position, name, kind))
    return shown


def _players(shown: Shown, verdict: str) -> Row:
    """Where one of two players has withdrawn, what is left is a verdict on the other alone."""
    row = {"verdict": verdict if len(shown) == 2 else on_one_player(verdict, shown[0][0])}
    for column, (position, name, kind) in enumerate(shown, 1):
        row |= {f"player{column}": name, f"player{column}_kind": kind, f"position{column}": str(position)}
    return row


def describer(study: Study) -> Callable[[int, int | None, str], Row]:
    """From a ballot's clips and verdict to their cells in its row. There are none if nobody is left in the clips."""
    shown = _shown_by_clip(study)
    named = study.clips.values_list("pk", "code", "match__code", "source_match")
    names = {pk: {"match": match or source or code, "clip": code} for pk, code, match, source in named}

    def said(clip: int, second: int | None, verdict: str) -> Row:
        if second is None:
            return names[clip] | _players(shown[clip], verdict) if clip in shown and clip in names else {}
        if clip not in names or second not in names:
            return {}
        sides = [(position, each) for position, each in enumerate((clip, second), 1) if each in shown]
        row = {"clip": f"{names[clip]['clip']}+{names[second]['clip']}"}
        for column, (_, each) in enumerate(sides, 1):
            row |= {f"player{column}_match": names[each]["match"], f"clip{column}": names[each]["clip"]}
        return row | _players([(n, *shown[each][0][1:]) for n, each in sides], verdict) if sides else {}

    return said


def ballot_rows(study: Study, ballots: QuerySet[Ballot], *extra: str) -> Iterator[Row]:
    """`extra` names more fields of a ballot to put in its row. Choices and ratings are no votes."""
    if not study.protocol.gives_humanness:
        return
    said = lru_cache(maxsize=100_000)(describer(study))
    for clip, second, verdict, judge, *more in ballots.values_list(
        "clip", "second", "verdict", "participant__code", *extra
    ).iterator():
        if cells := said(clip, second, verdict):
            row = {"assessment": "tpa", "judge": judge, **cells}
            yield row | dict(zip(extra, more, strict=True)) if extra else row


def guess_rows(guesses: QuerySet[Guess], *extra: str) -> Iterator[Row]:
    columns = {
        "judge": "trial__participant__code",
        "match": "seat__match__code",
        "player1": "seat__entrant__name",
        "player1_kind": "seat__entrant__kind",
        "verdict": "verdict",
        **{name: name for name in extra},
    }
    for values in guesses.values_list(*columns.values()).iterator():
        yield {"assessment": "fpa", **dict(zip(columns, values, strict=True))}


def answer_rows(study: Study, *, hold_back: bool = False) -> Iterator[Row]:
    """With a row without an item for each match that was begun, from which completion rates are told."""
    people = counted_participants(study)
    kinds = dict(study.entrants.values_list("name", "kind")) | {Entrant.PEOPLE: "human"}
    trials = study_trials(study)
    unfinished = set(
        trials.exclude(state__in=(Trial.State.PLAYED, Trial.State.VOID)).values_list("participant")
    )
    unfinished |= set(trials.filter(revealed=False).values_list("participant"))
    answers = Answer.objects.filter(response__participant__in=people).select_related("response__participant")
    shown = counted_guesses(study, hold_back=True).values_list("trial__participant", "trial__number")
    public = set(shown) if hold_back else set()

    def row(participant: Participant, trial: int, opponent: str) -> Row:
        return {
            "judge": participant.code,
            "trial": str(trial or ""),
            "opponent": opponent,
            "opponent_kind": kinds.get(opponent, ""),
            "finished": "no" if (participant.pk,) in unfinished else "yes",
        }

    answered = set()
    for answer in answers.order_by("pk").iterator():
        response = answer.response
        answered.add(key := (response.participant_id, response.trial))
        if not hold_back or key in public:
            given = {"instrument": response.instrument, "item": answer.item, "value": answer.value}
            yield row(response.participant, response.trial, answer.opponent) | given
    begun = (
        trials.exclude(seat=None)
        .exclude(opponents=0)
        .select_related("participant")
        .prefetch_related("seat__match__seats__entrant")
    )
    for trial in [] if hold_back else begun:
        if (trial.participant_id, trial.number) not in answered:
            yield row(trial.participant, trial.number, opponent_name(trial))
    yield from imported_rows(study, "answers")


def imported_rows(study: Study, table: str, also: Collection[str] = ()) -> Iterator[Row]:
    """Without those of participants who have been excluded here."""
    excluded = set(study.participants.exclude(exclusion__in=["", *also]).values_list("code", flat=True))
    rows = study.imported_rows.filter(table=table).order_by("pk").values_list("cells", flat=True)
    return (row for row in rows.iterator() if row.get("judge") not in excluded)


def ballot_and_guess_rows(study: Study) -> Iterator[Row]:
    """Every vote that the site gathered itself, whether or not it counts."""
    yield from ballot_rows(study, Ballot.objects.filter(clip__study=study, cast_at__isnull=False))
    yield from guess_rows(Guess.objects.filter(trial__participant__study=study, seat__entrant__isnull=False))


def vote_rows(study: Study) -> Iterator[Row]:
    """Every vote that counts."""
    yield from ballot_rows(study, counted_ballots(study))
    yield from guess_rows(counted_guesses(study))
    yield from imported_rows(study, "votes")


def outside_baseline(study: Study, also: Collection[str] = ()) -> set[tuple[str, str]]:
    """The (match, name) of people's play that the study's rules, or an exclusion, keep out of the baseline.

    The rules are about participants. People whose play was imported are none, and stay in.
    """
    rules = study.protocol.scoring.baseline
    outside = ~Q(entrant__participant__in=counted_participants(study, also))
    if rules.max_latency_ms:
        outside |= Q(latency_ms__gt=rules.max_latency_ms)
    if rules.item:
        given = Answer.objects.filter(
            response__participant__study=study, response__moment="intake", item=rules.item
        ).values_list("response__participant", "value")
        outside |= ~Q(
            entrant__participant__in=[who for who, value in given if float(value) >= rules.at_least]
        )
    seats = Seat.objects.filter(outside, match__study=study, entrant__participant__isnull=False)
    return set(seats.values_list("match__code", "entrant__name"))
