"""Tells which participants joined from one network, without keeping what the network is."""

import ipaddress
from datetime import timedelta

from django.utils import timezone
from django.utils.crypto import salted_hmac

from studies.erasure import scrub_on_commit
from studies.models import Network, Participant

# By IP version: what one site is commonly given, and so what a script can move about in for nothing.
PREFIX_BITS = {4: 24, 6: 48}


def note(participant: Participant, address: str) -> None:
    """`address` is as `accounts.throttle.network_of` gives it. A visitor without one is in no network."""
    try:
        given = ipaddress.ip_network(address)
    except ValueError:
        return
    study, network = participant.study, given.supernet(new_prefix=PREFIX_BITS[given.version])
    Network.objects.create(
        participant=participant,
        digest=salted_hmac(f"network {study.pk}", str(network), algorithm="sha256").hexdigest()[:32],
        erase_at=participant.consented_at + timedelta(days=study.protocol.ethics.retention_days),
    )


def erase_expired_networks() -> None:
    if (expired := Network.objects.filter(erase_at__lte=timezone.now())).exists():
        expired.delete()
        scrub_on_commit()
