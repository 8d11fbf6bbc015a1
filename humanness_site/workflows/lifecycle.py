"""A study goes from draft, perhaps through a pilot, to open and then closed."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.models import User
from bots.builtin import known_bots
from clips.admission import unchecked_builds
from clips.files import delete_on_commit
from clips.models import Clip, Match
from clips.originals import discard_originals
from clips.scheduling import schedule
from humanness.arena.games import get_game, require
from humanness.scoring.errors import InputError, listing, quote
from humanness.scoring.questionnaires.instruments import parse_instrument
from humanness_site.workflows.videos import follow_settings, must_be_finished
from judging import standings
from judging.clip_load import lock
from judging.exclusions import apply_rules_to_leavers, exclude_in_turns, exclude_judges
from judging.models import Ballot, Standings
from studies.files import StudyFile, parse_study
from studies.models import Member, Study
from studies.protocol import Protocol
from studies.rewriting import with_values
from studies.roster import enter_builtin
from studies.turns import in_turns

PILOT_REASON = "Took part in the pilot"
DRAFT, PILOT, OPEN, CLOSED = Study.State.DRAFT, Study.State.PILOT, Study.State.OPEN, Study.State.CLOSED


def _take_on(study: Study, file: StudyFile) -> Study:
    protocol = file.protocol
    study.slug, study.title, study.source = protocol.slug, protocol.title, file.source
    study.settings, study.instruments = protocol.model_dump_json(), file.instruments
    try:
        with transaction.atomic():
            study.save()
    except IntegrityError:
        raise InputError(f"A study named {protocol.slug} exists already. Choose another slug.") from None
    for name in protocol.bots or ():
        enter_builtin(study, name)
    return study


def _refuse_new_agents(new: Protocol, old: Protocol | None = None) -> None:
    kept = old.agents if old and old.game == new.game else []
    if named := [name for name in new.agents if name not in kept]:
        raise InputError(
            f"The bot {quote(named[0])} is a function that would run on this site's machines, so only its operator "
            "can name it, with `humanness study create` or `humanness study copy`. Upload a build instead."
        )


@transaction.atomic
def create_study(file: StudyFile, owner: User | None = None, *, operator: bool = False) -> Study:
    """Only a file that the `operator` has chosen may name agents."""
    if not operator:
        _refuse_new_agents(file.protocol)
    study = _take_on(Study(), file)
    if owner:
        study.members.create(user=owner, role=Member.Role.ORGANISER)
    standings.refresh(study)
    return study


def _in_state(study: Study, states: tuple[str, ...], verb: str) -> Study:
    study = Study.hold(study.pk)
    if study.state not in states:
        now = study.state if study.is_locked else f"a {study.state}"
        raise InputError(f"The study {study.slug} is {now}, so it cannot be {verb}.")
    return study


def _set_rehearsals_aside(study: Study) -> None:
    exclude_judges(study, study.participants.filter(pilot=True, exclusion=""), PILOT_REASON)
    study.participants.filter(preview=True).delete()


def _discard(matches: QuerySet[Match]) -> None:
    """Matches that a change of settings would make stand out."""
    real_votes = Ballot.objects.showing(Clip.objects.filter(match__in=matches)).filter(
        participant__preview=False
    )
    if real_votes.exists() or matches.filter(seats__trial__isnull=False).exists():
        raise InputError(
            "That change would discard matches that people played or judged in the pilot. "
            "Make it in a new study instead."
        )
    delete_on_commit(
        [*matches.values_list("replay", flat=True), *matches.values_list("clips__video", flat=True)]
    )
    matches.delete()


def _look(protocol: Protocol) -> object:
    matches = protocol.matches
    return protocol.game, matches.seconds, matches.maps, protocol.clips.model_dump(), set(protocol.cuts)


def _keeping_encoding(study: Study, file: StudyFile) -> StudyFile:
    """A file that names no encoding must not cost a study its clips, which an older default may have encoded."""
    if "encoding" in file.protocol.clips.model_fields_set or not (
        study.clips.exists() or study.matches.exists()
    ):
        return file
    clips = file.protocol.clips.model_copy(update={"encoding": study.protocol.clips.encoding})
    return replace(file, protocol=file.protocol.model_copy(update={"clips": clips}))


def revise_study(study: Study, file: StudyFile) -> Study:
    """Change the settings of a study that has not opened. Its pilot so far stops counting."""
    study = _revise(study, file)
    if study.state == PILOT:
        schedule(study, study.protocol.matches.per_pair)
    standings.refresh(study)
    return study


def file_with(study: Study, changes: Mapping[str, Any]) -> StudyFile:
    """The study's file with these keys changed, and its own copies of its instruments."""
    source = with_values(study.source, changes).encode()
    return parse_study(source, "The study", lambda reference: parse_instrument(study.instruments[reference]))


def change_settings(study: Study, changes: Mapping[str, Any]) -> Study:
    """By dotted keys, of which None removes one. The rest of the file stays as it is now."""
    study = Study.objects.get(pk=study.pk)
    return revise_study(study, replace(file_with(study, changes), replaces=study.version))


