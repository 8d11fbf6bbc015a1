from typing import Any, Self, TypeVar

from django.db import models
from django.db.models.expressions import RawSQL
from django.urls import reverse

from accounts.codes import new_code
from accounts.models import User
from clips.files import video_url
from renderer.viewer.journal import Journal
from studies.models import Entrant, Study

Row = TypeVar("Row", bound="Job")


class Job(models.Model):
    """A row that a worker brings from queued to done. `clips.leases` moves it between states."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    class Queue(models.TextChoices):
        """Workers take these in turns, so that a clip need not wait for every match before it."""

        CLIPS = "clips"
        MATCHES = "matches"
        BUILDS = "builds"  # whatever runs uploaded code
        CONSOLE = "console"  # what someone in the console waits for

    TASK: str

    queue = models.CharField(max_length=8, choices=Queue, default=Queue.CLIPS)
    state = models.CharField(max_length=8, choices=State, default=State.QUEUED, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    token = models.CharField(max_length=20, blank=True)
    # Queued: when its message counts as lost. Running: when its worker does.
    due = models.DateTimeField(null=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True


class Arrival(models.Model):
    """An import of videos or plays, while its rows are being written. See `clips.arrivals`."""

    token = models.CharField(max_length=20, primary_key=True, default=new_code)
    study = models.OneToOneField(Study, models.CASCADE, related_name="+")
    due = models.DateTimeField(null=True)  # when its process counts as dead. None: it is being cleared away


class _Arrived(models.Manager[Row]):
    def get_queryset(self) -> models.QuerySet[Row]:
        # As text, since this is part of every query, and building a subquery would double its cost.
        return super().get_queryset().exclude(token__in=RawSQL("SELECT token FROM clips_arrival", ()))


class MatchQuerySet(models.QuerySet["Match"]):
    def imported(self) -> Self:
        return self.filter(origin=Match.Origin.IMPORTED)

    def of_recorded_people(self) -> Self:
        """A match comes once for each person in it."""
        return self.imported().filter(seats__entrant__kind=Entrant.Kind.HUMAN)


_ArrivedMatches = _Arrived.from_queryset(MatchQuerySet)


class Match(Job):
    """One game played."""

    class Origin(models.TextChoices):
        SCHEDULED = "scheduled"
        LIVE = "live"
        IMPORTED = "imported"

    TASK = "clips.play_match"

    code = models.CharField(max_length=20, unique=True, default=new_code)
    study = models.ForeignKey(Study, models.CASCADE, related_name="matches")
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.SCHEDULED)
    game = models.CharField(max_length=50)
    map = models.CharField(max_length=50)
    seed = models.PositiveIntegerField()
    seconds = models.PositiveIntegerField()
    replay = models.FileField(blank=True)
    # A live or imported match is never played again, so its replay is committed with its result.
    # A worker then stores it.
    held_replay = models.BinaryField(null=True)
    trace = models.CharField(max_length=64, blank=True)
    no_clip = models.CharField(max_length=200, blank=True)  # why it is not shown to judges
    source_key = models.CharField(max_length=64, blank=True)  # of an imported play: a hash of it

    objects = _ArrivedMatches()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["study", "source_key"], condition=~models.Q(source_key=""), name="one_imported_play"
            )
        ]
        indexes = [
            models.Index(fields=["id"], condition=models.Q(held_replay__isnull=False), name="held_replays")
        ]

    def read_replay(self) -> bytes:
        """Empty if it has none: it is unfinished, or a player has withdrawn."""
        if not self.replay:
            return bytes(self.held_replay or b"")
        with self.replay.open("rb") as file:
            return bytes(file.read())


class ScoreField(models.FloatField):
    """Most games count in whole numbers, which are read back as such."""

    def from_db_value(self, value: float | None, *_: object) -> float | None:
        return int(value) if value is not None and float(value).is_integer() else value


class Seat(models.Model):
    match = models.ForeignKey(Match, models.CASCADE, related_name="seats")
    index = models.PositiveSmallIntegerField()
    entrant = models.ForeignKey(Entrant, models.SET_NULL, null=True, related_name="seats")  # None: withdrew
    score = ScoreField(null=True)
    fault = models.TextField(blank=True)  # how its bot failed
    # For a person: the median round trip, the share of frames not sent, and the share of ticks without input.
    latency_ms = models.PositiveIntegerField(null=True)
    dropped = models.FloatField(null=True)
    idle = models.FloatField(null=True)

    class Meta:
        ordering = ["match_id", "index"]
        constraints = [models.UniqueConstraint(fields=["match", "index"], name="seat_index")]


class Measurement(Job):
    """The measuring of a finished match's playstyle."""

    TASK = "clips.measure_match"

    match = models.OneToOneField(Match, models.CASCADE, related_name="measurement")


