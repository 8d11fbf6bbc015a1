"""What recorders leave behind: AVI files, and files that were never finished."""

import io

import av
import cv2
import numpy as np
import pytest

from clips.imports import import_videos
from renderer.footage.faults import Unusable
from renderer.footage.listing import Source
from renderer.footage.recording import Recording
from tests import making
from tests.renderer.footage.filming import (
    BLUE,
    GREEN,
    GREY,
    RED,
    clock,
    converted,
    corners,
    film,
    frames,
    near,
    quarters,
)

FRAGMENTS = {"movflags": "frag_keyframe+empty_moov"}
SECONDS = 4


def record(path, codec="libx264", pixels="yuv420p", options=None, sound=False):
    """The clock at ten pictures a second. Returns the file's bytes as they were before it was finished."""
    options = {"flush_packets": "1", **(options or {})}
    with path.open("wb", buffering=0) as file, av.open(file, "w", options=options) as container:
        video = container.add_stream(codec, rate=10, options={"bf": "2"} if pixels == "yuv420p" else {})
        context = video.codec_context
        context.width, context.height, context.pix_fmt, context.gop_size = 96, 64, pixels, 12
        context.thread_count, context.qmax = 1, 2 if codec == "mpeg4" else context.qmax
        audio = container.add_stream("aac", rate=8000, layout="mono") if sound else None
        for number in range(10 * SECONDS):
            frame = av.VideoFrame.from_ndarray(clock(100 * number), format="rgb24").reformat(format=pixels)
            frame.pts = number
            container.mux(video.encode(frame))
            if audio:
                silence = av.AudioFrame.from_ndarray(np.zeros((1, 800), np.float32), "fltp", "mono")
                silence.sample_rate, silence.pts = 8000, 800 * number
                container.mux(audio.encode(silence))
        container.mux(video.encode(None))
        return path.read_bytes()


def keeps_time(recording, start):
    shown = [(time, frame.to_ndarray(format="rgb24").mean()) for time, frame in recording.pictures(start)]
    assert shown[0][0] == pytest.approx(start, abs=0.1)
    exact = shown[:-1] if recording.is_unfinished else shown  # those just before the last may be lost
    assert near([level for _, level in exact], [50 * time for time, _ in exact], 4)
    assert shown[-1][0] + 0.1 == pytest.approx(recording.seconds, abs=0.06)


@pytest.mark.parametrize(("fourcc", "size"), [("MJPG", (96, 64)), ("XVID", (96, 64)), ("XVID", (1080, 720))])
def test_opencvs_avi_keeps_its_colours(tmp_path, fourcc, size):
    writer = cv2.VideoWriter(str(path := tmp_path / "a.avi"), cv2.VideoWriter.fourcc(*fourcc), 10, size)
    for _ in range(10):
        writer.write(quarters(*size)[..., ::-1].copy())
    writer.release()
    clip = converted(path)
    assert (clip.seconds, clip.facts["rate"], clip.facts["unfinished"]) == (1, 10, False)
    assert near(corners(frames(clip)[5]), [RED, GREEN, BLUE, GREY])


@pytest.mark.parametrize(
    ("codec", "pixels"),
    [
        ("libx264", "yuv420p"),
        ("mpeg4", "yuv420p"),
        ("mjpeg", "yuvj422p"),
        ("rawvideo", "bgr24"),
        ("huffyuv", "yuv422p"),
    ],
)
def test_an_avi_keeps_time_though_it_stores_none(tmp_path, codec, pixels):
    record(path := tmp_path / "a.avi", codec, pixels)
    recording = Recording(io.BytesIO(path.read_bytes()))
    assert recording.seconds == pytest.approx(SECONDS)
    for start in (0, 1.2, 2.3, 3.9):
        keeps_time(recording, start)


def test_an_avi_with_dropped_pictures_keeps_time(tmp_path):
    path = film(
        tmp_path / "a.avi", [*range(0, 1000, 100), *range(1000, 3001, 500)], clock, "mjpeg", "yuvj420p"
    )
    shown = Recording(io.BytesIO(path.read_bytes())).pictures(1.5)
    assert [round(time, 2) for time, _ in shown] == [1.5, 2, 2.5, 3]


@pytest.mark.parametrize(
    ("name", "how"),
    [
        ("a.mkv", {"options": {"cluster_time_limit": "1000"}, "sound": True}),
        ("a.webm", {"codec": "libvpx", "options": {"live": "1", "cluster_time_limit": "1000"}}),
        ("a.mp4", {"options": FRAGMENTS}),
        ("a.mov", {"options": {"movflags": "frag_keyframe"}, "sound": True}),
        ("a.avi", {"codec": "mpeg4"}),
        ("a.avi", {"codec": "mjpeg", "pixels": "yuvj420p"}),
    ],
)
def test_an_unfinished_recording_is_read_wherever_it_breaks_off(tmp_path, name, how):
    left = record(tmp_path / name, **how)
    ends = range(len(left) - 1, len(left) - 700, -23)
    recordings = [Recording(io.BytesIO(left[:end])) for end in ends]
    assert sum(each.is_unfinished for each in recordings) > len(ends) / 2
    for recording in recordings:
        assert 1 < recording.seconds <= SECONDS
        keeps_time(recording, 1)


@pytest.mark.parametrize("movflags", ["frag_keyframe+empty_moov+dash+global_sidx", "faststart"])
def test_a_finished_mp4_that_was_cut_is_still_refused(tmp_path, movflags):
    whole = film(tmp_path / "a.mp4", range(0, 4000, 100), clock, options={"movflags": movflags}).read_bytes()
    with pytest.raises(Unusable, match="truncated"):
        Recording(io.BytesIO(whole[: whole.rindex(b"mdat") + 20]))


def test_a_recording_that_broke_off_before_its_pictures_is_refused(tmp_path):
    with pytest.raises(Unusable, match="truncated"):
        Recording(io.BytesIO(record(tmp_path / "a.mkv")[:200]))


@pytest.mark.django_db
def test_the_import_warns_once_of_each_unfinished_file(tmp_path):
    path = tmp_path / "a.mp4"
    path.write_bytes(record(path, options=FRAGMENTS)[:-5])
    study = making.study("clips = { size = [96, 64], rate = 10, seconds = 2 }", game="external")
    sources = [Source(2 + start, "a.mp4", path, (("a", "bot"),), start=start) for start in (0, 1)]
    (warning,) = import_videos(study, sources, lambda *_: None).warnings
    assert warning.startswith("Row 2, 'a.mp4': the recording breaks off after 3.")
    assert [clip.seconds for clip in study.clips.all()] == [2, 2]
