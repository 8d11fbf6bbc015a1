"""Made-up studies, clips and votes. No game is played here, and no video is real."""

from datetime import timedelta

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.test import Client
from django.utils import timezone

from clips.models import Appearance, Clip, Job, Match
from clips.scheduling import new_match
from humanness.workflows.lifecycle import create_study, open_study
from judging.models import Ballot
from live.models import Guess, Trial
from scoring.instruments import load_instrument
from studies.codes import digest, new_code
from studies.files import parse_study
from studies.models import Entrant, Participant
from studies.roster import enter_person
from studies.visitors import COOKIE

JSON = {"Accept": "application/json"}
BOTS = 'bots = ["control", "scripted", "casual"]'


def study_text(settings="", slug="test", game="duel-v1"):
    defaults = [] if game == "external" else [BOTS, "matches.per_pair = 0"]
    defaults += ["standings.public = true", "standings.batch = 1"]
    kept = [line for line in defaults if line.partition(" =")[0] + " =" not in settings]
    return "\n".join([f'format = 1\nslug = "{slug}"\ntitle = "A test"\ngame = "{game}"', *kept, settings])


def draft(settings="", **keys):
    return create_study(parse_study(study_text(settings, **keys).encode(), "test.toml", load_instrument))


def study(settings="", **keys):
    return open_study(draft(settings, **keys))


def participant(study, **fields):
    return Participant.objects.create(study=study, token_hash=digest(new_code()), **fields)


def entrant(study, who):
    """A bot's name, "person" for someone new, or a participant."""
    if isinstance(who, Participant) or who == "person":
        return enter_person(participant(study) if who == "person" else who)
    return Entrant.objects.get_or_create(study=study, name=who, defaults={"kind": "bot"})[0]


def match(study, *players, origin=Match.Origin.SCHEDULED):
    made = new_match(study, [entrant(study, who) for who in players], "courtyard", origin)
    made.state = Job.State.DONE
    made.replay = default_storage.save(f"replays/{new_code()}.replay", ContentFile(b"not a replay"))
    made.save()
    return made


def clip(study, *players, of=None, seats=(0, 1)):
    of = of or match(study, *players)
    shown = [of.seats.get(index=index) for index in seats]
    made = Clip.objects.create(
        study=study,
        match=of,
        kind=Clip.kind_of([seat.entrant.kind for seat in of.seats.all()]),
        players=len(shown),
        video=default_storage.save(f"videos/{new_code(26)}.mp4", ContentFile(b"0123456789")),
        seconds=20,
        state=Job.State.DONE,
        on_show=True,
    )
    for position, seat in enumerate(shown, 1):
        Appearance.objects.create(clip=made, position=position, entrant=seat.entrant, seat=seat)
    return made


def vote(clip, verdict, judge=None, **fields):
    now = timezone.now()
    judge = judge or participant(clip.study)
    return Ballot.objects.create(
        participant=judge, clip=clip, verdict=verdict, started_at=now, cast_at=now, **fields
    )


def trial(player, opponent, verdict=None, **fields):
    """A live match that has been played, and its verdict if one is given."""
    played = match(player.study, player, opponent, origin=Match.Origin.LIVE)
    fields = {"revealed": True, "human_available": True, "state": Trial.State.PLAYED} | fields
    made = player.trials.create(
        number=player.trials.filter(number__gt=0).count() + 1, seat=played.seats.get(index=0), **fields
    )
    if verdict:
        Guess.objects.create(trial=made, seat=played.seats.get(index=1), verdict=verdict, confidence=3)
    return made


class Judge(Client):
    """A browser that has consented."""

    def __init__(self, study, query="", user=None):
        super().__init__()
        self.base = study.get_absolute_url()
        if user:
            self.force_login(user)
        self.get(f"{self.base}consent/{query}")
        self.post(f"{self.base}consent/{query}", {"agree": "yes", "adult": "yes"})

    @property
    def participant(self):
        return Participant.objects.get(token_hash=digest(self.cookies[COOKIE].value))

    def page(self, path):
        return self.get(self.base + path, follow=True)

    def send(self, path, fields=None):
        return self.post(self.base + path, fields or {}, follow=True)

    def call(self, path, **fields):
        return self.post(f"{self.base}judge/{path}", fields, headers=JSON)

    def hand(self):
        return [ballot["code"] for ballot in self.call("deal").json().get("ballots", [])]

    def watch(self, seconds=20):
        """Start the current clip, and move its clock back."""
        code = self.hand()[0]
        assert self.call(f"{code}/start").status_code == 200
        Ballot.objects.filter(code=code).update(started_at=timezone.now() - timedelta(seconds=seconds))
        return code

    def vote(self, verdict="neither", **fields):
        return self.call(f"{self.watch()}/vote", verdict=verdict, **fields)
