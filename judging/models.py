import json
from typing import Any, ClassVar, NoReturn

from django.db import models
from django.urls import reverse
from django.utils import timezone

from accounts.codes import new_code
from clips.models import Clip
from humanness.scoring.votes.document import Results
from studies.models import Participant, Study


class Ballots(models.QuerySet["Ballot"]):
    def showing(self, clips: "models.QuerySet[Clip] | list[Clip]") -> "Ballots":
        return self.filter(models.Q(clip__in=clips) | models.Q(second__in=clips))

    def not_showing(self, clips: models.QuerySet[Clip]) -> "Ballots":
        return self.exclude(clip__in=clips).filter(models.Q(second=None) | ~models.Q(second__in=clips))


class Ballot(models.Model):
    """One clip for one participant, or two that are judged as one: reserved, then started, then cast."""

    # In place of a verdict, on a ballot that is never cast, since a clip was taken out after the judge had begun it.
    # Its row stays, so that they are not shown its matches again.
    TAKEN_BACK = "void"

    code = models.CharField(max_length=20, default=new_code)  # only looked for among one judge's ballots
    participant = models.ForeignKey(Participant, models.CASCADE, related_name="ballots", db_index=False)
    clip = models.ForeignKey(Clip, models.CASCADE, related_name="ballots")
    second = models.ForeignKey(
        Clip, models.CASCADE, null=True, related_name="+", db_index=False
    )  # Player 2's
    counts = models.BooleanField(default=True)  # false for a preview or an excluded judge: it takes no place
    # While set, the ballot has a place in its clip's load. It is cleared by the vote, or once it has passed.
    held_until = models.DateTimeField(null=True)
    started_at = models.DateTimeField(null=True)
    cast_at = models.DateTimeField(null=True)
    verdict = models.CharField(max_length=8, blank=True)
    # Whether the verdict came with its `judging.proof`. None if that could not be checked. Only "broken" is stored
    # without one: it is then a report on the clip, and enters no score.
    proven = models.BooleanField(null=True)
    confidence = models.PositiveSmallIntegerField(null=True)
    # As the judge's browser reports them.
    watched = models.FloatField(null=True)  # seconds played
    replays = models.PositiveSmallIntegerField(null=True)
    stalls = models.PositiveSmallIntegerField(null=True)
    hidden = models.PositiveSmallIntegerField(null=True)  # times that the tab was left

    objects = Ballots.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["participant", "clip"], name="one_ballot_a_clip"),
            models.UniqueConstraint(
                fields=["second", "participant"],
                condition=models.Q(second__isnull=False),
                name="one_second_clip",
            ),
            models.UniqueConstraint(
                fields=["participant"],
                condition=models.Q(started_at__isnull=False, cast_at__isnull=True),
                name="one_clip_at_a_time",
            ),
        ]
        indexes = [
            models.Index(
                fields=["held_until"], condition=models.Q(held_until__isnull=False), name="held_ballots"
            )
        ]


class Tell(models.Model):
    """What gave one player of a ballot away, to one judge."""

    class Reason(models.TextChoices):
        AIM = "aim"
        MOVEMENT = "movement"
        REACTIONS = "reactions"
        DECISIONS = "decisions"

    MAX_WORDS = 1000

    ballot = models.ForeignKey(Ballot, models.CASCADE, related_name="tells")
    position = models.PositiveSmallIntegerField()
    reason = models.CharField(max_length=10, choices=Reason, blank=True)
    words = models.CharField(max_length=MAX_WORDS, blank=True)
    moment = models.FloatField(null=True)  # seconds into the clip

    class Meta:
        constraints = [models.UniqueConstraint(fields=["ballot", "position"], name="tell_position")]


class Rating(models.Model):
    """One answer about one player of a ballot, to an item of the study's clip instrument."""

    ballot = models.ForeignKey(Ballot, models.CASCADE, related_name="ratings", db_index=False)
    position = models.PositiveSmallIntegerField()
    item = models.CharField(max_length=64)
    value = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["ballot", "position", "item"], name="one_rating")]


class Pairing(models.Model):
    """How often two entrants have been put side by side for a forced choice. See `judging.pairings`."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="pairings", db_index=False)
    condition = models.CharField(max_length=50, blank=True)
    one = models.BigIntegerField()  # a bot's id, or 0 for all people. It is the lower of the two
    other = models.BigIntegerField()
    dealt = models.PositiveIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "condition", "one", "other"], name="one_pairing")
        ]


class Check(models.Model):
    """A judge's answer to one instructed-response check."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="checks")
    number = models.PositiveSmallIntegerField()
    passed = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["participant", "number"], name="check_number")]


