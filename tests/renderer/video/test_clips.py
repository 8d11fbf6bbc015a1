"""The video that a judge gets."""

import io
import struct
import tempfile
from dataclasses import replace
from itertools import cycle, islice

import av
import cv2
import numpy as np
import pytest

from benchmarks.recording.likeness import likeness
from humanness.arena.duel import rules
from humanness.arena.errors import SetupError
from humanness.process.supervisor import MatchFailed
from renderer import jobs
from renderer.video.compose import BATCH, LABEL_COLOURS, LABEL_HEIGHT, backdrop, clip_size, side_by_side
from renderer.video.cut import cut
from renderer.video.encode import write_mp4
from renderer.video.settings import x264_options
from tests.humanness.arena.apart import apart
from tests.renderer.video.colours import coloured_both_ways
from tests.renderer.video.scenes import death_under_two_names, original_frames

WIDTH, HEIGHT = rules.CLIP_SIZE
MATCH = jobs.MatchSpec(rules.ID, ("scripted", "control"), 1, 12, "cloister")
SECONDS = 2


@pytest.fixture(scope="module")
def recording():
    return jobs.play_and_draw(MATCH, jobs.ClipSpec((0, 1), SECONDS, encoding="small"))


def pictures(video):
    with av.open(io.BytesIO(video.mp4)) as container:
        return np.array([frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)])


