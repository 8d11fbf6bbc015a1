from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.core.files.base import ContentFile
from django.utils import timezone

from clips.files import link, store
from clips.models import Job
from judging.ballots import recount
from studies.recruits import Entry, enlist
from surveys.models import Response
from tests import making

ODD_TEXT = 'a\ttab, a\nline, \\N, "quotes", 100% and \N{SNOWMAN}\N{LINE SEPARATOR}\N{ROBOT FACE}'


@pytest.fixture
def world(transactional_db, settings, tmp_path):
    """A made-up site with a little of everything, in a data folder of its own."""
    settings.DATA_FOLDER = tmp_path / "own"
    settings.MEDIA_ROOT = settings.DATA_FOLDER / "files"
    settings.DATA_FOLDER.mkdir()
    study = making.study()
    author, player = making.user("ann", study), making.participant(study)
    making.build(study, author)
    enlist(player, Entry("PANEL-1"))
    study.links.create(batch=1, used=True)
    study.listed_ids.create(panel_id="WAITING-1", erase_at=timezone.now() + timedelta(days=1))
    played = making.trial(player, "casual", "bot", tags=[[1.5, "bot"]])
    own, other = making.clip(study, of=played.seat.match), making.clip(study, "casual", "scripted")
    making.vote(other, "both", player, watched=0.1 + 0.2).tells.create(position=1, words=ODD_TEXT)
    making.vote(own, "player1")
    response = Response.objects.create(participant=player, instrument="any", version=1, moment="end")
    response.answers.create(item="words", value=ODD_TEXT)
    upload = store("uploads", "", ContentFile(b"file\n"))
    link([upload])
    study.imports.create(
        user=author,
        listing="list.csv",
        files={"list.csv": upload},
        state=Job.State.FAILED,
        due=timezone.now(),
    )
    recount(study)
    return SimpleNamespace(study=study, author=author, player=player, own=own, other=other)
