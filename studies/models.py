import hashlib
import json
from collections.abc import Iterable
from functools import cached_property, lru_cache, partial

from django.contrib.auth.models import AnonymousUser
from django.db import models
from django.urls import reverse
from django.utils import timezone

from accounts.codes import digest, new_code
from accounts.models import User
from bots import builds
from bots.hosted.agent import Agent, is_agent_name
from humanness.scoring.errors import InputError, quote
from humanness.scoring.questionnaires.instruments import Instrument, parse_instrument
from studies.protocol import Protocol

_parse = lru_cache(maxsize=256)(Protocol.stored)


class Study(models.Model):
    """One test of one game. Its protocol locks when it opens."""

    class State(models.TextChoices):
        DRAFT = "draft"
        PILOT = "pilot"
        OPEN = "open"
        CLOSED = "closed"

    slug = models.SlugField(unique=True)
    title = models.CharField(max_length=200)
    state = models.CharField(max_length=8, choices=State, default=State.DRAFT)
    source = models.TextField()  # the study file, as its author wrote it
    settings = models.TextField()  # the same as JSON, with every default filled in
    instruments = models.JSONField(default=dict)  # copies, so that a later edit of a file changes nothing
    credits = models.JSONField(default=list)  # sentences on whose recordings it uses
    protocol_hash = models.CharField(max_length=64, blank=True)
    invitation = models.CharField(max_length=20, default=new_code)  # lets researchers join
    created_at = models.DateTimeField(auto_now_add=True)
    opened_at = models.DateTimeField(null=True)
    closed_at = models.DateTimeField(null=True)
    # Of a competition's final round: the study that its builds come from.
    qualifier = models.OneToOneField("self", models.PROTECT, null=True, related_name="final")

    def get_absolute_url(self) -> str:
        return reverse("front", args=[self.slug])

    @classmethod
    def named(cls, slug: str) -> "Study":
        if study := cls.objects.filter(slug=slug).first():
            return study
        known = ", ".join(cls.objects.order_by("slug").values_list("slug", flat=True)[:20]) or "none yet"
        raise InputError(f"there is no study {quote(slug)}. Studies here: {known}.")

    @classmethod
    def hold(cls, pk: int) -> "Study":
        """As it is now, with its row locked until the transaction ends. Rows that refer to it can still be added."""
        return cls.objects.select_for_update(no_key=True).get(pk=pk)

    @property
    def protocol(self) -> Protocol:
        return _parse(self.settings, self.is_locked)

    @property
    def questionnaires(self) -> list[Instrument]:
        return [parse_instrument(self.instruments[reference]) for reference in self.protocol.instruments]

    @property
    def clip_instrument(self) -> Instrument | None:
        """Its items for after a match are asked after each clip, about each player."""
        judging = self.protocol.judging
        if judging.instrument:
            return parse_instrument(self.instruments[judging.instrument])
        return judging.rating.instrument if judging.rating else None

    @property
    def is_open(self) -> bool:
        """Whether it takes participants, as it also does in a pilot."""
        return self.state in (self.State.PILOT, self.State.OPEN)

    @property
    def is_locked(self) -> bool:
        return self.state in (self.State.OPEN, self.State.CLOSED)

    @property
    def is_closed(self) -> bool:
        return self.state == self.State.CLOSED

    @property
    def is_past_deadline(self) -> bool:
        deadline = self.protocol.entries.deadline
        return deadline is not None and timezone.now() > deadline

    @property
    def is_sealed(self) -> bool:
        """Nobody sees a final round's scores before it closes, not even the organiser who chooses when."""
        return self.qualifier_id is not None and not self.is_closed

    @property
    def shows_standings(self) -> bool:
        """To everyone."""
        return self.protocol.standings.public and self.is_locked and not self.is_sealed

    def require_unsealed(self) -> None:
        if self.is_sealed:
            raise InputError(f"{self.slug} is a final round, so its results are hidden until it closes.")

    def credit(self, sentences: Iterable[str]) -> None:
        """The study must be held."""
        self.credits = list(dict.fromkeys([*self.credits, *filter(None, sentences)]))
        self.save(update_fields=["credits"])

    def role_of(self, user: User | AnonymousUser | None) -> str:
        """ "organiser", "researcher", or empty for anyone else."""
        if not isinstance(user, User):
            return ""
        return self.members.filter(user=user).values_list("role", flat=True).first() or ""

    @property
    def version(self) -> str:
        """Changes whenever its file or its instruments do."""
        return digest(json.dumps([self.source, self.instruments], sort_keys=True))[:16]

    def hash_protocol(self) -> str:
        text = json.dumps([json.loads(self.settings), self.instruments], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()


class Member(models.Model):
    class Role(models.TextChoices):
        ORGANISER = "organiser"
        RESEARCHER = "researcher"

    study = models.ForeignKey(Study, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "user"], name="one_role")]


