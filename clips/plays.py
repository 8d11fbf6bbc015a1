"""Adds recorded matches to a study. An import is all or nothing, and a repeat changes nothing."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q

from accounts.codes import digest
from clips.arrivals import CHANGED, Stage, arriving
from clips.cutting import moments, order_missing_clips, span
from clips.imports import Imported
from clips.leases import enqueue
from clips.models import Job, Match, Measurement, Seat
from humanness.arena.errors import PlaysError
from humanness.arena.games import get_game
from humanness.arena.plays import RecordedPlay
from humanness.arena.replay import Replay
from humanness.scoring.errors import InputError, listing
from humanness.scoring.report.result_tables import counted
from humanness.scoring.votes.table import lookalike_warnings
from renderer.jobs import Progress, quiet, replay_plays
from studies.models import Entrant, Study
from studies.roster import Placed
from studies.turns import in_turns, without_collections

TOO_SHORT = "it is shorter than a clip"


@dataclass(frozen=True)
class _New:
    play: RecordedPlay
    key: str
    replay: Replay

    @property
    def seconds(self) -> float:
        """The time that it was given."""
        return (self.play.ticks or self.replay.ticks) / get_game(self.play.game).tick_rate


def _key(play: RecordedPlay) -> str:
    """The same however the file was laid out, and whatever it says of credit."""
    game = get_game(play.game)
    actions = [[game.clean(action) if action else {} for action in tick] for tick in play.actions]
    names = [(player.name, player.kind) for player in play.players]
    return digest(json.dumps([play.game, play.map, play.seed, names, actions], sort_keys=True))


def _must_fit(study: Study, plays: Sequence[RecordedPlay], file: object) -> None:
    if study.protocol.is_external:
        raise InputError(
            f"{study.slug} is a study of videos. Plays need a study of the game that they are of."
        )
    if study.is_closed:
        raise InputError(f"The study {study.slug} has closed, so nobody would judge new matches.")
    for play in plays:
        if play.game != study.protocol.game:
            raise InputError(
                f"{file}, line {play.line}: the match is of {play.game}, and the study is of {study.protocol.game}."
            )
        if len(play.players) != (seats := study.protocol.seats):
            players = "two players" if seats == 2 else counted(seats, "player")
            raise InputError(f"{file}, line {play.line}: only matches of {players} can be judged as clips.")


def _is_too_short(study: Study, new: _New) -> bool:
    """Its clip would be shorter than the others, which would give it away."""
    protocol, rate = study.protocol, get_game(new.play.game).tick_rate
    longest = max(map(span, protocol.cuts.values()))
    return round(new.seconds * rate) < round(min(longest, protocol.matches.seconds) * rate)


def _match(study: Study, new: _New, token: str) -> Match:
    return Match(
        token=token,
        study=study,
        origin=Match.Origin.IMPORTED,
        state=Job.State.DONE,
        game=new.play.game,
        map=new.play.map,
        seed=new.play.seed,
        seconds=int(new.seconds + 1e-6),
        held_replay=new.replay.to_bytes(),
        trace=new.replay.trace,
        source_key=new.key,
        no_clip=TOO_SHORT if _is_too_short(study, new) else "",
    )


def _placed(added: Sequence[_New], file: object) -> Placed:
    return [
        (f"{file}, line {new.play.line}: ", [(p.name, p.kind) for p in new.play.players]) for new in added
    ]


def _write(stage: Stage, study: Study, added: Sequence[_New], file: object) -> list[Measurement]:
    jobs: list[Measurement] = []
    for batch in in_turns(added):
        matches = [_match(study, new, stage.token) for new in batch]
        with stage.turn(_placed(batch, file)) as ids:
            Match.objects.bulk_create(matches)
            Seat.objects.bulk_create(
                Seat(match_id=match.pk, index=n, entrant_id=ids[player.name], score=new.replay.scores[n])
                for new, match in zip(batch, matches, strict=True)
                for n, player in enumerate(new.play.players)
            )
            jobs += Measurement.objects.bulk_create(
                Measurement(match_id=match.pk, queue=Job.Queue.MATCHES, token=stage.token)
                for match in matches
            )
    return jobs


def _warnings(study: Study, added: Sequence[_New], elsewhere: Sequence[RecordedPlay]) -> Iterator[str]:
    protocol = study.protocol

    def matches(plays: Sequence[RecordedPlay]) -> str:
        return f"{counted(len(plays), 'match', 'matches')} (the first is on line {plays[0].line})"

    def stands_out(new: _New) -> bool:
        if get_game(protocol.game).cooperative:
            return any(
                moments(cut, new.seconds) != moments(cut, cut.matches.seconds)
                for cut in protocol.cuts.values()
            )
        return abs(new.seconds - protocol.matches.seconds) > 1

    if elsewhere:
        maps = listing(sorted({play.map for play in elsewhere}))
        yield f"Left out, since the study's bots do not play on {maps}: {matches(elsewhere)}."
    if short := [new.play for new in added if _is_too_short(study, new)]:
        yield f"Shorter than a clip, and so not shown to judges: {matches(short)}."
    if odd := [new.play for new in added if stands_out(new) and not _is_too_short(study, new)]:
        yield (
            f"Of another length than the study's {protocol.matches.seconds} s, so that the time into the match "
            f"may give their players away: {matches(odd)}. "
            "Set matches.seconds to the length of the recordings in a new study, and import them there."
        )
    if added:
        yield from lookalike_warnings(study.entrants.values_list("name", flat=True))


def _first_rounds(study: Study, plays: Sequence[RecordedPlay]) -> list[RecordedPlay]:
    """Those that a final round must not show.

    Judges have seen them, or they are of people who agreed to the first round only, and can withdraw only from that.
    """
    if not (first := study.qualifier):
        return []
    shown = first.clips.filter(Q(load__gt=0) | Q(ballots__started_at__isnull=False))
    seen = set(shown.values_list("match__source_key", flat=True))
    codes = first.participants.values_list("code").union(first.withdrawals.values_list("code"))
    names = {Entrant.PERSON_PREFIX + code for (code,) in codes}
    return [play for play in plays if names & {each.name for each in play.players} or _key(play) in seen]


def import_plays(
    study: Study, plays: Sequence[RecordedPlay], file: object, progress: Progress = quiet
) -> Imported:
    """`file` is what an error calls the place that they came from."""
    _must_fit(study, plays, file)
    stale = {id(play) for play in _first_rounds(study, plays)}
    plays = [play for play in plays if id(play) not in stale]
    known = set(study.matches.values_list("source_key", flat=True))
    gone = {Entrant.PERSON_PREFIX + code for code in study.withdrawals.values_list("code", flat=True)}
    elsewhere = [play for play in plays if play.map not in study.protocol.matches.maps]
    fresh: dict[str, RecordedPlay] = {}
    for play in plays:
        is_wanted = play.map in study.protocol.matches.maps and not gone & {
            each.name for each in play.players
        }
        if is_wanted and (key := _key(play)) not in known:
            fresh.setdefault(key, play)
    try:
        replays = replay_plays(list(fresh.values()), file, progress) if fresh else []
    except PlaysError as error:
        raise InputError(str(error)) from error
    ready = [_New(fresh[key], key, each) for key, each in zip(fresh, replays, strict=True)]
    credits = dict.fromkeys(play.credit for play in plays if play.map in study.protocol.matches.maps)
    with arriving(study, lambda: None) as stage:
        known = set(study.matches.values_list("source_key", flat=True))  # another import may have come first
        added = [new for new in ready if new.key not in known]
        jobs = _write(stage, study, added, file)
        with without_collections(), transaction.atomic():
            now = Study.hold(study.pk)
            _must_fit(now, (), file)
            if now.settings != study.settings:
                raise InputError(CHANGED)
            stage.show()
            now.credit(credits)
    for batch in in_turns(jobs, first=1):
        enqueue(*batch)
        order_missing_clips([job.match_id for job in batch])
    matches = counted(len(stale), "match", "matches")
    left_out = f"Left out, since they were shown or played in the first round: {matches}."
    return Imported(len(added), [left_out] * bool(stale) + list(_warnings(study, added, elsewhere)))
