from queue import Empty

import pytest

from benchmarks.growth.file_queue import channel_in


def test_each_message_is_taken_once_and_in_order(tmp_path):
    one, other = channel_in(tmp_path), channel_in(tmp_path)
    for n in range(4):
        one._put("clips", n)
    one._put("matches", "apart")
    assert [one._get("clips"), other._get("clips"), one._get("clips")] == [0, 1, 2]
    other._put("clips", 4)
    assert (one._size("clips"), one._size("builds")) == (2, 0)
    assert [one._get("clips"), one._get("clips")] == [3, 4]
    with pytest.raises(Empty):
        other._get("clips")
    one._put("clips", 5)
    assert (one._purge("clips"), one._size("clips"), other._get("matches")) == (1, 0, "apart")


def test_the_folder_is_listed_once_for_all_that_wait(tmp_path, monkeypatch):
    channel = channel_in(tmp_path)
    for n in range(3):
        channel._put("clips", n)
    assert channel._get("clips") == 0
    monkeypatch.delattr(type(channel), "_waiting")
    assert [channel._get("clips"), channel._get("clips")] == [1, 2]
