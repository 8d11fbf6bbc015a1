"""Made-up studies, clips and votes. No game is played here, and no video is real."""

import io
import zipfile
from contextlib import suppress
from datetime import timedelta

import numpy as np
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.test import Client
from django.utils import timezone

from accounts.codes import digest, new_code
from accounts.credentials import new_key
from accounts.models import User
from benchmarks.harness.site import prove
from clips.admission import enter_build
from clips.digests import digest_of
from clips.files import read_link
from clips.models import Appearance, BuildCheck, Clip, Job, Match
from clips.scheduling import new_match
from humanness.scoring.questionnaires.instruments import load_instrument
from humanness_site.workflows.lifecycle import create_study, open_study
from judging.ballots import Vote
from judging.models import Ballot
from judging.proof import proof_of
from live.models import Guess, Trial
from renderer.video.encode import write_mp4
from studies.files import parse_study
from studies.models import Entrant, Participant
from studies.roster import enter_person
from studies.visitors import find_participant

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


def match(study, *players, origin=Match.Origin.SCHEDULED, map_name="courtyard"):
    made = new_match(study, [entrant(study, who) for who in players], map_name, origin)
    made.state = Job.State.DONE
    made.replay = default_storage.save(f"replays/{new_code()}.replay", ContentFile(b"not a replay"))
    made.save()
    return made


def clip(study, *players, of=None, seats=(0, 1), mp4=b"0123456789"):
    of = of or match(study, *players)
    shown = [of.seats.get(index=index) for index in seats]
    made = Clip.objects.create(
        study=study,
        match=of,
        kind=Clip.kind_of([seat.entrant.kind for seat in of.seats.all()]),
        players=len(shown),
        video=default_storage.save(f"videos/{new_code(26)}.mp4", ContentFile(mp4)),
        digest=digest_of(mp4),
        seconds=20,
        state=Job.State.DONE,
        on_show=True,
    )
    for position, seat in enumerate(shown, 1):
        Appearance.objects.create(clip=made, position=position, entrant=seat.entrant, seat=seat)
    return made


def views(study, *players, map_name):
    """The two clips of a match, in a study whose ballots pair clips."""
    of = match(study, *players, map_name=map_name)
    made = [clip(study, of=of, seats=(seat,)) for seat in (0, 1)]
    for each in made:
        each.kind, each.pool = Clip.kind_of([each.appearances.get().entrant.kind]), map_name
        each.save()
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


def stored_video(address):
    if not (link := read_link(address.rpartition("/")[2])):
        raise FileNotFoundError(address)
    with default_storage.open(link[0]) as file:
        return file.read()


def proven(code, verdict="both"):
    """A vote for `judging.ballots.cast`."""
    ballot = Ballot.objects.get(code=code)
    digests = [each.digest for each in (ballot.clip, ballot.second) if each]
    return Vote(verdict, proof=proof_of(code, digests))


class Judge(Client):
    """A browser that has consented."""

    def __init__(self, study, query="", user=None):
        super().__init__()
        self.dealt = {}  # ballots, by code
        self.base = study.get_absolute_url()
        if user:
            self.force_login(user)
        self.get(self.base + query)
        self.get(f"{self.base}consent/")
        self.post(f"{self.base}consent/", {"agree": "yes", "adult": "yes"})

    @property
    def participant(self):
        return find_participant(
            self.base.split("/")[2], {name: each.value for name, each in self.cookies.items()}
        )

    def page(self, path):
        return self.get(self.base + path, follow=True)

    def send(self, path, fields=None):
        return self.post(self.base + path, fields or {}, follow=True)

    def call(self, path, **fields):
        """A vote on a ballot that an earlier call dealt gets its proof, unless `fields` has one."""
        if "proof" not in fields and path.endswith("/vote") and (ballot := self.dealt.get(path[:-5])):
            with suppress(FileNotFoundError):
                fields["proof"] = prove(ballot, stored_video)
        answer = self.post(f"{self.base}judge/{path}", fields, headers=JSON)
        if answer.get("Content-Type") == "application/json":
            self.dealt |= {ballot["code"]: ballot for ballot in answer.json().get("ballots", [])}
        return answer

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


def user(name, study=None, role="researcher"):
    made = User.objects.create_user(name, password="a long enough phrase", organises=role == "organiser")
    if study:
        study.members.create(user=made, role=role)
    return made


def signed_in(who):
    """A browser that is signed in, and also sends its owner's API key."""
    client = Client(headers={"Authorization": f"Bearer {new_key(who, 'tests')}"})
    client.force_login(who)
    return client


def build_zip(name="mine", game="duel-v1", code="class Bot: ...", folder=""):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr(f"{folder}bot.toml", f"protocol = 1\nname = '{name}'\ngame = '{game}'")
        archive.writestr(f"{folder}bot.py", code)
    return packed.getvalue()


def build(study, author, **contents):
    """An entrant that is taken as having passed its build check."""
    made = enter_build(study, author, build_zip(**contents))[0]
    BuildCheck.objects.filter(entrant=made).update(state=Job.State.DONE, log="a private line")
    Entrant.objects.filter(pk=made.pk).update(admitted=True, plays_live=True)
    return Entrant.objects.get(pk=made.pk)


def video(path, shade, seconds=1, size=(64, 48)):
    frame = np.full((size[1] * 3 // 2, size[0]), shade, np.uint8)
    write_mp4(path, [frame] * 10 * seconds, size, 10)
    return path
