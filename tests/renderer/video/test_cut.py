"""The cutting rule."""

from hypothesis import given, settings
from hypothesis import strategies as st

from renderer.video.cut import cut


def test_the_clip_is_where_the_players_meet():
    assert cut([0] * 30 + [1] * 20 + [0] * 50, 20, 10) == range(30, 50)


def test_of_equal_stretches_the_latest_wins():
    assert cut([0] * 100, 20, 10) == range(80, 100)


def test_a_short_match_is_shown_whole():
    assert cut([0, 1, 0], 20, 10) == range(3)


@settings(database=None, deadline=None, derandomize=True)
@given(st.lists(st.integers(0, 1), min_size=12), st.integers(1, 12))
def test_no_stretch_from_a_whole_second_holds_more_contact(contact, ticks):
    clip = cut(contact, ticks, 3)
    assert len(clip) == ticks and clip.start % 3 == 0 and clip.stop <= len(contact)
    rivals = (sum(contact[start : start + ticks]) for start in range(0, len(contact) - ticks + 1, 3))
    assert sum(contact[clip.start : clip.stop]) == max(rivals)
