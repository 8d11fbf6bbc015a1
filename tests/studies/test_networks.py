from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from humanness_site.upkeep.backup import LEFT_OUT
from humanness_site.workflows.withdrawal import withdraw
from studies.models import Network
from studies.networks import erase_expired_networks
from tests import making

pytestmark = pytest.mark.django_db


def join(study, address):
    browser, page = Client(REMOTE_ADDR=address), f"{study.get_absolute_url()}consent/"
    browser.get(page)
    browser.post(page, {"agree": "yes", "adult": "yes"})
    return Network.objects.filter(participant=study.participants.latest("pk")).first()


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("192.0.2.7", "192.0.2.200", True),
        ("192.0.2.7", "::ffff:192.0.2.9", True),
        ("192.0.2.7", "192.0.3.7", False),
        ("2001:db8:1:1::1", "2001:db8:1:ffff::2", True),
        ("2001:db8:1::1", "2001:db8:2::1", False),
    ],
)
def test_what_counts_as_one_network(first, second, same):
    study = making.study()
    assert (join(study, first).digest == join(study, second).digest) == same


def test_the_hash_depends_on_the_study_and_the_secret(settings):
    study = making.study()
    digests = {join(study, "192.0.2.7").digest, join(making.study(slug="other"), "192.0.2.7").digest}
    settings.SECRET_KEY = "another secret"
    assert len(digests | {join(study, "192.0.2.7").digest}) == 3


def test_visitors_without_an_address_share_no_network():
    assert join(making.study(), "") is None


def test_it_goes_with_withdrawal_or_in_time_and_is_in_no_backup():
    study = making.study("ethics.retention_days = 7")
    leaver, old, recent = (join(study, "192.0.2.7") for _ in range(3))
    assert recent.erase_at - recent.participant.consented_at == timedelta(days=7)
    withdraw(leaver.participant)
    Network.objects.filter(pk=old.pk).update(erase_at=timezone.now())
    erase_expired_networks()
    assert list(Network.objects.all()) == [recent]
    assert Network._meta.label_lower in LEFT_OUT


def test_consent_tells_of_it_under_a_text_of_the_studys_own(client):
    study = making.study('texts.consent = "Our words."')
    assert "mark of your network for 90 days" in client.get(f"{study.get_absolute_url()}consent/").text
