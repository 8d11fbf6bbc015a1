"""Which cells are ratings: codes for no answer, worded ends of a scale, and columns that only number things."""

import pytest

from humanness.scoring.errors import InputError
from humanness.scoring.questionnaires.answers import answers_from_rows, read_answers
from humanness.scoring.questionnaires.participants import read_participants
from humanness.scoring.votes.table import read_votes
from tests.humanness.scoring.tables.made_up import USUAL, A, B, instrument, means, plain, text


@pytest.mark.parametrize("code", ["-99", "−99", "-99.0", "-999", "-77", "-9", "99", "999"])
def test_a_code_for_no_answer_is_left_out_and_named(read, code):
    answers = read(plain(fun=[7, code, 5, 1, 3, code]))
    assert means(answers) == {"fun": USUAL}
    assert f"'{code}' in 2 cells" in answers.warnings[0]


@pytest.mark.parametrize(
    ("fun", "expected"),
    [
        ([80, -99, 60, 0, 20, -99], (70, 10)),
        ([40, -99, 50, -50, -30, -99], (45, -40)),
        ([3, -99, 1, -3, -1, -99], (2, -2)),
        (["Agree", -99, -99, "Disagree", -99, -99], (4, 2)),
        (["Very much 7", -99, 5, "Not at all 1", 3, -99], (6, 2)),
    ],
)
def test_a_code_is_found_on_any_scale(read, fun, expected):
    assert tuple(means(read(plain(fun=fun)))["fun"].values()) == expected


def test_a_code_is_found_with_an_instrument_and_in_a_long_table(read):
    long = "judge,opponent,item,value\np,ada,fun,6\nq,ada,fun,-99\np,bo,fun,2\n"
    assert means(read(long)) == means(read(long, instrument())) == {"fun": USUAL}
    assert means(read(long, instrument(-99, 1), missing=["6", "2"])) == {"fun": {"ada": -99}}


@pytest.mark.parametrize(
    "fun",
    [
        [3, 2, 1, -3, -2, -1],
        [1, 0, 1, -1, 0, -1],
        [2, 1, 2, -1, 1, -1],
        [90, 40, 99, -99, -100, -35],
        [10, 9, 4, -9, -7, -2],
        [99, 88, 77, 10, 35, 0],
    ],
)
def test_real_answers_that_look_like_codes_are_counted(read, fun):
    answers = read(plain(fun=fun))
    assert (answers.frame["number"].tolist(), answers.warnings) == (fun, [])


def test_a_doubtful_code_is_refused_until_an_option_settles_it(read, write):
    table = plain(fun=[7, -1, 5, 1, 3, 2])
    with pytest.raises(InputError, match=r"holds -1 .* --missing -1.* --missing none"):
        read(table)
    assert means(read(table, missing=["-1"])) == {"fun": USUAL}
    assert means(read(table, missing=["none"]))["fun"]["ada"] == 3.67
    with pytest.raises(InputError, match="empty those cells") as refusal:
        read_answers(write(table))
    assert "--" not in str(refusal.value)


def test_words_can_be_declared_missing(read):
    table = plain(fun=[7, "Don't know", 5, 1, 3, -99])
    with pytest.raises(InputError, match="--missing"):
        read(table)
    assert means(read(table, missing=["don't know"])) == {"fun": USUAL}


def test_a_code_in_a_participant_table(write):
    path = write("judge,experience\np,3\nq,-99\n")
    with pytest.raises(InputError, match=r"row 3.*--missing -99"):
        read_participants(path)
    assert read_participants(path, ["-99"])["q"].experience is None


@pytest.mark.parametrize(
    ("low", "high"),
    [
        ("Gar nicht 1", "Sehr 7"),
        ("Not at all - 1", "Very much - 7"),
        ("Not at all\n1", "Very much\n7"),
        ("Not at all1", "Very much7"),
        ("Pas du tout : 1", "Tout à fait : 7"),
        ("Not at all=1", "Very much [7]"),
        ("1Not at all", "7Very much"),
        ("全くない1", "非常に7"),
    ],
)
@pytest.mark.parametrize("known", [None, instrument()])
def test_worded_ends(read, low, high, known):
    answers = read(plain(fun=[high, high, 4, low, low, 4]), known)
    assert means(answers) == means(answers_from_rows(answers.rows())) == {"fun": USUAL}