class Consent(models.Model):
    """One version of the words that participants agreed to."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="consents")
    version = models.CharField(max_length=12)  # from a hash of the words
    words = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "version"], name="consent_version")]


class Participant(models.Model):
    """An anonymous person who judges, plays, or both. The row is made when they consent."""

    class Outcome(models.TextChoices):
        """Named as the completion codes are."""

        FINISHED = "finished"
        FAILED_CHECKS = "failed_checks"
        UNSUITABLE_DEVICE = "unsuitable_device"

    study = models.ForeignKey(Study, models.CASCADE, related_name="participants")
    code = models.CharField(max_length=12, default=partial(new_code, 12))  # their id in tables
    token_hash = models.CharField(max_length=64, unique=True)
    withdrawal_code = models.CharField(max_length=16, unique=True, default=partial(new_code, 16))
    consent = models.ForeignKey(Consent, models.RESTRICT, null=True, related_name="participants")
    consented_at = models.DateTimeField(auto_now_add=True)
    shares_play = models.BooleanField(null=True)  # whether their matches may become clips; asked before play
    preview = models.BooleanField(default=False)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="previews")
    pilot = models.BooleanField(default=False)
    condition = models.CharField(max_length=50, blank=True, db_default="")
    passed_playback = models.BooleanField(default=False)
    outcome = models.CharField(max_length=20, choices=Outcome, blank=True)
    ended_at = models.DateTimeField(null=True)  # when the exclusion rules were applied to their outcome
    exclusion = models.CharField(max_length=500, blank=True)  # why their answers do not count

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "code"], name="participant_code"),
            models.UniqueConstraint(fields=["study", "user"], name="one_preview"),
        ]

    @property
    def protocol(self) -> Protocol:
        """The study's, with what their condition changes."""
        return self.study.protocol.under(self.condition)

    @property
    def counts(self) -> bool:
        return not self.preview and not self.exclusion

    @property
    def is_settled(self) -> bool:
        """Someone whose device was unsuitable is not: they may yet finish, or fail, on another."""
        return self.outcome in (self.Outcome.FINISHED, self.Outcome.FAILED_CHECKS)

    @cached_property
    def name(self) -> str:
        return f"{Entrant.PERSON_PREFIX}{self.code}"


class Recruit(models.Model):
    """What a panel calls a participant. It stands apart, so that it is easy to leave out and to erase."""

    participant = models.OneToOneField(Participant, models.CASCADE, related_name="recruit")
    study = models.ForeignKey(Study, models.CASCADE, related_name="recruits")
    panel_id = models.CharField(max_length=200)
    panel_study = models.CharField(max_length=200, blank=True)
    panel_session = models.CharField(max_length=200, blank=True)
    erase_at = models.DateTimeField(db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "panel_id"], name="one_recruit")]


class FormerRecruit(models.Model):
    """Lets a panel's link know someone who withdrew, for as long as their id would have been kept.

    It holds neither that id nor the code that they had in tables.
    """

    study = models.ForeignKey(Study, models.CASCADE, related_name="former_recruits")
    token_hash = models.CharField(max_length=64, unique=True)  # of the cookie that their id gives
    panel_study = models.CharField(max_length=200, blank=True)
    outcome = models.CharField(max_length=20, choices=Participant.Outcome, blank=True)
    erase_at = models.DateTimeField(db_index=True)


