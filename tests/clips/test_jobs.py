from collections import Counter
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.core.files.storage import default_storage
from django.db import OperationalError
from django.utils import timezone

from clips import leases, tasks
from clips.cutting import order_clips
from clips.files import StorageError
from clips.models import Clip, Match
from clips.scheduling import recording, schedule
from humanness.arena.replay import Replay
from humanness.process.supervisor import MatchFailed
from humanness_site.backends.celery import app
from humanness_site.workflows.chores import sweep_jobs
from renderer import jobs
from tests import making

pytestmark = pytest.mark.django_db
REPLAY = Replay("duel-v1", "none", 1, "courtyard", [[{}, {}]], [0], [2, 1], None, {})


@pytest.fixture
def queued():
    study = making.study('bots = ["control", "casual"]\nmatches.per_pair = 1')
    return study.matches.get()


@pytest.fixture
def sent(monkeypatch):
    messages = []
    monkeypatch.setattr(leases.transaction, "on_commit", lambda send: messages.append(send.args))
    return messages


@pytest.fixture
def empty_queue(queued):
    with app.connection_for_write() as broker:
        broker.default_channel.queue_purge(queued.queue)


@pytest.fixture
def replays(monkeypatch, settings, tmp_path):
    """Matches are played at once, and this lists the files that they leave."""
    settings.MEDIA_ROOT = tmp_path
    monkeypatch.setattr(jobs, "play", lambda *_: REPLAY)
    return lambda: [f"replays/{path.name}" for path in tmp_path.glob("replays/*")]


def overdue(job):
    type(job).objects.filter(pk=job.pk).update(due=timezone.now() - timedelta(seconds=1))


def test_pairs_meet_on_every_map_from_both_sides():
    study = making.study("matches.per_pair = 6")
    games = [(m.map, *m.seats.values_list("entrant__name", flat=True)) for m in study.matches.order_by("pk")]
    assert len(games) == len(set(games)) == 18
    assert len({frozenset(game[1:]) for game in games[:3]}) == 3
    assert schedule(study, 6) == 0
    assert schedule(study, 7, only=study.entrants.get(name="casual")) == 2


def test_sides_are_random():
    study = making.study()
    match = making.match(study, "casual", "control")
    for _ in range(60):
        order_clips(match)
    first = Counter(clip.appearances.get(position=1).entrant.name for clip in study.clips.all())
    assert min(first["casual"], first["control"]) >= 10


def test_one_player_a_clip_gives_a_clip_of_each():
    study = making.study("clips.players = 1")
    order_clips(making.match(study, "casual", "person"))
    assert sorted(clip.appearances.get().entrant.kind for clip in study.clips.all()) == ["bot", "human"]


def test_a_repeated_message_plays_once(queued, monkeypatch):
    plays = []
    monkeypatch.setattr(jobs, "play", lambda *given: plays.append(given) or REPLAY)
    tasks.play_match(queued.pk)
    tasks.play_match(queued.pk)
    assert len(plays) == Clip.objects.count() == 1
    assert list(queued.seats.values_list("score", flat=True)) == [2, 1]


def test_a_crashing_engine_is_retried_and_never_reaches_a_judge(queued, monkeypatch, sent):
    def crash(*_):
        raise MatchFailed("the game crashed")

    monkeypatch.setattr(jobs, "play", crash)
    for _ in range(5):
        tasks.play_match(queued.pk)
    queued.refresh_from_db()
    assert (queued.state, queued.attempts, queued.error) == ("failed", 3, "the game crashed")
    assert sent == [(Match, queued.pk)] * 2
    assert recording(queued.study) == (0, 0, 1)
    assert making.Judge(queued.study).hand() == []


def test_a_worker_that_lost_its_lease_stores_nothing(queued, monkeypatch, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path

    def slow(*_):
        overdue(queued)
        sweep_jobs()
        assert leases.claim(Match, queued.pk)
        return REPLAY

    monkeypatch.setattr(jobs, "play", slow)
    tasks.play_match(queued.pk)
    queued.refresh_from_db()
    assert (queued.state, queued.attempts, Clip.objects.count()) == ("running", 2, 0)
    assert list(Path(tmp_path, "replays").iterdir()) == []


def test_a_stopping_worker_hands_its_job_back(queued, monkeypatch):
    monkeypatch.setattr(leases.stopping, "is_set", lambda: True)
    monkeypatch.setattr(jobs, "play", lambda spec, progress: progress("Playing", 0))
    tasks.play_match(queued.pk)
    queued.refresh_from_db()
    assert (queued.state, queued.attempts) == ("queued", 0)


def test_a_lost_message_is_sent_again(queued, sent, empty_queue):
    sweep_jobs()
    assert sent == []
    overdue(queued)
    sweep_jobs()
    sweep_jobs()
    assert sent == [(Match, queued.pk)]


def test_messages_do_not_pile_up_behind_a_long_queue(queued, sent, empty_queue):
    app.send_task(Match.TASK, (queued.pk,), queue=queued.queue)
    overdue(queued)
    sweep_jobs()
    assert sent == []


def test_a_lost_message_is_sent_again_while_other_jobs_run(queued, empty_queue, monkeypatch):
    schedule(queued.study, 2)
    assert leases.claim(Match, Match.objects.latest("pk").pk)
    monkeypatch.setattr(leases.transaction, "on_commit", lambda send: send())
    overdue(queued)
    sweep_jobs()
    assert leases._messages_waiting(queued.queue) == 1


def test_storage_that_stays_away_fails_the_job_with_its_reason(queued, replays, monkeypatch):
    def refuse(*_):
        raise StorageError("the bucket is full")

    monkeypatch.setattr(default_storage, "save", refuse)
    monkeypatch.setattr(leases, "OUTAGE_PATIENCE", 0.01)
    for _ in range(4):
        tasks.play_match(queued.pk)
    queued.refresh_from_db()
    assert (queued.state, queued.attempts, queued.error) == ("failed", 3, "the bucket is full")


@pytest.mark.parametrize("was_made", [True, False])
def test_a_commit_without_an_answer_leaves_one_result_and_its_file(queued, replays, monkeypatch, was_made):
    atomic, cut = leases.transaction.atomic, []

    @contextmanager
    def cut_once():
        with atomic():
            yield
            if not cut and not was_made:
                cut.append(True)
                raise OperationalError("the connection was lost")
        if not cut:
            cut.append(True)
            raise OperationalError("the connection was lost")

    monkeypatch.setattr(leases, "transaction", SimpleNamespace(atomic=cut_once, on_commit=lambda send: None))
    tasks.play_match(queued.pk)
    queued.refresh_from_db()
    assert cut
    assert (queued.state, queued.attempts, Clip.objects.count()) == ("done", 1, 1)
    assert replays() == [queued.replay.name]


def test_a_cause_that_no_database_could_hold_is_kept(queued):
    leases.claim(Match, queued.pk).fail("a\x00b\udc80", retry=False)
    queued.refresh_from_db()
    assert queued.error == "ab?"