@pytest.mark.parametrize("low", ["Machine -3", "Machine-3", "Machine −3"])
@pytest.mark.parametrize("known", [None, instrument(-3, 3)])
def test_worded_ends_below_zero(read, low, known):
    answers = read(plain(fun=["Person +3", "Person +3", 0, low, low, 0]), known)
    assert means(answers) == {"fun": {"ada": 2, "bo": -2}}


def test_a_scale_of_which_only_the_ends_were_used(read):
    answers = read(plain(fun=["Always 5"] * 3 + ["Never 1"] * 3))
    assert means(answers) == {"fun": {"ada": 5, "bo": 1}} and "read as a rating" in answers.warnings[0]


@pytest.mark.parametrize(
    "options",
    [
        ("Player 1", "Player 2", "Player 1"),
        ("Spieler 1", "Spieler 2", "Beide"),
        ("Level 1", "Level 4", "Level 7"),
        ("Player 1", "Player 1", "Player 1"),
        ("Quake 3", "Doom 2", "Halo 5"),
        ("P1", "Q7", "P1"),
    ],
)
def test_numbered_choices_stay_choices(read, options):
    answers = read(plain(["which", *options, *options]))
    assert answers.catalogue.items["which"].kind == "choice" and means(answers) == {"fun": USUAL}


def test_ends_without_numbers_are_not_taken_for_choices_in_silence(read):
    assert "mixes numbers with words" in read(plain(fun=["Very", "Very", 6, "Not", "Not", 2])).warnings[0]


@pytest.mark.parametrize(
    "column",
    [
        ["Datei", "1.webm", "2.MOV", "3 b.mkv", "4-a.avi", "5.mp4", "6.mp4"],
        ["shown", *(f"{n}.sc2rep" for n in range(1, 7))],
        ["Kennung", "001", "002", "003", "010", "011", "012"],
        ["tag", "3e5", "1e2", "417", "7e1", "220", "9e9"],
        ["tag", "3e5", "a41", "417", "7b1", "220", "123"],
        ["clipId", 1, 2, 3, 1, 2, 3],
        ["Video no.", 1, 2, 3, 1, 2, 3],
        ["stimulus", 101, 102, 103, 104, 105, 106],
        ["Matrikel", 4471023, 4471988, 5120034, 4471023, 4471988, 5120034],
        ["Horodateur", *(f"{n} March 2026" for n in range(1, 7))],
        ["rt", 812, 1403.5, 977, 640, 2210, 1180],
        ["index", 0, 1, 2, 3, 4, 5],
        ["Progress", 100, 100, 100, 100, 57, 100],
    ],
    ids=lambda column: column[0],
)
def test_what_numbers_things_is_no_rating(read, column):
    answers = read(plain(column))
    assert means(answers) == {"fun": USUAL}
    assert repr(column[0]) in answers.reading.left_out()[0]


@pytest.mark.parametrize(
    "name",
    ["progress", "Status", "rt", "fluid", "rapid", "reward", "Number of mistakes", "WHAT_DO_YOU_THINK"],
)
def test_a_rating_may_be_called_like_a_tools_column(read, name):
    answers = read(plain([name, *A, *B]))
    assert (means(answers), answers.warnings) == ({"fun": USUAL, name: USUAL}, [])


def test_what_could_be_ids_is_named_and_an_option_settles_it(read):
    table = plain(["video", *A, *B], ["clip_id", *A, *B])
    assert "--column video=" in read(table).warnings[0]
    assert list(means(read(table, columns=["video=", "clip_id=clip_id"]))) == ["clip_id", "fun"]


def test_a_heading_with_an_equals_sign_can_be_named(read):
    table = text(["Gegner", "ada", "bo"], ["Wie gut? (1=schlecht)", 6, 2])
    assert means(read(table, columns=["gegner=opponent", "Wie gut? (1=schlecht)=fun"])) == {"fun": USUAL}


@pytest.mark.parametrize("row", [1, 3, 80])
def test_a_huge_cell_is_named(write, row):
    lines = ["clip,player1,player1_kind,verdict,note", *["c,ada,bot,bot,"] * 90]
    lines[row - 1] += "x" * 10_000_000
    with pytest.raises(InputError, match=f"row {row}: a cell is too long: the limit is 131,072 characters"):
        read_votes(write("\n".join(lines)))
