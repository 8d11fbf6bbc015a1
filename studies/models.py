import hashlib
import json
from functools import cached_property, lru_cache, partial

from django.db import models
from django.urls import reverse

from scoring.errors import InputError, quote
from scoring.instruments import Instrument, parse_instrument
from studies.codes import new_code
from studies.protocol import Protocol

_parse = lru_cache(maxsize=256)(Protocol.model_validate_json)


class Study(models.Model):
    """One test of one game. Its protocol locks when it opens."""

    class State(models.TextChoices):
        DRAFT = "draft"
        OPEN = "open"
        CLOSED = "closed"

    slug = models.SlugField(unique=True)
    title = models.CharField(max_length=200)
    state = models.CharField(max_length=8, choices=State, default=State.DRAFT)
    source = models.TextField()  # the study file, as its author wrote it
    settings = models.TextField()  # the same as JSON, with every default filled in
    instruments = models.JSONField(default=dict)  # copies, so that a later edit of a file changes nothing
    protocol_hash = models.CharField(max_length=64, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    opened_at = models.DateTimeField(null=True)
    closed_at = models.DateTimeField(null=True)

    def get_absolute_url(self) -> str:
        return reverse("front", args=[self.slug])

    @classmethod
    def named(cls, slug: str) -> "Study":
        if study := cls.objects.filter(slug=slug).first():
            return study
        known = ", ".join(cls.objects.order_by("slug").values_list("slug", flat=True)[:20]) or "none yet"
        raise InputError(f"there is no study {quote(slug)}. Studies here: {known}.")

    @property
    def protocol(self) -> Protocol:
        return _parse(self.settings)

    @property
    def questionnaires(self) -> list[Instrument]:
        return [parse_instrument(self.instruments[reference]) for reference in self.protocol.instruments]

    @property
    def is_open(self) -> bool:
        return self.state == self.State.OPEN

    def hash_protocol(self) -> str:
        text = json.dumps([json.loads(self.settings), self.instruments], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()


class Participant(models.Model):
    """An anonymous person who judges, plays, or both. The row is made when they consent."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="participants")
    code = models.CharField(max_length=12, default=partial(new_code, 12))  # their id in tables
    token_hash = models.CharField(max_length=64, unique=True)
    consent_hash = models.CharField(max_length=64)  # of the words that they agreed to
    consented_at = models.DateTimeField(auto_now_add=True)
    shares_play = models.BooleanField(null=True)  # whether their matches may become clips; asked before play
    preview = models.BooleanField(default=False)
    exclusion = models.CharField(max_length=500, blank=True)  # why their answers do not count

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "code"], name="participant_code")]

    @cached_property
    def name(self) -> str:
        return f"{Entrant.PERSON_PREFIX}{self.code}"


class Entrant(models.Model):
    """One bot, one control, or one participant's play."""

    class Kind(models.TextChoices):
        BOT = "bot"
        CONTROL = "control"
        HUMAN = "human"

    PERSON_PREFIX = "person-"
    PEOPLE = "human"  # the one name under which questionnaires pool every human opponent

    study = models.ForeignKey(Study, models.CASCADE, related_name="entrants")
    name = models.CharField(max_length=200)
    kind = models.CharField(max_length=8, choices=Kind)
    builtin = models.CharField(max_length=50, blank=True)
    plays_live = models.BooleanField(default=False)
    participant = models.OneToOneField(Participant, models.CASCADE, null=True, related_name="entrant")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="entrant_name")]

    @property
    def pooled_name(self) -> str:
        return self.PEOPLE if self.kind == self.Kind.HUMAN else self.name
