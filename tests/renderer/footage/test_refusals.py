import io
import signal
import subprocess
import sys

import psutil
import pytest
from PIL import Image

from humanness.process import wire
from humanness.process.supervisor import Child
from humanness.scoring.errors import InputError
from renderer.footage import limits
from renderer.footage.structure import Ending, extent_of
from tests.renderer.footage.filming import converted, film, quarters


def refusal(path, **more):
    with pytest.raises(InputError) as caught:
        converted(path, **more)
    assert str(caught.value).startswith(f"Row 7, '{path.name}': ")
    return str(caught.value)


def test_missing_empty_and_huge_files(tmp_path, monkeypatch):
    path = tmp_path / "a.mp4"
    assert "missing" in refusal(path)
    path.touch()
    assert "empty" in refusal(path)
    monkeypatch.setattr(limits, "MAX_BYTES", 100)
    assert "The limit is" in refusal(film(path))


@pytest.mark.parametrize(
    ("name", "how"),
    [
        ("a.mp4", {}),
        ("a.mp4", {"options": {"movflags": "+faststart"}}),
        ("a.mkv", {}),
        ("a.avi", {"codec": "mpeg4"}),
    ],
)
def test_a_cut_is_noticed_in_every_container(tmp_path, name, how):
    with film(tmp_path / name, **how).open("r+b") as file:
        assert extent_of(file).ending is Ending.WHOLE
        file.truncate(file.seek(0, 2) - 5)
        assert extent_of(file).ending is Ending.TRUNCATED


def test_a_truncated_file(tmp_path):
    path = film(tmp_path / "a.mp4")
    path.write_bytes(path.read_bytes()[:900])
    assert "truncated" in refusal(path)


def test_a_script_that_names_another_video(tmp_path):
    (tmp_path / "a.mp4").write_text(f"ffconcat version 1.0\nfile '{film(tmp_path / 'b.mp4')}'\n")
    assert "not an MP4" in refusal(tmp_path / "a.mp4")


def test_still_pictures(tmp_path):
    Image.fromarray(quarters()).save(tmp_path / "a.mp4", "png")
    assert "not an MP4" in refusal(tmp_path / "a.mp4")
    assert "still picture" in refusal(film(tmp_path / "b.mp4", [0]))


def test_a_start_past_the_end(tmp_path):
    assert "past the end. The video lasts 1.00 s" in refusal(film(tmp_path / "a.mp4"), start=1)


def test_a_video_past_the_limit_of_length(tmp_path):
    assert "hours. The limit is 24" in refusal(
        film(tmp_path / "a.mkv", [0, 100, 25 * 3600_000], codec="ffv1")
    )


def test_the_limit_of_wall_time(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "wall_seconds", lambda _: 0)
    assert "longer than the limit" in refusal(film(tmp_path / "a.mp4"))


def test_an_abort_leaves_no_process(tmp_path):
    decoders = []

    def abort():
        decoders.extend(set(psutil.Process().children()) - before)
        raise KeyboardInterrupt

    before = set(psutil.Process().children())
    with pytest.raises(KeyboardInterrupt):
        converted(film(tmp_path / "a.mp4"), progress=abort)
    assert [decoder.is_running() for decoder in decoders] == [False]


def test_a_confined_process_opens_no_file(tmp_path):
    (tmp_path / "other").write_text("other")
    script = (
        "from renderer.footage.confine import confine\nprint(confine(1 << 32, 60), flush=True)\nopen('other')"
    )
    result = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    if "Landlock" in result.stdout:
        pytest.skip("This system has no Landlock.")
    assert "PermissionError" in result.stderr


@pytest.mark.parametrize(
    "sent",
    [
        wire.LENGTHS.pack(2**31, 0),
        wire.LENGTHS.pack(2, 2**31),
        wire.pack({"type": "frame", "repeats": 1}, b"short"),
        wire.pack({"type": "done"}),
    ],
)
def test_nonsense_from_the_decoder(tmp_path, monkeypatch, sent):
    stream = io.BytesIO(sent)
    monkeypatch.setattr(Child, "read", lambda self, size, waiting: stream.read(size))
    assert "the decoder failed on it" in refusal(film(tmp_path / "a.mp4"))


def test_the_limit_of_cpu_time_is_named(tmp_path):
    def use_it_up():
        for decoder in set(psutil.Process().children()) - before:
            decoder.send_signal(signal.SIGXCPU)

    before = set(psutil.Process().children())
    assert "seconds of CPU time" in refusal(film(tmp_path / "a.mp4"), progress=use_it_up)
