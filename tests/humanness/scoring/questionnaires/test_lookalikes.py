"""Numbers that look like ratings, and would change a mean if they were counted as such."""

import pytest

from humanness.scoring.errors import InputError
from humanness.scoring.questionnaires.answers import read_answers
from humanness.scoring.tables.reading import Hints
from humanness.scoring.votes.table import read_votes
from tests.humanness.scoring.tables.made_up import USUAL, A, B, means, plain, said, text


def ratings(*cells):
    return text(["judge", *(f"p{n}" for n in range(len(cells)))], ["fun", *cells])


@pytest.mark.parametrize("code", [-9, -8])
def test_a_code_below_a_scale_round_zero(write, code):
    answers = read_answers(write(plain(fun=[3, code, 1, -3, -1, code])))
    assert means(answers) == {"fun": {"ada": 2, "bo": -2}}
    assert f"'{code}' in 2 cells" in answers.warnings[0]


@pytest.mark.parametrize("code", ["9 - Don’t know", "Not applicable (8)", "N/A (0)", "8 = weiß nicht"])
def test_a_label_that_declines_to_answer(write, code):
    path = write(plain(fun=[7, code, 5, 1, 3, code]))
    assert means(answers := read_answers(path)) == {"fun": USUAL}
    assert "in 2 cells" in answers.warnings[0]
    assert len(read_answers(path, hints=Hints(missing=["none"]))) == 6


def test_such_a_label_inside_the_scale_is_its_midpoint(write):
    answers = read_answers(write(ratings(3, 4, 5, "3 - Can't tell")))
    assert (len(answers), answers.warnings) == (4, [])


@pytest.mark.parametrize(
    ("scale", "codes"),
    [
        ([1, 2, 4, 6, 7], [9]),
        ([1, 2, 3, 4, 5], [8, 9]),
        ([-5, -2, 0, 3, 5], [-9]),
        ([1, 2, 3, 4, 5], ["9 - en osaa sanoa"]),
    ],
)
def test_a_digit_beyond_a_gap_is_named_with_an_option_that_works(write, scale, codes):
    path = write(ratings(*scale * 2, *codes))
    numbers = [str(code).split()[0] for code in codes]
    assert f"--missing {numbers[-1]}" in read_answers(path, hints=Hints()).warnings[0]
    assert read_answers(path, hints=Hints(missing=numbers)).frame["number"].tolist() == scale * 2


@pytest.mark.parametrize(
    "own",
    [
        ["lastpage", "startlanguage", "interviewtime", "groupTime12", "funTime"],
        ["Start time", "Completion time", "Total points", "Points - fun"],
    ],
)
def test_limesurvey_and_microsoft_forms(write, own):
    answers = read_answers(write(plain(*([name, *B, *A] for name in own))))
    assert means(answers) == {"fun": USUAL}
    assert all(repr(name) in said(answers) for name in own)
    assert len(means(read_answers(write(plain(*([name, *B, *A] for name in own[2:])))))) == len(own) - 1


def sliders(*screens):
    rows = [["subject", "trial_type", "trial_index", "opponent", "stimulus", "response"]]
    for n in range(3):
        for index, (opponent, stimulus, cells) in enumerate(screens):
            rows.append([f"s{n}", "html-slider-response", index, opponent, stimulus, cells[n]])
    return text(*zip(*rows, strict=True))


def test_jspsych_sliders_that_ask_several_questions(write):
    human, fun = "<p>How <b>human</b> was it?</p>", "Fun &amp; fair?"
    table = sliders(("ada", human, A), ("ada", fun, B), ("bo", human, B), ("bo", fun, A))
    assert means(read_answers(write(table))) == {
        "How human was it?": USUAL,
        "Fun & fair?": {"ada": 2, "bo": 6},
    }


def test_jspsych_sliders_that_name_the_opponent_are_one_question(write):
    table = sliders(("ada", "Rate ada", A), ("bo", "Rate bo", B))
    assert means(read_answers(write(table))) == {"response": USUAL}


def test_a_long_table_with_two_value_columns(write):
    path = write("judge,opponent,item,value,value\np,ada,fun,6,2\n")
    with pytest.raises(InputError, match=r"2 columns named 'value'.* --column E=NAME"):
        read_answers(path, hints=Hints())
    assert means(read_answers(path, hints=Hints(["E=other"]))) == {"fun": {"ada": 6}}


def test_a_refusal_lists_each_column_once(write):
    with pytest.raises(InputError, match="no column 'player1'") as refusal:
        read_votes(write("HITId,Input.agent,Answer.guess\nh,ada,bot\n"))
    assert str(refusal.value).count("'Answer.guess'") == 1


@pytest.mark.parametrize(
    "cells",
    [
        ["1 to 5 hours", "6 to 9 hours", "10 or more hours"],
        ["18 bis 24", "25 bis 34", "35 bis 44"],
        ["1 - take.ts", "2 - take.mp4", "3 - take.3gp"],
    ],
)
def test_ranges_and_file_names_have_no_mean(write, cells):
    assert means(read_answers(write(plain(["other", *cells * 2])))) == {"fun": USUAL}


def test_comments_that_begin_with_numbers_can_be_left_out(write):
    path = write(plain(["comment", *["1 more round", "3 kills only", "nice"] * 2]))
    with pytest.raises(InputError, match="--column D="):
        read_answers(path, hints=Hints())
    assert means(read_answers(path, hints=Hints(["D="]))) == {"fun": USUAL}


def test_a_refusal_spells_out_the_labels_of_agreement(write):
    with pytest.raises(InputError, match="strongly disagree, disagree, neither agree nor disagree"):
        read_answers(write(ratings("Agree", "Neutral", "Agre")))
