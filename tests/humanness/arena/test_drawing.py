import numpy as np
import pytest

from humanness.arena.drawing import Sprite, paste


@pytest.mark.parametrize(
    ("left", "top", "covered"), [(3, 3, 12), (-1, -2, 3), (8, 9, 2), (-9, 3, 0), (3, 20, 0)]
)
def test_a_sprite_is_cut_off_at_the_frames_edge(left, top, covered):
    frame, cover = np.zeros((10, 10, 3), np.uint8), np.ones((3, 4), np.float32)
    paste(frame, Sprite(np.full((3, 4, 3), 200, np.uint8), cover, 1 - cover), left, top)
    assert np.count_nonzero(frame[..., 0]) == covered