class ListedId(models.Model):
    """A panel's id that may join, and has not yet."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="listed_ids")
    panel_id = models.CharField(max_length=200)
    erase_at = models.DateTimeField(db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "panel_id"], name="one_listed_id")]


class EntryLink(models.Model):
    """Lets one person join. It does not record which participant, since the organiser may know who was sent it."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="links")
    code = models.CharField(max_length=20, unique=True, default=new_code)
    batch = models.PositiveIntegerField()  # those that were made together
    used = models.BooleanField(default=False)


class Network(models.Model):
    """A keyed hash of the network that a participant joined from. It stands apart, so that backups can leave it out."""

    participant = models.OneToOneField(Participant, models.CASCADE, related_name="network")
    digest = models.CharField(max_length=32)
    erase_at = models.DateTimeField(db_index=True)


class Withdrawal(models.Model):
    """The random code that someone who withdrew had in tables."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="withdrawals")
    code = models.CharField(max_length=12)
    created_at = models.DateTimeField(auto_now_add=True)


class AddedGame(models.Model):
    """A game folder that the operator has added. It never changes, since stored replays must keep playing back."""

    id = models.CharField(max_length=50, primary_key=True)
    hash = models.CharField(max_length=64)
    spec = models.TextField()  # its game.toml as JSON, in text, since PostgreSQL would reorder the keys
    facts = models.TextField()  # likewise, what its environment was found to be
    file = models.FileField()
    created_at = models.DateTimeField(auto_now_add=True)


class Build(models.Model):
    """An uploaded bot. Its file is named by its hash, and never changes."""

    hash = models.CharField(max_length=64, primary_key=True)
    name = models.CharField(max_length=200)
    game = models.CharField(max_length=50)
    file = models.FileField()

    def load(self) -> builds.Build:
        with self.file.storage.open(self.file.name, "rb") as file:
            return builds.Build(self.name, self.game, self.hash, file.read())


class Entrant(models.Model):
    """One bot, one control, or one participant's play."""

    class Kind(models.TextChoices):
        BOT = "bot"
        CONTROL = "control"
        HUMAN = "human"

    PERSON_PREFIX = "person-"
    PEOPLE = "human"  # the one name under which questionnaires pool every human opponent

    study = models.ForeignKey(Study, models.CASCADE, related_name="entrants")
    code = models.CharField(max_length=20, unique=True, default=new_code)
    name = models.CharField(max_length=200)
    kind = models.CharField(max_length=8, choices=Kind)
    builtin = models.CharField(max_length=200, blank=True)  # or an agent, as `module:function`
    build = models.ForeignKey(Build, models.PROTECT, null=True, related_name="entrants")
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="entrants")
    admitted = models.BooleanField(default=True)  # a build is, once it has passed its build check
    plays_live = models.BooleanField(default=False)
    catching_up = models.BooleanField(default=False)  # set on entry, and then kept by `judging.catching_up`
    retired_at = models.DateTimeField(null=True)
    chosen = models.BooleanField(default=False, db_default=False)  # by its author, for the final round
    participant = models.OneToOneField(Participant, models.CASCADE, null=True, related_name="entrant")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "name"], name="entrant_name"),
            models.UniqueConstraint(fields=["study", "build"], name="entrant_build"),
        ]
        indexes = [
            models.Index(fields=["study"], condition=models.Q(catching_up=True), name="catching_up"),
            models.Index(fields=["study"], condition=~models.Q(kind="human"), name="bots_of_study"),
        ]

    def get_absolute_url(self) -> str:
        return reverse("bot", args=[self.code])

    def bot(self) -> str | builds.Build | Agent:
        """What the renderer seats."""
        if is_agent_name(self.builtin):
            return Agent(self.builtin)
        return self.build.load() if self.build else self.builtin

    @property
    def pooled_name(self) -> str:
        return self.PEOPLE if self.kind == self.Kind.HUMAN else self.name
