import json

import pytest

from humanness.scoring.errors import InputError
from humanness.scoring.questionnaires.instruments import (
    Item,
    builtin_instruments,
    load_instrument,
    parse_instrument,
)
from humanness.scoring.questionnaires.responses import validate_answer

AGREE = Item("a", "likert", "?", low=-2, high=2, labels=("No!", "Disagree", "Neutral", "Agree", "Yes!"))
CODES = {"Red": "mirror", "Blue": "casual"}


def test_the_four_built_in_instruments():
    shapes = {
        name: [len(each.items_at(when)) for when in ("intake", "match", "end")]
        for name, each in builtin_instruments().items()
    }
    assert shapes == {
        "bunting": [10, 5, 3],
        "olofsson-andersson": [1, 4, 0],
        "soni-hingston": [0, 15, 5],
        "van-ham": [3, 9, 0],
    }
    assert [len(scale.items) for scale in load_instrument("soni-hingston").scales] == [5, 3, 4, 3]


@pytest.mark.parametrize("name", builtin_instruments())
def test_a_built_in_one_round_trips_and_keeps_the_opponent_hidden(name):
    instrument = load_instrument(name)
    assert parse_instrument(json.loads(json.dumps(instrument.as_dict()))) == instrument
    assert instrument.name == name and instrument.adapted_from and instrument.believability
    words = {word.strip(".,?") for item in instrument.items for word in item.text.lower().split()}
    assert not words & {"bot", "bots", "bot's", "ai"}


def test_familiarity_is_not_asked_after_the_first_match():
    instrument = load_instrument("olofsson-andersson")
    assert [len(instrument.items_at("match", number)) for number in (1, 2)] == [3, 4]
    assert instrument.items[1].points[:2] == [(1, "Certainly a program"), (2, "")]


@pytest.mark.parametrize(
    ("top", "item", "message"),
    [
        ({"format": 2}, {}, "format 2 is unknown"),
        ({"titel": "x"}, {}, "unknown key 'titel'. Did you mean 'title'"),
        ({}, {"reverse": True}, "item 1: unknown key 'reverse'. Did you mean 'reversed'"),
        ({}, {"low": "1"}, "'low' must be a whole number"),
        ({}, {"low": 5}, "high must lie above low"),
        ({}, {"labels": ["a", "b", "c"]}, "give 5 labels"),
        ({}, {"labels": ["5", "1"]}, "ambiguous"),
        ({}, {"kind": "choice"}, "two or more options"),
        ({}, {"kind": "text", "low": 1}, "a text item has no 'low'"),
        ({}, {"kind": "pick", "when": "match"}, "It can be: end"),
        ({}, {"id": "a b"}, "letters, digits"),
        ({"scales": [{"id": "s", "items": ["funn"]}]}, {}, "no item 'funn'. Did you mean 'fun'"),
        ({"scales": [{"id": "s", "items": ["fun"]}]}, {"kind": "text"}, "needs Likert items"),
        ({"believability": "s"}, {}, "believability cannot be 's'"),
        ({"items": [{"id": "a", "text": "?"}] * 2}, {}, "occurs twice"),
        ({"items": ["a"]}, {}, "must be a table"),
    ],
)
def test_mistakes_are_named(top, item, message):
    with pytest.raises(InputError, match=message):
        parse_instrument({"format": 1, "name": "x", "items": [{"id": "fun", "text": "?"} | item]} | top)


def test_files(write):
    text = 'format = 1\r\nname = "x"\r\n[[items]]\r\nid = "a"\r\ntext = "Café?"\r\n'
    assert load_instrument(write(text.encode("utf-16"), "x.toml")).items[0].text == "Café?"
    with pytest.raises(InputError, match=r"not valid TOML.*line 1"):
        load_instrument(write("format: 1", "x.toml"))
    with pytest.raises(InputError, match="Did you mean 'van-ham'"):
        load_instrument("vanham")


@pytest.mark.parametrize(
    ("item", "raw", "cells"),
    [
        (AGREE, "-2", [("mirror", "-2")]),
        (AGREE, ["agree"], [("mirror", "1")]),
        (AGREE, "4 - Agree", [("mirror", "1")]),
        (AGREE, "Neither agree nor disagree", [("mirror", "0")]),
        (Item("a", "choice", "?", "intake", options=("Yes", "No")), "no", [("", "No")]),
        (Item("a", "text", "?", optional=True), " ", []),
        (Item("a", "pick", "?", "end"), "Blue", [("", "casual")]),
        (Item("a", "order", "?", "end"), ["Blue", "Red"], [("casual", "1"), ("mirror", "2")]),
    ],
)
def test_good_answers(item, raw, cells):
    assert validate_answer(item, raw, opponent="mirror", opponents=CODES) == cells


@pytest.mark.parametrize(
    ("item", "raw"),
    [
        (AGREE, None),
        (AGREE, "3"),
        (AGREE, "0.5"),
        (AGREE, ["1", "2"]),
        (Item("a", "choice", "?", options=("Yes", "No")), "Maybe"),
        (Item("a", "text", "?", max_length=3), "four"),
        (Item("a", "pick", "?", "end"), "Green"),
        (Item("a", "order", "?", "end"), ["Red", "Red"]),
    ],
)
def test_bad_answers_are_refused_without_naming_an_opponent(item, raw):
    with pytest.raises(InputError) as refusal:
        validate_answer(item, raw, opponent="mirror", opponents=CODES)
    assert "mirror" not in str(refusal.value)
