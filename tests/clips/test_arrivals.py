"""Videos and plays are written in turns, and are still all or nothing to their readers."""

from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone

from clips import arrivals, imports, plays
from clips.files import all_stored
from clips.models import Appearance, Arrival, Clip, Match, Measurement, Seat, SourceVideo
from humanness.arena.plays import read_plays
from humanness.scoring.errors import InputError
from humanness_site.workflows import lifecycle
from humanness_site.workflows.withdrawal import withdraw
from judging.imports import import_votes
from judging.staging import clear_abandoned
from renderer.footage.listing import Source
from studies.roster import bots, enter_person
from tests import making
from tests.clips import made_up_plays

pytestmark = pytest.mark.django_db
COUNT = 12  # more than one turn takes


@pytest.fixture(params=["videos", "plays"])
def case(request, tmp_path, settings, monkeypatch):
    """`run(meanwhile)` imports, and calls that when every row is written."""
    settings.MEDIA_ROOT = tmp_path / "files"
    videos, module = request.param == "videos", imports if request.param == "videos" else plays
    study = (
        making.study(game="external")
        if videos
        else making.study("bots = []\nmatches.seconds = 6\nclips.seconds = 1", game="kitchen-v1")
    )
    enter_person(person := making.participant(study))
    players, write = (("newcomer", "bot"), (person.name, "human")), module._write
    converted = SimpleNamespace(mp4=b"made up", seconds=20, facts={"unfinished": False}, thumbnail=b"")
    monkeypatch.setattr(imports, "convert", lambda *_: converted)
    monkeypatch.setattr(imports, "differences", lambda *_: [])
    replay = SimpleNamespace(to_bytes=lambda: b"made up", trace="", scores=(1, 0), ticks=40)
    monkeypatch.setattr(plays, "replay_plays", lambda *_: [replay] * COUNT)
    named = [{"name": name, "kind": kind} for name, kind in players]
    path = made_up_plays.write(tmp_path / "p", *(made_up_plays.play(n, players=named) for n in range(COUNT)))

    def run(meanwhile):
        monkeypatch.setattr(module, "_write", lambda *given: (write(*given), meanwhile())[0])
        if videos:
            sources = [Source(n, "p", path, players, start=n) for n in range(COUNT)]
            return imports.import_videos(study, sources, lambda *_: None)
        return plays.import_plays(study, read_plays(path), "p")

    return SimpleNamespace(study=study, person=person, run=run, rows=study.clips if videos else study.matches)


def left():
    models = (Clip, Match, Seat, Appearance, Measurement, Arrival, SourceVideo)
    return [model for model in models if model._base_manager.exists()], all_stored()


def test_nothing_is_seen_until_everything_is(case):
    def look():
        assert case.rows.model._base_manager.count() == COUNT
        assert not (case.rows.exists() or Clip.objects.exists() or Match.objects.exists())
        assert not Clip._base_manager.filter(on_show=True).exists()
        assert not Measurement.objects.exclude(due=None).exists()
        assert not bots(case.study).filter(name="newcomer").exists()

    assert case.run(look).added == case.rows.count() == COUNT
    assert (
        case.study.clips.filter(on_show=True).count() + Measurement.objects.exclude(due=None).count() == COUNT
    )
    assert bots(case.study).filter(name="newcomer").exists() and not Arrival.objects.exists()


@pytest.mark.parametrize("event", ["has closed", "changed during", "was given up"])
def test_an_import_that_is_overtaken_leaves_nothing(case, event, django_capture_on_commit_callbacks):
    events = {
        "has closed": lambda: lifecycle.close_study(case.study),
        "changed during": lambda: withdraw(case.person),
        "was given up": lambda: (
            Arrival.objects.update(due=timezone.now() - timedelta(1)),
            clear_abandoned(),
        ),
    }
    with django_capture_on_commit_callbacks(execute=True), pytest.raises(InputError, match=event):
        case.run(events[event])
    assert left() == ([], set()) and not case.study.entrants.filter(name="newcomer").exists()


def test_a_worker_clears_up_after_a_killed_import_but_keeps_a_bot_that_votes_name(
    case, tmp_path, monkeypatch, django_capture_on_commit_callbacks
):
    def die():
        raise SystemExit

    with monkeypatch.context() as patched, pytest.raises(SystemExit):
        patched.setattr(arrivals, "_clear", lambda _: None)
        case.run(die)
    (tmp_path / "v.csv").write_text("judge,clip,player1,player1_kind,verdict\nj,c,newcomer,bot,human")
    import_votes(case.study, tmp_path / "v.csv")
    assert case.rows.model._base_manager.count() == COUNT  # its lease still runs
    Arrival.objects.update(due=timezone.now())
    with django_capture_on_commit_callbacks(execute=True):
        clear_abandoned()
    assert left() == ([], set()) and bots(case.study).filter(name="newcomer").exists()
    assert case.run(lambda: None).added == COUNT
