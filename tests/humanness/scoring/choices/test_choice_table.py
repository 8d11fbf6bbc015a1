import pytest

from humanness.scoring.choices.table import choices_from_rows, read_choices
from humanness.scoring.errors import InputError
from humanness.scoring.tables.reading import Hints


@pytest.mark.parametrize(
    "text",
    [
        "first,second,winner,judge,match\nx,y,first,1,m\ny,x,second,1,n\nx,y,tie,2,n\n",
        "Left;Right;Winner;Worker;Prompt\r\nx;y;Left;1;m\r\ny;x;RIGHT;1;n\r\nx;y;Tie;2;n\r\n",
        "model_a,model_b,winner,judge,match\nx,y,model_a,1,m\ny,x,model_b,1,n\nx,y,tie (bothbad),2,n\n",
        "a,b,winner,judge,match\nx,y,a,1,m\ny,x,b,1,n\nx,y,tie,2,n\n",
        "first,second,winner,judge,match\nx,y,x,1,m\ny,x,x,1,n\nx,y,tie,2,n\n",
        "first,second,winner,judge,match\nx,y,x,1,m\ny,x,second,1,n\nx,y,tie,2,n\n",
    ],
)
def test_every_spelling_is_the_same_table(write, text):
    choices = read_choices(write(text))
    assert (choices.names, choices.pair.tolist()) == (["x", "y"], [[0, 1], [1, 0], [0, 1]])
    assert (choices.outcome.tolist(), choices.judge.tolist()) == ([1, 0, 0.5], [0, 0, 1])
    assert choices.units.tolist() == [[0, 0], [1, 1], [1, 1]]


@pytest.mark.parametrize(
    ("body", "outcomes"),
    [
        ("B,A,A\nC,A,C\n", [0, 1]),  # C is no side, so these are names.
        ("B,A,A\nC,B,A\n", [1, 1]),  # A is not in the second row, so these are sides.
        ("second,tie,second\ntie,second,tie\n", [0, 0.5]),  # The standard words are never names.
    ],
)
def test_a_name_that_is_also_a_side_is_settled_by_the_column(write, body, outcomes):
    assert read_choices(write("first,second,winner\n" + body)).outcome.tolist() == outcomes


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("A,B,A,,\nB,A,A,,\n", "row 3, column 'winner': 'A' could be a side or an entrant's name"),
        ("x,y,z,,\n", "unknown winner 'z'"),
        ("x,y,,,\n", "the winner is missing"),
        ("x,,first,,\n", "column 'second': the entrant has no name"),
        ("x,x,first,,\n", "the same name"),
        ("x,y,first,bot,\ny,x,first,,human\n", "'x' is a human here, but a bot in row 2"),
        ("x,y,first,alien,\n", "unknown kind 'alien'"),
        ("x,human,first,bot,bot\n", "column 'second': people are pooled under the name 'human'"),
        ("", "a header but no choices"),
    ],
)
def test_bad_rows_are_refused_with_their_cause(write, body, cause):
    with pytest.raises(InputError, match=cause):
        read_choices(write("first,second,winner,first_kind,second_kind\n" + body))


def test_columns_can_be_named(write):
    path = write("one,two,pick\nx,y,x\n")
    with pytest.raises(InputError, match="--column"):
        read_choices(path, Hints())
    assert len(read_choices(path, Hints(["one=first", "two=second", "pick=winner"]))) == 1


def test_doubts_are_warned_of():
    row = {"first": "human", "second": "X", "winner": "tie", "judge": 1, "first_clip": 1, "second_clip": 2}
    warnings = " ".join(choices_from_rows([row, row, row | {"second": "x", "second_clip": ""}]).warnings)
    assert all(
        words in warnings
        for words in ("'human' has no kind", "Row 2 has the same", "look alike", "Row 3 names no match")
    )


def test_clips_in_place_of_entrants_are_refused():
    with pytest.raises(InputError, match="1,002 entrants"):
        choices_from_rows({"first": f"a{n}", "second": f"b{n}", "winner": "tie"} for n in range(501))