class TableImport(models.Model):
    """One import of votes or answers. Its rows are written in turns, and nobody reads them until it is shown."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="table_imports")
    shown = models.BooleanField(default=False)
    due = models.DateTimeField(null=True)  # while it is written: when its process counts as dead
    people = models.JSONField(default=list)  # the names that it enters, until it is shown

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["study"], condition=models.Q(shown=False), name="one_import_at_a_time"
            )
        ]


class _ShownRows(models.Manager["ImportedRow"]):
    def get_queryset(self) -> models.QuerySet["ImportedRow"]:
        return super().get_queryset().filter(models.Q(origin=None) | models.Q(origin__shown=True))


class ImportedRow(models.Model):
    """A checked row of a vote table or an answer table that was gathered elsewhere."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="imported_rows")
    table = models.CharField(max_length=8)  # votes or answers
    key = models.CharField(max_length=64)  # the same when the row is imported again
    cells = models.JSONField()
    origin = models.ForeignKey(
        TableImport, models.CASCADE, null=True, related_name="+"
    )  # None: of release 0.1.0

    objects = _ShownRows()
    written: ClassVar[models.Manager["ImportedRow"]] = models.Manager()  # with those that are not shown yet

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "table", "key"], name="one_imported_row")]


class Standings(models.Model):
    """A study's latest results. No page computes them."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="standings")
    results = models.JSONField(null=True)
    allocation = models.JSONField(default=dict)  # entrant id: share of the coming ballots; empty if even
    basis = models.CharField(max_length=200, blank=True)  # a summary of what they were computed from
    computed_at = models.DateTimeField(null=True)
    changes = models.PositiveBigIntegerField(db_default=0)  # how often they were marked as stale
    closing = models.BooleanField(
        db_default=False
    )  # the study has closed, and its leavers are yet to be looked at
    rest_until = models.DateTimeField(null=True)  # keeps workers from computing at once, or all the time

    class Meta:
        verbose_name_plural = "standings"


class Summary(models.Model):
    """The counts and warnings of a study's overview. See `humanness_site.workflows.summaries`."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="summary")
    figures = models.JSONField(default=dict)
    edits = models.PositiveIntegerField(default=0)  # how often organisers have changed the study
    basis = models.CharField(
        max_length=200, blank=True
    )  # the state, settings and edits that the figures are of
    counted_at = models.DateTimeField(null=True)
    rest_until = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "summaries"


class _Unchanging(models.QuerySet["Leaderboard"]):
    def update(self, **kwargs: Any) -> NoReturn:
        raise TypeError("A leaderboard never changes. Publish the next number.")


class Leaderboard(models.Model):
    """Results as they were published."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="leaderboards")
    number = models.PositiveIntegerField()
    document = models.TextField()  # JSON, kept as text so that it is served byte for byte
    created_at = models.DateTimeField(auto_now_add=True)

    objects = _Unchanging.as_manager()

    class Meta:
        ordering = ["study_id", "number"]
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="leaderboard_number")]

    def save(self, **options: Any) -> None:
        options["force_insert"] = True  # so that saving one again is an error
        super().save(**options)

    def get_absolute_url(self) -> str:
        return reverse("leaderboard", args=[self.study.slug, self.number])

    @property
    def results(self) -> Results:
        results: Results = json.loads(self.document)
        return results


class Findings(models.Model):
    """A study's latest groups of participants who look alike. No page computes them."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="findings")
    groups = models.JSONField(default=list)  # those that wait for a decision, as `groups.findings.Found`
    unlisted = models.PositiveIntegerField(default=0)  # how many more there are
    favoured = models.JSONField(default=list)  # the bots whose bloc waits, listed or not
    decided = models.JSONField(default=dict)  # a decision's number: the scores with and without its group
    score = models.CharField(max_length=10)  # which score those are
    standings_at = models.DateTimeField()  # when the standings that they go with were computed
    computed_at = models.DateTimeField()

    class Meta:
        verbose_name_plural = "findings"


class Decision(models.Model):
    """An organiser excluded a group of participants, or looked at it and kept it."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="decisions")
    number = models.PositiveIntegerField()
    ticket = models.CharField(max_length=64)  # a hash of the form's, so that sending it again changes nothing
    members = models.ManyToManyField(Participant, related_name="decisions")
    signs = models.JSONField()  # how they looked alike
    excludes = models.BooleanField()
    reason = models.CharField(max_length=500)
    created_at = models.DateTimeField(auto_now_add=True)
    undone_at = models.DateTimeField(null=True)
    why_undone = models.CharField(max_length=500, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="decision_number")]

    @property
    def exclusion(self) -> str:
        """What it writes as its members' reason, by which they are known again."""
        return f"Group {self.number}: {self.reason}"