class Playstyle(models.Model):
    """How one seat was played."""

    seat = models.OneToOneField(Seat, models.CASCADE, related_name="playstyle")
    # The seat's own. A seat outlives a person who withdraws, and their measures must not.
    entrant = models.ForeignKey(Entrant, models.CASCADE, related_name="playstyles")
    measures = models.JSONField()  # by the game's keys


class SourceVideo(Job):
    """An imported video from one start, with its labels. Its job is `clips.originals.prepare`."""

    TASK = "clips.prepare_video"
    LABELS = ("player1", "player1_kind", "player2", "player2_kind", "match", "group")

    code = models.CharField(max_length=20, unique=True, default=new_code)
    study = models.ForeignKey(Study, models.CASCADE, related_name="videos")
    name = models.TextField()  # of its file
    checksum = models.CharField(max_length=64, blank=True)  # of its file, if that was ever kept
    original = models.FileField(blank=True)  # other videos may share it
    frame = models.FileField(blank=True)  # one whole picture, to draw the crop and the masks on
    thumbnail = models.BinaryField(default=b"")  # of its clip, once it has one
    facts = models.JSONField(default=dict)  # as a clip's `source_facts`
    prepared_at = models.DateTimeField(null=True)
    start = models.FloatField(default=0)
    player1 = models.TextField(blank=True)  # without one, it has no clips
    player1_kind = models.CharField(max_length=8, blank=True)
    player2 = models.TextField(blank=True)
    player2_kind = models.CharField(max_length=8, blank=True)
    match = models.TextField(blank=True)
    group = models.TextField(blank=True)

    objects = _Arrived["SourceVideo"]()

    class Meta:
        indexes = [models.Index(fields=["study"], condition=~models.Q(original=""), name="kept_originals")]

    @property
    def labels(self) -> dict[str, str]:
        return {name: getattr(self, name) for name in self.LABELS}

    @property
    def players(self) -> tuple[tuple[str, str], ...]:
        both = (self.player1, self.player1_kind), (self.player2, self.player2_kind)
        return tuple(player for player in both if player[0])

    def clip_labels(self, study: Study, own_match: str) -> dict[str, Any]:
        """The fields of its clips that follow from its labels. The scores must take all its cuts for one match."""
        return {
            "kind": Clip.kind_of([kind for _, kind in self.players]),
            "players": len(self.players),
            "pool": self.group if study.protocol.is_choice else "",
            "source_match": self.match or (own_match if len(study.protocol.cuts) > 1 else ""),
            "source_group": self.group,
        }


