"""The machine judge on a bot's page. The "people" here are dice."""

import re
from dataclasses import replace

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from clips.models import BuildCheck, Playstyle
from humanness_site.workflows.practice import practice_viewer
from humanness_site.workflows.withdrawal import withdraw
from judging.detection import watched_for
from renderer.jobs import quiet
from renderer.viewer.journal import Journal, SeatJournal
from tests import jobs, making
from tests.humanness.scoring.detection.made_up import play, replay_of

pytestmark = pytest.mark.django_db


def stored(study, seed, *players, busy):
    match = making.match(study, *players, map_name="cramped-room")
    return keep(match, replay_of(play(seed, "ab", busy=busy, clips=1)))


def keep(match, replay):
    match.replay = default_storage.save("replays/made-up.replay", ContentFile(replay.to_bytes()))
    match.save()
    for seat in match.seats.all():
        Playstyle.objects.create(seat=seat, entrant=seat.entrant, measures={})
    return match


def with_practice(study, author):
    bot = making.build(study, author, game="kitchen-v1")
    practice = Journal("kitchen-v1", "cramped-room", 0, [SeatJournal(), SeatJournal()])
    practice.replay = replay_of(play(99, "ab", busy=0.9))
    name = default_storage.save("journals/made-up", ContentFile(practice.to_bytes()))
    BuildCheck.objects.filter(entrant=bot).update(journal=name)
    return bot


def section(who, entrant):
    page = jobs.page(making.signed_in(who), entrant.get_absolute_url()).text
    return page.partition('id="machine-judge"')[2].partition("</section>")[0]


def test_people_are_pooled_and_moments_come_from_the_practice_match_alone():
    study = making.study('bots = ["control"]\n[entries]\nopen = true', game="kitchen-v1")
    author, owner = making.user("author", study), making.user("owner", study, "organiser")
    bot = with_practice(study, author)
    matches = [stored(study, n, bot.name, bot.name, busy=0.9) for n in range(5)]
    people = [making.participant(study) for _ in range(7)]
    matches += [stored(study, 10 + n, who, "control", busy=0.4) for n, who in enumerate(people[:4])]
    assert "has that of 0" in section(author, bot) and "has that of 4" in section(owner, bot)
    assert "AUC" not in section(owner, bot) and "checked against real judges" in section(owner, bot)

    matches += [stored(study, 20 + n, who, "control", busy=0.4) for n, who in enumerate(people[4:])]
    own, organisers = section(author, bot), section(owner, bot)
    assert "from 5 matches and 5 people" in own and "from 5 matches and 7 people" in organisers
    assert "<svg" in own and "checked against real judges" in own
    assert (
        re.search(r"See ticks \d+ to \d+ of <a [^>]+>its practice match", own)
        and "See ticks" not in organisers
    )
    secrets = [match.code for match in matches] + [each.name for each in study.entrants.filter(kind="human")]
    assert not any(secret in own + organisers for secret in secrets)

    withdraw(people[0])
    assert not study.console_jobs.exists()
    assert "from 5 matches and 6 people" in section(owner, bot)


def test_an_organisers_own_bot_has_the_same_moments_on_its_page_and_in_its_viewer(monkeypatch):
    study = making.study('bots = ["control"]\n[entries]\nopen = true', game="kitchen-v1")
    bot = with_practice(study, owner := making.user("owner", study, "organiser"))
    for n in range(6):
        stored(study, n, bot.name, bot.name, busy=0.9)
        stored(study, 10 + n, making.participant(study), "control", busy=0.4)
    monkeypatch.setattr("renderer.viewer.page._film", lambda *_: b"")
    assert "from 6 matches and 6 people" in section(owner, bot)
    assert "from 6 matches and 6 people" in practice_viewer(bot, quiet)


def test_a_match_that_no_longer_plays_back_is_left_out():
    study = making.study('bots = ["control"]\n[entries]\nopen = true', game="planets-v1")
    for _ in range(5):
        match = making.match(study, making.participant(study), "control")
        keep(match, replace(replay_of(play(0, "ab", clips=1)), game="planets-v1", engine="another"))
    assert watched_for(study.entrants.get(name="control"), blind=False, progress=quiet) == []