def views(video):
    frames = pictures(video)[::10, LABEL_HEIGHT:].astype(int)
    return np.split(frames, frames.shape[2] // WIDTH, axis=2)


def difference(a, b):
    return np.abs(a - b).mean()


def boxes(mp4):
    found = {}
    while mp4:
        size, name = struct.unpack(">I4s", mp4[:8])
        found[name.decode()], mp4 = mp4[8:size], mp4[size:]
    return found


def describe(mp4):
    """All that a file holds besides its pictures and their sizes."""
    with av.open(io.BytesIO(mp4)) as container:
        [stream] = container.streams
        encoder_note = mp4[mp4.index(b"x264") :].partition(b"\0")[0]
        return (
            list(boxes(mp4)),
            container.metadata,
            stream.metadata,
            stream.codec_context.extradata,
            container.duration,
            encoder_note,
        )


def test_it_is_h264_that_a_browser_can_start_before_it_has_all_of_it(recording):
    _, video = recording
    order = list(boxes(video.mp4))
    assert order.index("moov") < order.index("mdat")
    with av.open(io.BytesIO(video.mp4)) as container:
        [stream] = container.streams
        assert (stream.codec_context.name, stream.codec_context.pix_fmt) == ("h264", "yuv420p")
        assert (stream.width, stream.height) == (2 * WIDTH, HEIGHT + LABEL_HEIGHT)
        assert container.duration / av.time_base == pytest.approx(SECONDS) == video.seconds
    assert len(pictures(video)) == SECONDS * rules.TICK_RATE


def test_the_small_encoding_is_as_faithful_as_the_quick_one_in_fewer_bytes(recording, tmp_path):
    frames, found = apart(original_frames, recording[0], (0,), 4), {}
    for encoding in "quick", "small":
        write_mp4(
            path := tmp_path / "clip.mp4", frames, clip_size(rules.CLIP_SIZE, 1), 35, x264_options(encoding)
        )
        found[encoding] = path.stat().st_size, likeness(path, frames.__getitem__, LABEL_HEIGHT)
    assert found["small"][0] <= 0.65 * found["quick"][0]
    assert found["small"][1] > found["quick"][1] - 0.0005  # equal to three decimals


def test_the_largest_clip_is_within_what_an_old_phone_decodes():
    replay = jobs.play(jobs.MatchSpec("bases-v1", ("control", "control"), 1, 2))
    video = jobs.draw(replay.to_bytes(), jobs.ClipSpec((0, 1), 1, view_width=800, encoding="small"))
    with av.open(io.BytesIO(video.mp4)) as container:
        codec = container.streams.video[0].codec_context
        assert (codec.width, codec.height, codec.profile) == (1600, 850, "High") and codec.level <= 40


def test_it_starts_where_the_rule_says(recording):
    replay, video = recording
    ticks = cut(replay.contact, SECONDS * rules.TICK_RATE, rules.TICK_RATE)
    assert 0 < video.start == ticks.start / rules.TICK_RATE


def test_each_view_is_labelled(recording):
    bands = np.split(pictures(recording[1])[-1, :LABEL_HEIGHT], 2, axis=1)
    lettering = []
    for band, colour in zip(bands, LABEL_COLOURS, strict=True):
        assert np.median(band, axis=(0, 1)) == pytest.approx(colour, abs=8)
        lettering.append(band.mean(axis=2) > 180)
        assert lettering[-1].sum() > 150
    assert (lettering[0] ^ lettering[1]).sum() > 20


def test_a_one_player_clip_shows_the_seat_that_was_asked_for(recording):
    replay, video = recording
    left, right = views(video)
    [alone] = views(jobs.draw(replay.to_bytes(), jobs.ClipSpec((1,), SECONDS)))
    assert difference(alone, right) < 6 < difference(alone, left)


def test_the_chase_view_is_another_picture_of_the_same_moment(recording):
    replay, video = recording
    chase = jobs.draw(replay.to_bytes(), jobs.ClipSpec((0,), SECONDS, "chase"))
    assert (chase.start, chase.seconds) == (video.start, video.seconds)
    assert difference(views(chase)[0], views(video)[0]) > 10


def test_nothing_but_the_pictures_differs_between_bots(recording):
    _, video = recording
    others = jobs.MatchSpec(rules.ID, ("casual", "casual"), 2, SECONDS)
    _, other = jobs.play_and_draw(others, jobs.ClipSpec((1, 0), SECONDS, encoding="small"))
    assert describe(video.mp4) == describe(other.mp4)
    assert "creation_time" not in describe(video.mp4)[1]
    for word in (b"scripted", b"control", b"casual", b"cloister", b"humanness"):
        assert word not in video.mp4 + other.mp4


def test_no_frame_shows_a_name_even_while_dead():
    deaths, differing = apart(death_under_two_names)
    assert deaths > 0 and differing == 0


def test_playback_has_the_colours_that_the_engine_would_give():
    colours, differing = apart(coloured_both_ways)
    assert colours > 50 and differing == 0


def test_a_faster_clip_shows_later_moments_of_the_same_match(recording):
    replay, _ = recording
    usual, fast = (
        pictures(jobs.draw(replay.to_bytes(), jobs.ClipSpec((0,), 12 / speed, speed=speed))).astype(np.int16)
        for speed in (3, 6)
    )
    assert len(usual) == 2 * len(fast) == 4 * rules.TICK_RATE
    assert difference(fast, usual[1::2]) < 6 < difference(fast, usual[: len(fast)])


@pytest.mark.parametrize("count", [1, BATCH, 2 * BATCH + 3])
@pytest.mark.parametrize("seats", [1, 2])
def test_composing_gives_each_view_in_its_place_and_order(seats, count):
    size = width, height = 70, 38
    sources = np.random.default_rng(0).integers(0, 256, (seats, count, height, width, 3), np.uint8)
    composed = [frame.copy() for frame in side_by_side(sources, size)]
    canvas = backdrop(size, seats)
    for frame, shown in zip(composed, sources.swapaxes(0, 1), strict=True):
        canvas[LABEL_HEIGHT:] = np.hstack(shown)
        expected = cv2.cvtColor(canvas, cv2.COLOR_RGB2YUV_I420)
        if seats == 2:
            expected[: len(canvas), width - 1 : width + 1] = 16
        assert np.array_equal(frame, expected)


def test_views_of_unequal_length_or_the_wrong_size_are_refused():
    picture = np.zeros((8, 16, 3), np.uint8)
    with pytest.raises(ValueError, match="differ in length"):
        list(side_by_side([[picture] * BATCH, [picture] * (BATCH + 1)], (16, 8)))
    with pytest.raises(ValueError, match="has the shape"):
        list(side_by_side([[picture]], (16, 10)))


def test_the_encoder_is_done_with_a_frame_before_it_takes_the_next(tmp_path):
    frame, shades = np.full((48, 32), 128, np.uint8), range(20, 220, 5)

    def reused():
        for shade in shades:
            frame[:32] = shade
            yield frame

    write_mp4(tmp_path / "clip.mp4", reused(), (32, 32), 20, x264_options("small"))
    with av.open(tmp_path / "clip.mp4") as container:
        seen = [picture.to_ndarray()[:32].mean() for picture in container.decode(video=0)]
    assert seen == pytest.approx(shades, abs=2)


def test_20_seconds_of_noise_stay_under_4_mb(tmp_path):
    size = clip_size(rules.CLIP_SIZE, 2)
    noise = np.random.default_rng(0).integers(0, 256, (20, size[1] * 3 // 2, size[0]), np.uint8)
    write_mp4(tmp_path / "noise.mp4", islice(cycle(noise), 20 * rules.TICK_RATE), size, rules.TICK_RATE)
    assert (tmp_path / "noise.mp4").stat().st_size < 4_000_000


def test_a_replay_that_plays_back_differently_gives_no_clip(recording):
    replay, _ = recording
    astray = replace(replay, data=replay.data | {"checkpoints": [[[0, 0], [0, 0]]] * 12})
    with pytest.raises(MatchFailed, match="left the recorded match"):
        jobs.draw(astray.to_bytes(), jobs.ClipSpec((0,), SECONDS))


@pytest.mark.parametrize(
    "clip",
    [jobs.ClipSpec((0, 2), 2), jobs.ClipSpec((), 2), jobs.ClipSpec((0,), 0), jobs.ClipSpec((0,), 2, "top")],
)
def test_an_impossible_clip_is_refused_before_playing(clip):
    with pytest.raises(SetupError):
        jobs.play_and_draw(MATCH, clip)


def test_the_folder_for_temporary_files_may_have_a_long_name_with_spaces(tmp_path, monkeypatch):
    (folder := tmp_path / ("a long name " * 15).strip()).mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    match = jobs.MatchSpec("duel-v1", ("casual", "casual"), 1, 2)
    assert jobs.play_and_draw(match, jobs.ClipSpec((0,), 1))[1].seconds == 1
