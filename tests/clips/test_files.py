"""Whoever is killed, and whatever the storage does, every file is named by a row or is deleted."""

from contextlib import contextmanager
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from clips import files, recording, tasks
from clips.leases import claim
from clips.models import Clip, LooseFile, Match
from clips.scheduling import new_match
from humanness_site.workflows import withdrawal
from live import outcomes
from renderer import jobs
from studies.models import Withdrawal
from tests import making
from tests.live.test_lobby import GOOD, PEOPLE, REPLAY, turn, waiting

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def stored(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return lambda: {path.relative_to(tmp_path).as_posix() for path in tmp_path.glob("*/*")}


@pytest.fixture
def outage(monkeypatch):
    def refuse(*_):
        raise files.StorageError("the storage is away")

    @contextmanager
    def away():
        with monkeypatch.context() as patch:
            for verb in ("save", "open", "delete", "exists"):
                patch.setattr(default_storage, verb, refuse)
            yield

    return away


@pytest.fixture
def lease():
    study = making.study()
    seated = [making.entrant(study, name) for name in ("casual", "control")]
    return claim(Match, new_match(study, seated, "courtyard", Match.Origin.SCHEDULED).pk)


def later(monkeypatch, span):
    then = timezone.now() + span
    monkeypatch.setattr(timezone, "now", lambda: then)


def test_the_file_of_a_killed_worker_is_deleted_once_nobody_can_be_about_to_link_it(
    lease, stored, monkeypatch
):
    name = lease.store("videos", ".mp4", b"someone's play")
    files.finish_deleting()
    assert stored() == {name}
    later(monkeypatch, files.GRACE)
    files.finish_deleting()
    assert (stored(), LooseFile.objects.count()) == (set(), 0)


def test_a_worker_that_was_only_asleep_cannot_link_what_is_being_deleted(lease, outage, monkeypatch):
    name = lease.store("replays", ".replay", b"0")
    later(monkeypatch, files.GRACE)
    with outage(), pytest.raises(files.StorageError):
        files.finish_deleting()
    with pytest.raises(files.StorageError, match="waited so long"), lease.finishing(replay=name):
        pass
    assert Match.objects.values_list("state", "replay").get() == ("running", "")


def test_linked_files_and_those_that_this_database_never_knew_are_left_alone(lease, stored, monkeypatch):
    name = lease.store("replays", ".replay", b"0")
    with lease.finishing(replay=name):
        pass
    unknown = default_storage.save(f"videos/{'a' * 26}.mp4", ContentFile(b"0"))
    later(monkeypatch, 1000 * files.GRACE)
    files.finish_deleting()
    assert stored() == {name, unknown}


def test_a_long_import_keeps_its_first_files(stored, monkeypatch):
    names = [files.store("videos", ".mp4", ContentFile(b"0"))]
    for _ in range(4):
        later(monkeypatch, files.GRACE / 2)
        files.finish_deleting()
        files.prolong(names)
    files.link(names)
    assert stored() == set(names)


def test_a_withdrawal_is_finished_though_its_process_is_killed_at_the_commit(stored, monkeypatch):
    study = making.study()
    making.clip(study, player := making.participant(study), "casual")
    withdrawal.withdraw(player)  # within a test's transaction, nothing that waits for the commit is run
    assert (len(stored()), withdrawal.noted()) == (2, [])
    later(monkeypatch, timedelta(minutes=2))
    files.finish_deleting()
    withdrawal.note_missing()
    assert stored() == {f"withdrawals/{Withdrawal.objects.get().code}"}


@pytest.fixture
def player(outage):
    """Someone whose live match ended while the storage was away."""
    trial = waiting(making.study(PEOPLE))
    (start,) = turn(trial).starts
    with outage():
        for _ in range(2):  # as if the answer to the first commit had been lost
            outcomes.played(start, REPLAY, {trial.seat.index: GOOD})
        with pytest.raises(files.StorageError):
            recording.store_held_replays()
    assert trial.participant.trials.get(pk=trial.pk).state == "played"
    return trial.participant


def test_a_live_match_outlasts_an_outage_of_the_storage(player, stored):
    assert Match.objects.get().read_replay() == REPLAY.to_bytes()
    recording.store_held_replays()
    match = Match.objects.get()
    assert (match.held_replay, match.read_replay()) == (None, REPLAY.to_bytes())
    assert stored() == {match.replay.name}
    assert not LooseFile.objects.filter(name=match.replay.name).exists()


def test_its_clip_does_not_wait_for_its_replay_to_be_stored(player, monkeypatch):
    drawn = []
    monkeypatch.setattr(jobs, "draw", lambda replay, *_: drawn.append(replay) or jobs.Video(b"0", 0, 1))
    tasks.draw_clip(Clip.objects.get().pk)
    assert (drawn, Clip.objects.get().on_show) == ([REPLAY.to_bytes()], True)


@pytest.mark.parametrize("when", ["before", "while"])
def test_a_withdrawal_erases_a_held_replay_before_or_while_it_is_stored(player, stored, monkeypatch, when):
    def store_and_withdraw(*given):
        name = files.store(*given)
        withdrawal.withdraw(player)
        return name

    if when == "before":
        withdrawal.withdraw(player)
    monkeypatch.setattr(recording, "store", store_and_withdraw)
    recording.store_held_replays()
    assert (Match.objects.get().read_replay(), stored()) == (b"", set())
