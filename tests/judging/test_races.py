"""Two things at the same moment. Only on PostgreSQL do they overlap: SQLite lets one write at a time."""

from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager

import pytest
from django.db import connection, transaction
from django.db.models import F

from clips.models import Clip
from humanness_site.workflows import joining
from humanness_site.workflows.lifecycle import close_study, open_study, start_pilot
from humanness_site.workflows.withdrawal import withdraw
from judging import ballots
from judging.ballot_store import Over
from judging.models import Ballot, Standings
from studies.models import Participant, Study, Withdrawal
from tests import making

pytestmark = pytest.mark.django_db(transaction=True)


def something_waits():
    if connection.vendor == "sqlite":
        return True
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM pg_locks WHERE NOT granted")
        return cursor.fetchone()[0]


@contextmanager
def racing():
    """A transaction, and a way to run something on another connection until it ends or has to wait."""

    def apart(function, *arguments):
        with closing(connection):
            return function(*arguments)

    def meanwhile(*call):
        future = other.submit(apart, *call)
        while not wait([future], 0.05).done and not something_waits():
            pass
        return future

    with ThreadPoolExecutor(1) as other, transaction.atomic():
        yield meanwhile


@pytest.fixture
def watched():
    study = making.study()
    making.clip(study, "casual", "scripted")
    judge = making.Judge(study)
    return judge.participant, (code := judge.watch()), making.proven(code)


def test_a_vote_just_before_the_close_is_in_the_final_standings(watched):
    with racing() as meanwhile:
        ballots.cast(*watched)
        closed = meanwhile(close_study, watched[0].study)
    closed.result()
    assert Standings.objects.get().results["crowd"]["votes"] == 1


def test_a_vote_that_waits_for_the_close_is_refused(watched):
    with racing() as meanwhile:
        close_study(watched[0].study)
        cast = meanwhile(ballots.cast, *watched)
    with pytest.raises(Over):
        cast.result()
    assert not Ballot.objects.exclude(cast_at=None).exists()


def test_a_withdrawal_locks_clips_in_the_order_that_a_vote_does():
    leaver = making.participant(study := making.study())
    shown, judged = making.clip(study, leaver, "casual"), making.clip(study, "casual", "scripted")
    making.vote(judged, "both", leaver)
    with racing() as meanwhile:
        Clip.objects.filter(pk=shown.pk).update(load=F("load") + 1)
        withdrawn = meanwhile(withdraw, leaver)
        Clip.objects.filter(pk=judged.pk).update(load=F("load") + 1)
    withdrawn.result()
    assert list(Clip.objects.filter(on_show=True)) == [judged]


def test_a_withdrawal_waits_for_the_close(watched):
    leaver = watched[0]
    with racing() as meanwhile:
        Study.objects.select_for_update().get()
        withdrawn = meanwhile(withdraw, leaver)
        close_study(leaver.study)
    withdrawn.result()
    assert not Participant.objects.exists()


def test_a_double_click_withdraws_once(watched):
    def click(participant):
        joining.settle(participant)
        withdraw(participant)

    same = Participant.objects.get()
    with racing() as meanwhile:
        click(watched[0])
        second = meanwhile(click, same)
    second.result()
    assert (Participant.objects.count(), Withdrawal.objects.count()) == (0, 1)


def test_someone_who_joins_as_the_pilot_ends_is_not_of_the_pilot():
    pilot = start_pilot(making.draft())
    with racing() as meanwhile:
        open_study(pilot)
        admitted = meanwhile(joining.admit, pilot, "token", "192.0.2.7", None, None)
    admitted.result()
    assert not Participant.objects.get().pilot