class Correction(models.Model):
    """A change to one video's labels after its study had opened."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="corrections")
    clips = models.JSONField()  # their codes
    before = models.JSONField()  # by `SourceVideo.LABELS`
    after = models.JSONField()
    reason = models.CharField(max_length=500)
    created_at = models.DateTimeField()  # the same for all that were saved together

    @property
    def changed(self) -> tuple[str, ...]:
        return tuple(name for name in SourceVideo.LABELS if self.before[name] != self.after[name])

    def forget(self, person: str) -> bool:
        """Takes a name out. Gives whether it was there."""
        places = [(each, name) for each in (self.before, self.after) for name in each if each[name] == person]
        for labels, name in places:
            labels[name] = ""
        return bool(places)


class Clip(Job):
    """One video."""

    class Kind(models.TextChoices):
        BOT_BOT = "bot_bot", "bot against bot"
        BOT_PERSON = "bot_person", "bot against person"
        PERSON_PERSON = "person_person", "person against person"

    TASK = "clips.draw_clip"

    code = models.CharField(max_length=20, unique=True, default=new_code)
    study = models.ForeignKey(Study, models.CASCADE, related_name="clips")
    match = models.ForeignKey(Match, models.CASCADE, null=True, related_name="clips")
    # Where a ballot pairs two clips, each is of its own player's kind, and both are of one pool: their map,
    # or their group in a video list.
    kind = models.CharField(max_length=16, choices=Kind)
    pool = models.CharField(max_length=50, blank=True)
    cut = models.CharField(max_length=50, blank=True, db_default="")  # see `Protocol.cut_of`
    players = models.PositiveSmallIntegerField()
    video = models.FileField(blank=True)
    digest = models.CharField(max_length=64, blank=True)  # of the video. See `clips.digests`
    start = models.FloatField(default=0)
    seconds = models.FloatField(default=0)
    exclusion = models.CharField(max_length=500, blank=True)
    reports_seen = models.PositiveIntegerField(default=0)  # "something is wrong" verdicts, when last reviewed
    # For an imported clip: its file's name, hash and measures, and the match and group that its list named.
    source_video = models.ForeignKey(SourceVideo, models.SET_NULL, null=True, related_name="clips")
    source = models.TextField(blank=True)
    source_key = models.CharField(max_length=64, blank=True)
    source_facts = models.JSONField(default=dict)
    source_match = models.TextField(blank=True)
    source_group = models.TextField(blank=True, db_default="")
    # Kept by `judging`, so that choosing a clip costs the same at any number of votes.
    on_show = models.BooleanField(default=False)
    load = models.PositiveIntegerField(default=0)  # ballots cast or still held
    votes = models.PositiveIntegerField(default=0)  # ballots cast, where it was the first or only clip
    lot = models.FloatField(default=0)  # breaks ties, and is drawn again with each ballot

    objects = _Arrived["Clip"]()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["study", "source_key"], condition=~models.Q(source_key=""), name="one_import"
            )
        ]
        indexes = [
            models.Index(
                fields=["study", "cut", "kind", "pool", "load", "lot"],
                condition=models.Q(on_show=True),
                name="next_clip",
            ),
            models.Index(fields=["study"], condition=models.Q(digest=""), name="lacking_digest"),
        ]

    @property
    def video_url(self) -> str:
        return video_url(self.video.name)

    @classmethod
    def kind_of(cls, kinds: list[str]) -> "Clip.Kind":
        people = [kind == Entrant.Kind.HUMAN for kind in kinds]
        return (
            cls.Kind.PERSON_PERSON
            if all(people)
            else cls.Kind.BOT_PERSON
            if any(people)
            else cls.Kind.BOT_BOT
        )


def match_key(alias: str) -> str:
    """SQL that is equal for the clips of one match. An imported video is of the one that its list named, if any."""
    return f"COALESCE(CAST({alias}.match_id AS TEXT), NULLIF({alias}.source_match, ''), {alias}.code)"


class Appearance(models.Model):
    """Who a clip shows as Player 1 or Player 2."""

    clip = models.ForeignKey(Clip, models.CASCADE, related_name="appearances")
    position = models.PositiveSmallIntegerField()
    entrant = models.ForeignKey(Entrant, models.SET_NULL, null=True, related_name="appearances")
    seat = models.ForeignKey(Seat, models.CASCADE, null=True, related_name="appearances")

    class Meta:
        ordering = ["clip_id", "position"]
        constraints = [models.UniqueConstraint(fields=["clip", "position"], name="appearance_position")]


def put_on_show(clips: models.QuerySet[Clip]) -> None:
    """But for those that are excluded, have no video, or show a retired build."""
    retired = Appearance.objects.filter(clip=models.OuterRef("pk"), entrant__retired_at__isnull=False)
    clips.filter(~models.Exists(retired), exclusion="").exclude(video="").update(on_show=True)


class BuildCheck(Job):
    """The match that admits a build. It is the author's practice clip, and is never judged."""

    TASK = "clips.audition"

    entrant = models.OneToOneField(Entrant, models.CASCADE, related_name="build_check")
    cause = models.TextField(blank=True)  # why the build was rejected
    log = models.TextField(blank=True)
    video = models.FileField(blank=True)
    journal = models.FileField(blank=True)

    class Meta(Job.Meta):
        db_table = "clips_audition"  # as released, like the task's name

    def read_journal(self) -> Journal | None:
        """None for a check that is unfinished, or was made by release 0.1.0."""
        if not self.journal:
            return None
        with self.journal.open("rb") as file:
            return Journal.from_bytes(file.read())

    @property
    def video_url(self) -> str:
        return video_url(self.video.name)

    @property
    def verdict(self) -> str:
        if self.state in (self.State.QUEUED, self.State.RUNNING):
            return "checking"
        return "accepted" if self.entrant.admitted else "rejected"

    @property
    def reason(self) -> str:
        if self.state == self.State.FAILED:
            is_late = self.entrant.study.is_past_deadline
            mend = "Ask an organiser to try it again." if is_late else "Upload it again."
            return f"The check failed on our side, through no fault of the build ({self.error}). {mend}"
        return self.cause


