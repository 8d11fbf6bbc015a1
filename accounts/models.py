from django.contrib.auth.models import AbstractUser
from django.db import models

from humanness.scoring.errors import InputError, quote


class User(AbstractUser):
    """An organiser or a researcher. Participants have no account."""

    organises = models.BooleanField(default=False)  # may create studies
    recovery_hash = models.CharField(max_length=64, blank=True)

    @classmethod
    def named(cls, name: str) -> "User":
        if user := cls.objects.filter(username=name).first():
            return user
        raise InputError(f"there is no user {quote(name)}. Add one with: humanness user add NAME")


class ApiKey(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="keys")
    name = models.CharField(max_length=100)
    start = models.CharField(max_length=12)  # enough of the key to recognise it by
    hash = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    revoked_at = models.DateTimeField(null=True)


class Attempt(models.Model):
    """One use of something that is limited. It is deleted as soon as it no longer counts."""

    key = models.CharField(max_length=64, db_index=True)
    expires_at = models.DateTimeField(db_index=True)
