"""Who has entered a study."""

from collections.abc import Sequence

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.codes import new_code
from bots.builtin import CONTROL, credit_for, get_bot
from humanness.scoring.errors import InputError, quote
from studies.models import Entrant, Participant, Study
from studies.sql import run_for_each

MAX_NAME = 200
# The players of a file, as names and kinds, each lot behind the words with which an error about it begins.
Placed = Sequence[tuple[str, Sequence[tuple[str, str]]]]


def roster_is_fixed(study: Study) -> bool:
    """A Latin square cannot take another opponent once people have begun it."""
    return study.is_locked and study.protocol.live.order == "counterbalanced"


@transaction.atomic
def enter_builtin(study: Study, name: str) -> Entrant:
    """Or an agent, but only one that the study's settings have been allowed to name."""
    if name not in study.protocol.agents:
        get_bot(study.protocol.game, name)
    if credit := credit_for(study.protocol.game, name):
        (held := Study.hold(study.pk)).credit([credit])
        study.credits = held.credits
    kind = Entrant.Kind.CONTROL if name == CONTROL else Entrant.Kind.BOT
    defaults = {"kind": kind, "builtin": name, "admitted": True, "plays_live": not roster_is_fixed(study)}
    # A bot that was known only from imported plays or votes can take a seat from now on.
    study.entrants.filter(name=name, kind=kind, builtin="", build=None).update(**defaults)
    return study.entrants.get_or_create(name=name, defaults=defaults | {"catching_up": True})[0]


def enter_person(participant: Participant) -> Entrant:
    defaults = {"study_id": participant.study_id, "name": participant.name, "kind": Entrant.Kind.HUMAN}
    return Entrant.objects.get_or_create(participant=participant, defaults=defaults)[0]


def bots(study: Study) -> QuerySet[Entrant]:
    """Bots and controls, in the order in which they entered."""
    return study.entrants.filter(admitted=True).exclude(kind=Entrant.Kind.HUMAN).order_by("pk")


def playable(study: Study) -> QuerySet[Entrant]:
    """The bots that can take a seat here, unlike retired builds and those known only from imported videos or votes."""
    return bots(study).filter(retired_at=None).exclude(builtin="", build=None)


def check_imported(name: str, kind: str, known_as: str) -> None:
    if len(name) > MAX_NAME or "\x00" in name:
        raise InputError(f"the name {quote(name)} is not plain text of at most {MAX_NAME} characters.")
    if name == Entrant.PEOPLE and kind != Entrant.Kind.HUMAN:
        raise InputError(f"the name {quote(name)} is kept for people.")
    if known_as != kind:
        raise InputError(f"{quote(name)} is a {kind} here, but a {known_as} in the study.")


def enter_imported(study: Study, name: str, kind: str) -> Entrant:
    """A player whom an imported file names. One that the study knows already must be of the same kind."""
    check_imported(name, kind, kind)
    entrant = study.entrants.get_or_create(name=name, defaults={"kind": kind, "catching_up": True})[0]
    check_imported(name, kind, entrant.kind)
    if not entrant.admitted:
        awaited(study).filter(pk=entrant.pk).update(admitted=True)
    return entrant


def awaited(study: Study) -> QuerySet[Entrant]:
    """Those whom an import of videos or plays has named, until it ends."""
    return study.entrants.filter(admitted=False, build=None)


def _checked(placed: Placed, known: QuerySet[Entrant]) -> dict[str, str]:
    """The players' kinds, by name."""
    kinds, named = dict(known.values_list("name", "kind")), {}
    for place, players in placed:
        for name, kind in players:
            try:
                check_imported(name, kind, kinds.setdefault(name, kind))
            except InputError as error:
                raise InputError(f"{place}{error}") from error
            named[name] = kind
    return named


def not_yet_entered(study: Study, placed: Placed) -> list[tuple[str, str]]:
    """Their names and kinds. It refuses what `enter_imported` would, and writes nothing."""
    entered = set(study.entrants.exclude(admitted=False, build=None).values_list("name", flat=True))
    return [each for each in _checked(placed, study.entrants.all()).items() if each[0] not in entered]


def enter_awaited(study: Study, placed: Placed) -> dict[str, int]:
    """Gives the players' ids by name. The new ones are `awaited`. The study must be held."""
    known = study.entrants.filter(name__in={name for _, players in placed for name, _ in players})
    ids = dict(known.values_list("name", "pk"))
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    new = [(name, kind) for name, kind in _checked(placed, known).items() if name not in ids]
    run_for_each(  # an import of votes does not hold the study, and may enter them meanwhile
        "INSERT INTO studies_entrant (study_id, code, created_at, name, kind, builtin, admitted, plays_live, "
        "catching_up) VALUES (%s, %s, %s, %s, %s, '', FALSE, FALSE, TRUE) ON CONFLICT DO NOTHING",
        ((study.pk, new_code(), now, *each) for each in new),
    )
    return dict(known.values_list("name", "pk")) if new else ids
