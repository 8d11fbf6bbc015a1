"""The kitchen's measures on a bot's page and in the report. The "people" here are scripts."""

import random
import re

import pytest
from django.utils.html import strip_tags

from clips.models import Playstyle
from humanness.arena.kitchen.game import GAME
from humanness_site.workflows.reporting import report_of
from tests import jobs, making
from tests.humanness.arena.kitchen.staging import run, staged


@pytest.mark.django_db
def test_a_bot_is_compared_with_people_and_nobody_is_said_to_win():
    study, dice = making.study('bots = ["control"]', game=GAME.id), random.Random(1)
    for _ in range(6):
        orders = [dice.choices(letters, k=400) for letters in ("nsewu......", "nsewu")]
        measured = GAME.measure(run(staged(), *orders).finish())
        for seat in making.match(study, "person", "control", origin="live").seats.all():
            Playstyle.objects.create(seat=seat, entrant=seat.entrant, measures=measured[seat.index])
    owner = making.signed_in(making.user("owner", study, "organiser"))
    page = jobs.page(owner, study.entrants.get(name="control").get_absolute_url()).text
    on_page = page.partition('id="playstyle"')[2].partition("</section>")[0]
    in_report = report_of(study).partition("Playstyle</h2>")[2].partition("<h2")[0]
    for section in map(strip_tags, (on_page, in_report)):
        assert "Time spent still" in section and "usual range" in section
        assert not re.search(r"\b(wins?|won|winner|opponents?|nan)\b", section, re.I)
