"""Who has entered a study."""

from django.db.models import QuerySet

from bots.builtin import CONTROL, get_bot
from studies.models import Entrant, Participant, Study


def roster_is_fixed(study: Study) -> bool:
    """A Latin square cannot take another opponent once people have begun it."""
    return study.state != Study.State.DRAFT and study.protocol.live.order == "counterbalanced"


def enter_builtin(study: Study, name: str) -> Entrant:
    get_bot(study.protocol.game, name)
    kind = Entrant.Kind.CONTROL if name == CONTROL else Entrant.Kind.BOT
    defaults = {"kind": kind, "builtin": name, "plays_live": not roster_is_fixed(study)}
    return study.entrants.get_or_create(name=name, defaults=defaults)[0]


def enter_person(participant: Participant) -> Entrant:
    defaults = {"study_id": participant.study_id, "name": participant.name, "kind": Entrant.Kind.HUMAN}
    return Entrant.objects.get_or_create(participant=participant, defaults=defaults)[0]


def bots(study: Study) -> QuerySet[Entrant]:
    """Bots and controls, in the order in which they entered."""
    return study.entrants.exclude(kind=Entrant.Kind.HUMAN).order_by("pk")


def playable(study: Study) -> QuerySet[Entrant]:
    """The bots that can take a seat here, unlike those known only from imported videos or votes."""
    return bots(study).exclude(builtin="")
