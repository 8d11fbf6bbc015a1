import pytest

from renderer.footage.shape import Shape
from renderer.footage.source_differences import visible_differences

SHAPE = Shape(960, 540, 30, 20)
USUAL = {"width": 1920, "height": 1080, "rate": 60, "seconds": 45, "hdr": False}


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"seconds": 12}, "videos of a person last 20 s, and videos of a bot last 12 s"),
        ({"width": 1440}, "by shape"),
        ({"rate": 15}, "by frame rate"),
        ({"width": 640, "height": 360}, "by resolution"),
        ({"hdr": True}, "by colour"),
    ],
)
def test_what_survives_conversion_is_named(change, words):
    (warning,) = visible_differences([(["human"], USUAL), (["bot"], USUAL | change)], SHAPE)
    assert words in warning


def test_what_conversion_hides_is_not():
    other = {"width": 1280, "height": 720, "rate": 29.97, "seconds": 21}
    assert visible_differences([(["human"], USUAL), (["control"], other)], SHAPE) == []


def test_groups_that_vary_alike_give_nothing_away():
    entries = [([kind], USUAL | {"seconds": seconds}) for kind in ("human", "bot") for seconds in (5, 10, 30)]
    assert visible_differences(entries, SHAPE) == []


def test_one_of_each_is_compared_with_two_bots():
    (warning,) = visible_differences(
        [(["bot", "human"], USUAL), (["bot", "bot"], USUAL | {"rate": 20})], SHAPE
    )
    assert "videos of two bots show 20 pictures a second" in warning


def test_a_person_who_is_always_on_one_side_is_named():
    entries = [(["bot", "human"], USUAL)] * 4
    (warning,) = visible_differences(entries, SHAPE)
    assert "the person is Player 2" in warning
    assert visible_differences([*entries, (["human", "bot"], USUAL)], SHAPE) == []
