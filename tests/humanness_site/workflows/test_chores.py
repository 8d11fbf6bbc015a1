import threading
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from benchmarks.harness.site import wait_for
from clips import files, leases
from clips.models import Match
from humanness_site import worker
from humanness_site.workflows import chores
from tests import making


@pytest.mark.django_db(transaction=True)
def test_leases_are_swept_while_the_standings_and_the_storage_hang(monkeypatch):
    match = making.study('bots = ["control", "casual"]\nmatches.per_pair = 1').matches.get()
    files.set_loose([default_storage.save("videos/gone.mp4", ContentFile(b"0"))], None)
    stopping, hanging = threading.Event(), []

    def hang(*_):
        hanging.append(True)
        stopping.wait()
        return []

    monkeypatch.setattr(chores, "refresh_due", hang)
    monkeypatch.setattr(default_storage, "delete", hang)
    monkeypatch.setattr(worker, "stopping", stopping)
    monkeypatch.setattr(worker, "CHORE_INTERVAL", 0.05)
    threads = worker.start_chores()
    try:
        wait_for(lambda: len(hanging) == 2, "both to hang", 30)
        leases.claim(Match, match.pk)
        Match.objects.update(due=timezone.now() - timedelta(seconds=1))
        wait_for(Match.objects.filter(state="queued", attempts=1).exists, "the lease to be taken back", 30)
    finally:
        stopping.set()
        for thread in threads:
            thread.join()
