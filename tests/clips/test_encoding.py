"""All of a study's clips are encoded alike, whichever release made the first."""

import io
import json

import av
import pytest
from django.core.files.storage import default_storage

from clips import recording
from clips.cutting import order_clips
from clips.imports import import_videos
from clips.leases import claim
from clips.models import Clip
from humanness.scoring.errors import InputError
from humanness_site.workflows.lifecycle import open_study, revise_study, start_pilot
from renderer import jobs
from renderer.footage.listing import Source
from studies.files import parse_study
from studies.models import Study
from tests import making

pytestmark = pytest.mark.django_db
VIDEOS = "clips = { size = [64, 64], rate = 10, seconds = 1 }"
KITCHEN = 'bots = ["control", "planner"]\nclips.seconds = 1\n'


@pytest.fixture(autouse=True)
def media(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "media"


def as_first_released(study):
    values = json.loads(study.settings)
    del values["clips"]["encoding"], values["clips"]["view_width"]
    Study.objects.filter(pk=study.pk).update(settings=json.dumps(values))
    return Study.objects.get(pk=study.pk)


def revised(study, settings):
    text = making.study_text(settings, game=study.protocol.game)
    return revise_study(study, parse_study(text.encode(), "test.toml", None))


def video_of(study):
    with default_storage.open(study.clips.exclude(video="").latest("pk").video.name) as file:
        return file.read()


def drawn(study):
    match = making.match(study, "control", "planner", map_name="cramped-room")
    replay = jobs.play(jobs.MatchSpec("kitchen-v1", ("control", "planner"), 1, 180, match.map))
    match.replay = default_storage.save("replays/real.replay", io.BytesIO(replay.to_bytes()))
    match.save()
    order_clips(match)
    clip = match.clips.first()
    recording.draw(clip, claim(Clip, clip.pk))
    return video_of(study)


def imported(study, folder, name):
    path = making.video(folder / f"{name}.mp4", ord(name))
    import_videos(study, [Source(2, path.name, path, (("a", "bot"), ("b", "human")))], lambda *_: None)
    return video_of(study)


def test_a_new_study_has_small_clips_of_the_width_that_it_chose():
    mp4 = drawn(making.study(f"{KITCHEN}clips.view_width = 640", game="kitchen-v1"))
    with av.open(io.BytesIO(mp4)) as container:
        assert next(container.decode(video=0)).to_ndarray(format="rgb24").shape == (394, 640, 3)
    assert b"crf=25.2" in mp4


def test_an_open_study_of_the_first_release_keeps_its_encoding_its_size_and_its_settings():
    study = as_first_released(making.study(KITCHEN, game="kitchen-v1"))
    assert b"crf=28.0" in drawn(study) and study.protocol.clips.view_width == 416
    assert Study.objects.get().settings == study.settings


@pytest.mark.parametrize("prepare", [lambda study: study, start_pilot])
def test_so_does_one_with_clips_that_is_revised_and_opened_later(prepare, tmp_path):
    study = as_first_released(prepare(making.draft(VIDEOS, game="external")))
    assert b"crf=28.0" in imported(study, tmp_path, "a")
    study.videos.update(original="")  # which that release did not keep
    with pytest.raises(InputError, match="needs every video to be converted again"):
        revised(study, VIDEOS.replace(" }", ', encoding = "small" }'))
    study = open_study(revised(study, f"{VIDEOS}\njudging.clips = 3"))
    assert b"crf=28.0" in imported(study, tmp_path, "b")


def test_one_without_clips_takes_the_default_when_it_is_revised(tmp_path):
    study = revised(as_first_released(making.draft(VIDEOS, game="external")), VIDEOS)
    assert b"crf=25.2" in imported(study, tmp_path, "a")
