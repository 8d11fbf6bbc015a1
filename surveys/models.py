from django.db import models

from studies.models import Participant


class Response(models.Model):
    """One instrument's questions for one moment, filled in by one person."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="responses")
    instrument = models.CharField(max_length=64)
    version = models.PositiveIntegerField()
    moment = models.CharField(max_length=8)  # intake, match or end
    trial = models.PositiveSmallIntegerField(default=0)  # 0, not NULL, so that the constraint holds at intake
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["participant", "instrument", "moment", "trial"], name="one_response"
            )
        ]


class Answer(models.Model):
    """One row of the long answer table."""

    response = models.ForeignKey(Response, models.CASCADE, related_name="answers")
    item = models.CharField(max_length=64)
    opponent = models.CharField(max_length=200, blank=True)
    value = models.TextField()
