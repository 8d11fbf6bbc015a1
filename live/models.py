from django.db import models

from accounts.codes import new_code
from clips.models import Seat
from studies.models import Entrant, Participant, Study

CODE_NAMES = (
    *("Amber", "Birch", "Cobalt", "Dune", "Ember", "Fern", "Garnet", "Hazel", "Indigo", "Juniper"),
    *("Kelp", "Larch", "Maple", "Nectar", "Olive", "Pebble", "Quartz", "Reed", "Slate", "Thistle"),
)


class Trial(models.Model):
    """One live match of one participant: what was planned, and what was played. Number 0 is the practice."""

    class State(models.TextChoices):
        PLANNED = "planned"
        WAITING = "waiting"
        PLAYING = "playing"
        PLAYED = "played"
        VOID = "void"
        SKIPPED = "skipped"  # the participant stopped before it, or before their verdict on it

    UNPLAYED = (State.PLANNED, State.WAITING, State.PLAYING)

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="trials")
    number = models.PositiveSmallIntegerField()
    state = models.CharField(max_length=8, choices=State, default=State.PLANNED, db_index=True)

    planned = models.ForeignKey(Entrant, models.CASCADE, null=True, related_name="+")  # None: a person
    # Hidden ones. With several, `planned` says only if a person is wanted. With none, play is only recorded.
    opponents = models.PositiveSmallIntegerField(default=1)
    map = models.CharField(max_length=50)
    row = models.PositiveIntegerField(null=True)  # of the Latin square, in a counterbalanced order
    pair = models.CharField(max_length=20, blank=True)  # set where an organiser paired two people

    joined_at = models.DateTimeField(null=True)
    seen_at = models.DateTimeField(null=True)
    due_at = models.DateTimeField(null=True)  # when the wait ends
    partner = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    waited = models.FloatField(null=True)  # seconds, without any time in the queue of a full server
    human_available = models.BooleanField(default=False)  # whether anyone else was in the lobby

    seat = models.OneToOneField(Seat, models.SET_NULL, null=True, related_name="trial")
    host = models.CharField(
        max_length=200, blank=True
    )  # where other web processes reach the one that runs it
    pauses = models.JSONField(default=list)  # in a game of turns: see `renderer.live.think_time.Pause`
    tags = models.JSONField(default=list)  # [seconds into the match, "human" or "bot"]
    revealed = models.BooleanField(default=False)

    class Meta:
        ordering = ["participant_id", "number"]
        constraints = [models.UniqueConstraint(fields=["participant", "number"], name="trial_number")]

    @property
    def is_practice(self) -> bool:
        return self.number == 0

    @property
    def code_name(self) -> str:
        """By number, never by opponent: a name that came round again would be a tell."""
        lap, place = divmod(self.number - 1, len(CODE_NAMES))
        return CODE_NAMES[place] + (f" {lap + 1}" if lap else "")

    @property
    def is_pick(self) -> bool:
        return self.opponents > 1

    def opponent_seats(self) -> list[Seat]:
        seats = self.seat.match.seats.all() if self.seat and self.opponents else ()
        return [seat for seat in seats if seat.pk != self.seat_id]

    def opponent_seat(self) -> Seat | None:
        """In a match against one."""
        return next(iter(self.opponent_seats()), None)


class Cutoff(models.Model):
    """A match that a lost connection ended. Its trial is played afresh, and then has another seat."""

    trial = models.ForeignKey(Trial, models.CASCADE, related_name="cutoffs")
    seat = models.OneToOneField(Seat, models.CASCADE, related_name="cutoff")
    own = models.BooleanField()  # whether the connection was this player's

    class Meta:
        ordering = ["pk"]


class Guess(models.Model):
    """A first-person verdict on one opponent."""

    trial = models.ForeignKey(Trial, models.CASCADE, related_name="guesses")
    seat = models.ForeignKey(Seat, models.CASCADE, related_name="guesses")
    verdict = models.CharField(max_length=8)  # human, bot or unsure
    confidence = models.PositiveSmallIntegerField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name_plural = "guesses"
        constraints = [models.UniqueConstraint(fields=["trial", "seat"], name="one_guess")]


class Pick(models.Model):
    """Which of several opponents a player took for the human. It is no vote, and never enters H."""

    trial = models.OneToOneField(Trial, models.CASCADE, related_name="pick")
    seat = models.ForeignKey(Seat, models.CASCADE, related_name="picks")
    confidence = models.PositiveSmallIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)


class Invitation(models.Model):
    """One of the two links with which an organiser pairs two people, as in a lab."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="invitations")
    pair = models.CharField(max_length=20)
    code = models.CharField(max_length=20, unique=True, default=new_code)
    participant = models.OneToOneField(Participant, models.CASCADE, null=True, related_name="invitation")