class LooseFile(models.Model):
    """A stored file that no other row names. See `clips.files`."""

    name = models.CharField(max_length=100, primary_key=True)
    due = models.DateTimeField(null=True)  # until when it may still be linked. None: it is being deleted


class SandboxProof(models.Model):
    """What a worker's canaries showed when it started."""

    host = models.CharField(max_length=255, primary_key=True)
    fault = models.TextField(blank=True)


class VideoImport(Job):
    """Videos that were uploaded with their list, and wait to be converted."""

    TASK = "clips.import_videos"

    code = models.CharField(max_length=20, unique=True, default=new_code)
    study = models.ForeignKey(Study, models.CASCADE, related_name="imports")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    listing = models.TextField()  # the name of the list, among the files
    files = models.JSONField()  # the name that each was uploaded under: its name in storage
    added = models.PositiveIntegerField(default=0)
    warnings = models.JSONField(default=list)


class ConsoleJob(Job):
    """Work that is too heavy for a request, such as a report or an export. `humanness_site.jobs` has the kinds."""

    TASK = "console.job"

    queue = models.CharField(max_length=8, default=Job.Queue.CONSOLE.value)
    code = models.CharField(max_length=20, unique=True, default=new_code)
    study = models.ForeignKey(Study, models.CASCADE, related_name="console_jobs")
    # A bot's author for whom it was made. Any other job is for organisers alone.
    reader = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    kind = models.CharField(max_length=20)
    options = models.JSONField(default=dict)
    upload = models.FileField(blank=True)
    key = models.CharField(max_length=64)  # a hash of what was asked for
    basis = models.CharField(max_length=64, blank=True)  # one of the data. Empty if the job changes the study
    began_at = models.DateTimeField(null=True)
    stage = models.CharField(max_length=200, blank=True)
    share = models.FloatField(default=0)  # of the work that is done, roughly
    file = models.FileField(blank=True)
    size = models.PositiveBigIntegerField(default=0)
    html = models.TextField(blank=True)  # its result, as our templates wrote it

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.code])
