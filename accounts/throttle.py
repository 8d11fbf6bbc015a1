"""Limits how often something is done, across processes, without keeping who did it."""

import ipaddress
from dataclasses import dataclass
from datetime import timedelta

from django.db import connection, transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from accounts.models import Attempt


def network_of(request: HttpRequest) -> str:
    """The visitor's address. For IPv6 it is their /64, within which they can pick any address."""
    given = request.META.get("REMOTE_ADDR", "")
    try:
        address = ipaddress.IPv6Address(given)
    except ValueError:
        return str(given)
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))


@dataclass(frozen=True)
class Limit:
    name: str
    count: int
    window: timedelta

    def _key(self, who: str) -> str:
        # Keyed with the site's secret: a plain hash of an address is undone by trying them all.
        return salted_hmac(self.name, who.encode(errors="replace"), algorithm="sha256").hexdigest()

    def _attempts(self, who: str) -> QuerySet[Attempt]:
        return Attempt.objects.filter(key=self._key(who), expires_at__gt=timezone.now())

    @transaction.atomic
    def take(self, who: str) -> bool:
        """Count one more use, or return False if the limit has been reached."""
        if connection.vendor == "postgresql":  # where requests that come together would all count the same
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [int(self._key(who)[:15], 16)])
        if self._attempts(who).count() >= self.count:
            return False
        Attempt.objects.create(key=self._key(who), expires_at=timezone.now() + self.window)
        return True

    def give_back(self, who: str) -> None:
        Attempt.objects.filter(
            pk__in=list(self._attempts(who).order_by("-pk").values_list("pk", flat=True)[:1])
        ).delete()


def forget_attempts() -> None:
    if (expired := Attempt.objects.filter(expires_at__lte=timezone.now())).exists():
        expired.delete()