@transaction.atomic
def _revise(study: Study, file: StudyFile) -> Study:
    study = _in_state(study, (DRAFT, PILOT), "changed")
    if file.replaces not in ("", study.version):
        raise InputError("Someone else saved the settings at the same moment. Please save again.")
    file = _keeping_encoding(study, file)
    old, new = study.protocol, file.protocol
    _refuse_new_agents(new, old)
    if old.game != new.game and study.entrants.exclude(build=None).exists():
        raise InputError("The game cannot change once builds have been uploaded for it.")
    if study.qualifier_id and new.judging.reveal:
        raise InputError("A final round cannot tell its judges who was who.")
    if study.qualifier_id and new.entries.deadline:
        raise InputError("A final round takes no uploads, so leave entries.deadline empty.")
    _set_rehearsals_aside(study)
    if (
        old.judging.question != new.judging.question
        and Ballot.objects.filter(participant__study=study).exists()
    ):
        raise InputError(
            "judging.question cannot change once people have judged in the pilot. Make the change in a new study."
        )
    if _look(old) != _look(new):
        follow_settings(study, new)
        if study.matches.imported().exists():
            raise InputError(
                "The game, its maps, matches.seconds and [clips] cannot change once plays have been imported, "
                "and neither can the conditions' views and seconds, or the number of clips on a ballot. "
                "Make the change in a new study, and import them there."
            )
        _discard(study.matches.all())
    unlisted = Q(builtin__in=set(old.bots or ()) - set(new.bots or ()))
    dropped = study.entrants.exclude(builtin="").filter(
        unlisted | ~Q(builtin__in=() if new.is_external else [*known_bots(new.game), *new.agents])
    )
    imported = study.matches.imported()
    _discard(study.matches.filter(pk__in=dropped.values("seats__match")).exclude(pk__in=imported))
    dropped.filter(seats__match__in=imported).update(
        builtin="", plays_live=False
    )  # known from their plays alone
    dropped.delete()
    standings.mark_stale(study)
    return _take_on(study, file)


def _require_game(study: Study) -> None:
    if not study.protocol.is_external:
        require(get_game(study.protocol.game))


def _prepare(study: Study, states: tuple[str, ...], verb: str) -> None:
    """The long part of opening, in turns. If its process is killed, the study is simply opened again."""
    with transaction.atomic():
        study = _in_state(study, states, verb)
    _require_game(study)
    schedule(study, study.protocol.matches.per_pair)


def start_pilot(study: Study) -> Study:
    _prepare(study, (DRAFT,), "piloted")
    with transaction.atomic():
        study = _in_state(study, (DRAFT,), "piloted")
        study.state = PILOT
        study.save(update_fields=["state"])
    schedule(study, study.protocol.matches.per_pair)  # in case it was revised meanwhile
    return study


def open_study(study: Study) -> Study:
    _prepare(study, (DRAFT, PILOT), "opened")
    must_be_finished(study)  # before the pilot is set aside
    exclude_in_turns(study, study.participants.filter(pilot=True, exclusion=""), PILOT_REASON)
    with transaction.atomic():
        must_be_finished(study := _in_state(study, (DRAFT, PILOT), "opened"))
        _set_rehearsals_aside(study)
        study.settings = study.protocol.model_dump_json()  # with the keys that are newer than the draft
        study.state, study.opened_at, study.protocol_hash = OPEN, timezone.now(), study.hash_protocol()
        study.save()
    schedule(study, study.protocol.matches.per_pair)  # in case it was revised meanwhile
    discard_originals()
    standings.refresh(study)
    return study


def require_checked(study: Study) -> None:
    """A build that arrived in time must not lose its place because its check is slow."""
    if names := list(unchecked_builds(study).values_list("name", flat=True)):
        raise InputError(
            f"These builds arrived in time, and are not checked yet: {listing(names)}. "
            "Wait for them, try their checks again, or retire them."
        )


@transaction.atomic
def begin_closing(study: Study) -> Study:
    """From here on it takes no verdict. A worker does the rest, unless the caller does."""
    study = _in_state(study, (OPEN,), "closed")
    if study.protocol.entries.deadline:
        require_checked(study)
    study.state, study.closed_at = CLOSED, timezone.now()
    study.save()
    # A vote that is under way comes wholly before the close, and so into its standings, or is refused.
    lock(study.participants.all())
    Standings.objects.update_or_create(study=study, defaults={"closing": True})
    return study


def finish_closing(study: Study) -> None:
    """Whatever scores a study for good calls this first. Several processes may at once."""
    if (unfinished := Standings.objects.filter(study=study, closing=True)).exists():
        unplayed = study.matches.filter(state=Match.State.QUEUED)  # nobody would judge them
        for batch in in_turns(list(unplayed.values_list("pk", flat=True))):
            unplayed.filter(pk__in=batch).delete()
        apply_rules_to_leavers(study)
        unfinished.update(closing=False, rest_until=None)


def finish_closings() -> None:
    for study in Study.objects.filter(standings__closing=True):
        finish_closing(study)


def close_study(study: Study) -> Study:
    finish_closing(study := begin_closing(study))
    standings.refresh(study)
    return study
