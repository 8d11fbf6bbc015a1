"""The overview shows stored counts, so its cost does not grow. `python -m benchmarks overview` times it."""

from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from clips.models import Job
from humanness_site.workflows import summaries
from humanness_site.workflows.lifecycle import close_study
from judging.models import Summary
from tests import making
from tests.humanness_site.console.test_console import OVERVIEW, console, press
from tests.judging.test_costs import statements

pytestmark = pytest.mark.django_db
SETTINGS = 'bots = ["casual"]\nmatches.per_pair = 0'


def grow(study, matches):
    """Each has a new person in it, a clip, and a new judge's vote."""
    return [making.vote(making.clip(study, "casual", "person"), "both") for _ in range(matches)]


def a_workers_turn():
    Summary.objects.update(rest_until=timezone.now())
    summaries.refresh_summaries()


def votes(count):
    return f"<dt>Verdicts on clips</dt><dd>{count}</dd>"


def steps(act):
    """Of SQLite's virtual machine, which takes some for every row that it looks at."""
    taken = []
    connection.connection.set_progress_handler(lambda: taken.append(1), 1)
    try:
        act()
    finally:
        connection.connection.set_progress_handler(None, 1)
    return len(taken)


@pytest.mark.sqlite_only
@pytest.mark.parametrize("address", [OVERVIEW, f"{OVERVIEW}?activity"])
def test_its_work_does_not_grow_with_the_study(address):
    client, taken = console(study := making.study(SETTINGS)), []
    for added, total in ((1, 1), (20, 21)):
        grow(study, added)
        a_workers_turn()
        assert votes(total) in client.get(address).text
        client.get(address)  # so that its statements are prepared
        taken.append(steps(lambda: client.get(address)))
    assert taken[0] == taken[1] > 0


def test_it_reads_no_participant_ballot_match_or_clip():
    client = console(study := making.study(SETTINGS))
    grow(study, 2)
    client.get(OVERVIEW)
    made = str(statements(lambda: client.get(OVERVIEW)))
    assert "judging_summary" in made
    for table in ("studies_participant", "judging_ballot", "clips_match", "clips_seat", "clips_clip"):
        assert table not in made


def test_a_worker_brings_in_new_votes_and_then_rests():
    client = console(study := making.study(SETTINGS))
    assert votes(0) in client.get(OVERVIEW).text
    grow(study, 2)
    a_workers_turn()
    page = client.get(OVERVIEW).text
    assert votes(2) in page and "2 on bot against person" in page and '<td class="number">2</td>' in page
    assert len(statements(summaries.refresh_summaries)) == 1


def test_what_an_organiser_does_shows_at_once():
    client = console(study := making.study(SETTINGS))
    judge = grow(study, 2)[0].participant
    assert "No control" in client.get(OVERVIEW).text
    assert "No control" not in press(client, "", "add_bot", bot="control")
    assert "<dt>Being recorded</dt><dd>3</dd>" in press(client, "", "schedule", per_pair="3")
    study.matches.filter(state=Job.State.QUEUED).update(state=Job.State.FAILED, error="No room on the disk")
    a_workers_turn()
    assert "No room on the disk" in client.get(OVERVIEW).text
    assert "No room on the disk" not in press(client, "", "retry")
    press(client, "review/", "exclude_judge", judge=judge.code, reason="A script")
    assert votes(1) in client.get(OVERVIEW).text
    close_study(study)  # as the command does
    assert "<dt>Being recorded</dt><dd>0</dd>" in client.get(OVERVIEW).text


def test_an_edit_during_a_workers_count_is_not_hidden_by_it(monkeypatch):
    client, count = console(study := making.study(SETTINGS)), summaries._figures
    client.get(OVERVIEW)

    def overtaken(_):
        figures = count(study)
        grow(study, 1)
        summaries.note_edit(study)
        return figures

    with monkeypatch.context() as patch:
        patch.setattr(summaries, "_figures", overtaken)
        a_workers_turn()
    assert votes(1) in client.get(OVERVIEW).text


def test_old_counts_are_said_to_be_old():
    client = console(making.study(SETTINGS))
    assert "were counted" not in client.get(OVERVIEW).text
    Summary.objects.update(counted_at=timezone.now() - timedelta(minutes=5))
    assert "were counted 5\xa0minutes ago" in client.get(OVERVIEW).text


def test_a_large_study_is_counted_by_a_worker_even_after_an_edit(monkeypatch):
    monkeypatch.setattr(summaries, "COUNTED_AT_ONCE", 1)
    client = console(study := making.study(SETTINGS))
    judge = grow(study, 2)[0].participant
    client.get(OVERVIEW)
    press(client, "review/", "exclude_judge", judge=judge.code, reason="A script")
    page = client.get(OVERVIEW).text
    assert votes(2) in page and "do not show your latest change yet" in page
    summaries.refresh_summaries()
    page = client.get(OVERVIEW).text
    assert votes(1) in page and "latest change" not in page
