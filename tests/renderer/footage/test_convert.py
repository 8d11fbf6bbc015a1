import io
from dataclasses import replace
from fractions import Fraction

import av
import pytest

from tests.renderer.footage.filming import (
    BLACK,
    BLUE,
    GREEN,
    GREY,
    RED,
    SHAPE,
    clock,
    converted,
    corners,
    film,
    frames,
    near,
    quarters,
)


def full_709(stream):
    stream.codec_context.colorspace, stream.codec_context.color_range = 1, 2


@pytest.mark.parametrize(
    ("name", "how"),
    [
        ("a.mov", {"codec": "prores_ks", "pixels": "yuv422p10le"}),
        ("a.mkv", {"codec": "ffv1", "draw": lambda _: quarters(97, 65), "times": range(5000, 6000, 100)}),
        ("a.webm", {"codec": "libvpx", "options": {"live": "1"}}),
        ("a.mp4", {"prepare": full_709, "colours": {"dst_colorspace": "ITU709", "dst_color_range": "JPEG"}}),
    ],
)
def test_any_source_gives_the_same_kind_of_clip(tmp_path, name, how):
    clip = converted(film(tmp_path / name, **how))
    assert (clip.seconds, len(frames(clip)), clip.facts["rate"]) == (1, 10, 10)
    assert near(corners(frames(clip)[5]), [RED, GREEN, BLUE, GREY])
    assert b"secret" not in clip.mp4
    assert clip.mp4.index(b"moov") < clip.mp4.index(b"mdat")
    with av.open(io.BytesIO(clip.mp4)) as container:
        (stream,) = container.streams
        codec = stream.codec_context
        assert (codec.name, codec.pix_fmt, codec.width, codec.height) == ("h264", "yuv420p", 96, 64)
        assert (stream.average_rate, codec.colorspace, codec.color_primaries, codec.color_trc) == (
            10,
            6,
            2,
            2,
        )


@pytest.mark.parametrize(
    ("turn", "expected", "size"),
    [
        ((90,), [GREEN, GREY, RED, BLUE], (64, 96)),
        ((-90,), [BLUE, RED, GREY, GREEN], (64, 96)),
        ((0, True), [GREEN, RED, GREY, BLUE], (96, 64)),
    ],
)
def test_a_turned_source_comes_out_upright(tmp_path, turn, expected, size):
    clip = converted(film(tmp_path / "a.mp4", prepare=lambda stream: stream.set_display_rotation(*turn)))
    assert near(corners(frames(clip)[0]), expected)
    assert (clip.facts["width"], clip.facts["height"]) == size


def test_wide_pixels_are_stretched_and_letterboxed(tmp_path):
    def widen(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(2)

    clip = converted(film(tmp_path / "a.mp4", prepare=widen))
    assert clip.facts["width"] == 192
    assert near(frames(clip)[0][[8, 24, 40, 56], 20], [BLACK, RED, BLUE, BLACK])


def test_hdr_keeps_its_hues_and_loses_its_tags(tmp_path):
    def hlg(stream):
        context = stream.codec_context
        context.colorspace, context.color_primaries, context.color_trc = 9, 9, 18

    clip = converted(film(tmp_path / "a.mkv", codec="ffv1", pixels="yuv420p10le", prepare=hlg))
    assert clip.facts["hdr"]
    assert [colour.argmax() for colour in corners(frames(clip)[0])[:3]] == [0, 1, 2]
    with av.open(io.BytesIO(clip.mp4)) as container:
        assert container.streams.video[0].codec_context.color_trc == 2


def test_masks_and_the_crop_are_shares_of_the_source(tmp_path):
    shape = replace(SHAPE, crop=(0, 0, 1, 0.5), masks=((0.5, 0, 0.75, 0.5),))
    frame = frames(converted(film(tmp_path / "a.mp4"), shape))[0]
    assert near(frame[32, [20, 60, 84]], [RED, BLACK, GREEN])
    assert near(frame[56, 20], BLACK)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_a_variable_rate_keeps_time_from_the_start(tmp_path, name):
    times = [*range(0, 2000, 20), *range(2000, 5000, 200)]
    clip = converted(film(tmp_path / name, times, clock), start=1.4)
    expected = [time if time < 2000 else time // 200 * 200 for time in range(1400, 3400, 100)]
    assert near([frame.mean() for frame in frames(clip)], [time / 20 for time in expected], 4)
    assert clip.seconds == 2
    assert clip.facts["seconds"] == pytest.approx(3.5, abs=0.15)


@pytest.mark.parametrize("suffix", ["mp4", "mkv"])
def test_a_title_that_is_not_utf_8_does_no_harm(tmp_path, suffix):
    path = film(tmp_path / f"old.{suffix}")
    path.write_bytes(path.read_bytes().replace(b"secret-bot", "déjà-joué!".encode("latin-1")))
    assert near(corners(frames(converted(path))[0]), [RED, GREEN, BLUE, GREY])
