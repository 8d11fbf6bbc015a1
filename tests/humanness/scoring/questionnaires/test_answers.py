import pytest

from humanness.scoring.errors import InputError
from humanness.scoring.questionnaires.answers import answers_from_rows, read_answers
from humanness.scoring.questionnaires.instruments import load_instrument
from humanness.scoring.questionnaires.participants import Participant, read_participants
from humanness.scoring.questionnaires.scales import scale_means

VAN_HAM = load_instrument("van-ham")
WORDING = {item.id: item.text for item in VAN_HAM.items}
LONG = "judge,trial,opponent,item,value\n007,1,a,flow,6\n007,1,a,fair,1\n007,1,b,flow,4\n"
EXPECTED = {("007", "a", "flow", 6), ("007", "a", "fair", 1), ("007", "b", "flow", 4)}
FORMS = {
    "long": LONG,
    "long with labels": LONG.replace("6", "AGREE").replace("4", "Neutral").replace("fair", " Fair"),
    "decimal commas": LONG.replace(",", ";").replace("6", "6,0"),
    "wide": "Judge,Opponent,flow,fair,notes\n007,a,6,1,x\n007,b,4,NA,\n",
    "one row a person": "judge,flow [a],flow [b],fair [a]\n007,6,4,1\n",
    "google forms": f"Timestamp,Participant,Opponent,Rate these [{WORDING['flow']}],{WORDING['fair']}\n"
    "2024/01/02 3:04:05,007,a,Agree,Strongly disagree\n2024/01/02 3:14:05,007,b,Neutral,\n",
    "qualtrics": "StartDate,ResponseId,DistributionChannel,Q1,Q2,Q3_1,Q3_2\n"
    f"Start Date,Response ID,Channel,Participant,Opponent,Rate - {WORDING['flow']},Rate - {WORDING['fair']}\n"
    + ",".join(['"{""ImportId"":""x""}"'] * 7)
    + "\n2024,R_0,preview,me,a,Agree,Agree\n2024,R_1,anonymous,007,a,Agree,Strongly disagree\n"
    "2024,R_2,anonymous,007,b,Neither agree nor disagree,\n",
}
FORMS["qualtrics without import ids"] = "\n".join(
    line for line in FORMS["qualtrics"].split("\n") if "Import" not in line
)


def content(answers):
    return set(answers.frame[["judge", "opponent", "item", "number"]].itertuples(index=False, name=None))


@pytest.mark.parametrize("form", FORMS)
def test_every_layout_gives_the_same_answers(write, form):
    answers = read_answers(write(FORMS[form]), VAN_HAM)
    assert content(answers) == EXPECTED
    assert content(answers_from_rows(answers.rows(), [VAN_HAM])) == EXPECTED


def test_labels_without_an_instrument_say_how_they_were_read(write):
    answers = read_answers(write("opponent,fun\na,Agree\na,Strongly agree\nb,Disagree\n"))
    assert answers.frame["number"].tolist() == [4, 5, 2]
    assert "1 (strongly disagree) to 5" in answers.warnings[-1]


def test_an_answer_that_spells_a_header_is_not_taken_for_one(write):
    assert len(read_answers(write("fun,guess\n3,person\n4,bot\n5,bot\n"))) == 6


def test_a_table_can_name_its_built_in_instrument(write):
    with pytest.raises(InputError, match="off the scale"):
        read_answers(write("judge,opponent,instrument,item,value\nj,a,van-ham,flow,9\n"))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("j,1,a,flow,8", "row 5, column 'value': '8' is off the scale"),
        ("j,1,a,flow,sure", "row 5, column 'value': 'sure' is not on the scale"),
        ("007,1.0,a,flow,2", "row 5, column 'value': judge '007' already has .* row 2"),
        ("j,1,,flow,2", "row 5, column 'opponent'"),
        (",1,a,flow,2", "row 5, column 'judge'"),
        ("j,1,a,speed,2\nk,1,a,speed,3\nl,1,a,speed,3o", "row 7, column 'value': '3o' is not a number"),
    ],
)
def test_bad_rows_are_refused_with_their_place(write, row, message):
    with pytest.raises(InputError, match=message):
        read_answers(write(LONG + row), VAN_HAM)


def test_one_opponent_has_one_kind(write):
    with pytest.raises(InputError, match="row 3, column 'opponent_kind'"):
        read_answers(write("judge,opponent,opponent_kind,fun\nj,a,bot,1\nk,a,human,2\n"))


def test_the_wrong_instrument_is_refused(write):
    with pytest.raises(InputError, match="no item of bunting"):
        read_answers(write(LONG), load_instrument("bunting"))


def test_a_repeat_counts_once_only_within_a_trial(write):
    answers = read_answers(write(LONG + "007,1,a,flow,6\n"))
    assert (len(answers), answers.warnings) == (3, ["Row 5 repeats an earlier row, and counts once."])
    assert len(read_answers(write("judge,opponent,item,value\n" + "j,a,flow,6\n" * 2))) == 2


def rows(item, values, trial=1, **more):
    return [
        {"judge": f"j{n}", "trial": str(trial), "opponent": "a", "item": item, "value": str(value), **more}
        for n, value in enumerate(values)
    ]


def test_answering_twice_alike_does_not_narrow_an_interval():
    once = rows("fair", [2, 3, 4, 5, 6])
    for given, n in ((once, 5), (once + rows("fair", [2, 3, 4, 5, 6], trial=2), 10)):
        mean = scale_means(answers_from_rows(given, [VAN_HAM]), VAN_HAM)["a"]["fairness"]
        assert mean == pytest.approx({"n": n, "mean": 4, "low": 4 - 1.963, "high": 4 + 1.963}, abs=1e-3)


def test_a_scale_reverses_items_and_needs_half_of_them():
    given = rows("predictable", [2, 1]) + rows("adaptive", [4])
    means = scale_means(answers_from_rows(given, [VAN_HAM]), VAN_HAM)
    assert means == {"a": {"intelligence": {"n": 1, "mean": 5, "low": None, "high": None}}}
    assert scale_means(answers_from_rows([], [VAN_HAM]), VAN_HAM) == {}


def test_two_instruments_may_share_an_item_id():
    both = [load_instrument("bunting"), load_instrument("olofsson-andersson")]
    given = rows("humanness", [2], instrument="bunting") + rows("humanness", [9], instrument=both[1].name)
    answers = answers_from_rows(given, both)
    assert [scale_means(answers, each)["a"]["humanness"]["mean"] for each in both] == [2, 9]


def test_participants(write):
    people = read_participants(
        write("Participant;Experience;Finished;Excluded\n007;3,5;yes;\nNA;;0;Too fast\n")
    )
    assert people == {
        "007": Participant(3.5, finished=True),
        "NA": Participant(finished=False, excluded="Too fast"),
    }


@pytest.mark.parametrize(
    ("row", "message"),
    [("a,lots,3,1", "'lots' is not a number"), ('a,"1,234",3,1', "could be"), ("a,1,3,4", "column 'wins'")],
)
def test_bad_participants(write, row, message):
    with pytest.raises(InputError, match=message):
        read_participants(write("judge,experience,games,wins\n" + row))
