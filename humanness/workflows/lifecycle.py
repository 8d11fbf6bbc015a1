"""A study goes from draft to open to closed."""

from django.db import IntegrityError, transaction
from django.utils import timezone

from clips.scheduling import schedule
from judging import standings
from scoring.errors import InputError
from studies.files import StudyFile
from studies.models import Study
from studies.roster import enter_builtin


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


@transaction.atomic
def create_study(file: StudyFile) -> Study:
    return _take_on(Study(), file)


def _locked(study: Study, state: str, verb: str) -> Study:
    study = Study.objects.select_for_update().get(pk=study.pk)
    if study.state != state:
        now = "a draft" if study.state == Study.State.DRAFT else study.state
        raise InputError(f"The study {study.slug} is {now}, so it cannot be {verb}.")
    return study


def open_study(study: Study) -> Study:
    with transaction.atomic():
        study = _locked(study, Study.State.DRAFT, "opened")
        study.state, study.opened_at = Study.State.OPEN, timezone.now()
        study.protocol_hash = study.hash_protocol()
        study.save()
        schedule(study, study.protocol.matches.per_pair)
        standings.refresh(study)
    return study


def close_study(study: Study) -> Study:
    with transaction.atomic():
        study = _locked(study, Study.State.OPEN, "closed")
        study.state, study.closed_at = Study.State.CLOSED, timezone.now()
        study.save()
    standings.refresh(study)
    return study
