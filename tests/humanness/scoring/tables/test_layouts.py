"""Other tables of the kinds that survey tools write, and tables that only resemble them."""

import json

import pytest

from humanness.scoring.errors import InputError
from humanness.scoring.tables.reading import Hints
from humanness.scoring.votes.table import read_votes
from tests.humanness.scoring.tables.made_up import (
    USUAL,
    WORDING,
    A,
    B,
    instrument,
    means,
    plain,
    qualtrics,
    said,
    text,
)


@pytest.mark.parametrize("ids", [True, False])
def test_qualtrics_in_another_language(read, ids):
    timer = {"Erster Klick": "FIRST_CLICK", "Letzter Klick": "LAST_CLICK", "Absenden": "PAGE_SUBMIT"}
    table = qualtrics(
        *(
            [f"Zeit_{name}", name, f"QID2_{tag}", n + 0.5, n + 1.25, n]
            for n, (name, tag) in enumerate(timer.items())
        ),
        ["Zeit_Klicks", "Klicks", "QID2_CLICK_COUNT", 1, 4, 2],
        ["Progress", "Hat sich der Gegner verbessert?", "QID3", *A],
        ["Status", "Wie hoch war sein Rang?", "QID4", 1, 2, 8],
        ["Q4_DO_1", "Rang - Anzeigereihenfolge - hoch", "QID4_DO", 1, 2, 1],
        ["STUDY_ID", "STUDY_ID", "STUDY_ID", 7, 7, 7],
        ids=ids,
    )
    assert means(read(table)) == {"Progress": {"": 6}, "Status": {"": 3.67}}


@pytest.mark.parametrize(
    "status",
    [(0, 8, 1), (0, 12, 2), ("IP Address", "Spam", "Survey Preview"), ("IP-Adresse", "Spam", "Spam")],
)
@pytest.mark.parametrize("ids", [True, False])
def test_spam_and_previews_are_left_out(read, status, ids):
    answers = read(qualtrics(["Q1", WORDING, "QID1", 6, 1, 1], status=status, ids=ids))
    assert means(answers) == {"Q1": {"": 6}} and "left out, because 'Status' marks spam" in said(answers)


def test_a_status_that_is_not_understood_is_named(read):
    table = qualtrics(["Q1", WORDING, "QID1", *A], status=("Adresse IP", "Adresse IP", "Indésirable"))
    assert "'Indésirable'" in read(table).warnings[0]


def test_embedded_data_is_no_rating_unless_it_is_named(read):
    table = qualtrics(["Q1", WORDING, "QID1", *A], ["bonus", "bonus", "bonus", *B])
    assert list(means(read(table))) == ["Q1"] and "--column bonus=bonus" in read(table).warnings[0]
    assert list(means(read(table, columns=["bonus=bonus"]))) == ["Q1", "bonus"]


def test_spam_is_no_vote(write):
    cells = {"clip": "c", "player1": "ada", "player1_kind": "bot", "verdict": "human"}
    table = qualtrics(*([name, name, name, *[cell] * 3] for name, cell in cells.items()), status=(0, 0, 8))
    votes = read_votes(write(table))
    assert (len(votes), votes.warnings) == (2, ["Row 6 is left out, because 'Status' marks spam."])


@pytest.mark.parametrize(
    "wording",
    [
        "{} - " + WORDING,
        "{} – " + WORDING,
        WORDING + " - {}",
        "Game - {} - " + WORDING,
        "How human was {} to you?",
    ],
)
@pytest.mark.parametrize("ids", [True, False])
def test_loops(read, wording, ids):
    turns = (("3", "Bot A", A), ("11", "Bot B", B))
    table = qualtrics(*([f"{n}_fun", wording.format(who), f"{n}_QID9", *c] for n, who, c in turns), ids=ids)
    for known in (None, instrument()):
        found = means(read(table, known))["fun"]
        assert {name[-1]: mean for name, mean in found.items()} == {"A": 6, "B": 2}


def test_a_loop_that_names_nobody_says_how_to(read):
    answers = read(qualtrics(["1_Q5", WORDING, "1_QID5", *A], ["2_Q5", WORDING, "2_QID5", *B]), instrument())
    assert means(answers) == {"fun": {"turn 1": 6, "turn 2": 2}} and "--column" in answers.warnings[0]


def test_a_loop_that_asks_for_the_opponent(read):
    table = qualtrics(
        ["1_opponent", "1 - Who?", "1_QID4", "ada", "bo", "ada"],
        ["1_fun", "1 - Fun?", "1_QID5", 6, 3, 7],
        ["2_opponent", "2 - Who?", "2_QID4", "bo", "ada", "bo"],
        ["2_fun", "2 - Fun?", "2_QID5", 2, 5, 1],
    )
    assert means(read(table)) == {"fun": USUAL}


def test_a_loop_over_matches_against_one_opponent(read):
    table = qualtrics(
        ["opponent", "opponent", "opponent", "ada", "bo", "bo"],
        ["1_fun", "First - Fun?", "1_QID5", 6, 3, 1],
        ["2_fun", "Second - Fun?", "2_QID5", 6, 2, 2],
    )
    assert (means(read(table)), len(read(table))) == ({"fun": USUAL}, 6)


def test_a_qualtrics_matrix_keeps_its_items_unless_told(read):
    table = qualtrics(["Q3_1", "Human? - ada", "QID3_1", *A], ["Q3_2", "Human? - bo", "QID3_2", *B])
    assert list(means(read(table))) == ["Q3_1", "Q3_2"] and "--grid-rows opponents" in said(read(table))
    assert means(read(table, grid_rows="opponents")) == {"Human?": USUAL}


def test_sections_that_each_name_their_opponent(read):
    table = text(
        ["Opponent", "ada", "bo", "ada"], ["fun", 6, 3, 7], ["Opponent", "bo", "ada", "bo"], ["fun", 2, 5, 1]
    )
    assert means(read(table)) == means(read(table, instrument())) == {"fun": USUAL}


def test_sections_of_which_each_row_fills_one(read):
    answers = read(plain(["fun", "", "", "", *B], fun=[*A, "", "", ""]))
    assert means(answers) == {"fun": USUAL} and "same heading" in answers.warnings[0]


@pytest.mark.parametrize("name", ["Rating", "Wie menschlich?"])
def test_three_sections_stay_apart(read, name):
    found = means(read(text([name, *A], ["age", 20, 30, 40], [name + " ", *B], [name, 4, 4, 4])))
    assert [found[f"{name} (column {letter})"][""] for letter in "ACD"] == [6, 2, 4]


@pytest.mark.parametrize("cells", [([6, 5], [2, 3]), ([6, ""], ["", 3])])
def test_sections_are_not_pooled_into_an_instruments_item(read, cells):
    with pytest.raises(InputError, match=r"Columns A and B have the same heading.*'A=fun \[NAME\]'"):
        read(text(*([WORDING, *each] for each in cells)), instrument())


@pytest.mark.parametrize(
    ("question", "rows", "opponents", "warned"),
    [
        ("humanness", ("ada", "bo"), True, False),
        ("Humanness", ("the big deep Q network", "a bot that follows rules"), True, False),
        ("fun", ("Bot A", "Bot B"), True, False),
        ("How human was each?", ("Player 1", "Player 2"), True, True),
        ("Rate the match", ("Fun", "Hard"), True, True),
        ("Bitte bewerten", ("Der Gegner wirkte menschlich", "Ich würde wieder spielen"), False, True),
        ("Do you agree", ("Felt human", "Was fun"), False, True),
        ("評価", ("相手は人間らしく動いていた", "またこの相手と対戦したい"), False, True),
    ],
)
def test_grids(read, question, rows, opponents, warned):
    table = text(["judge", *"pqr"], [f"{question} [{rows[0]}]", *A], [f"{question} [{rows[1]}]", *B])
    as_opponents = {question: {rows[0]: 6, rows[1]: 2}}
    as_items = {f"{question} [{rows[0]}]": {"": 6}, f"{question} [{rows[1]}]": {"": 2}}
    answers = read(table)
    assert means(answers) == (as_opponents if opponents else as_items)
    assert any("--grid-rows" in each for each in answers.warnings) == warned
    assert means(read(table, grid_rows="opponents")) == as_opponents
    assert means(read(table, grid_rows="items")) == as_items


def surveymonkey(*columns, own=("Respondent ID", "Collector ID", "Start Date", "End Date")):
    dates = ["03/02/2026 10:10:00 AM"] * 3
    cells = ([1181, 1182, 1183], [42] * 3, dates, dates)
    return text(*([name, "", *each] for name, each in zip(own, cells, strict=True)), *columns)


@pytest.mark.parametrize(
    "own",
    [
        ("respondent_id", "collector_id", "date_created", "date_modified"),
        ("Befragten-Nr.", "Collector-Nr.", "Beginn", "Ende"),
    ],
)
def test_surveymonkey(read, own):
    table = surveymonkey(
        ["Stars", "", 3, 4, 5],
        ["fun", "bot", *A],
        ["", "person", *B],
        ["", "Other (please specify)", "", "none", "It lagged"],
        ["Devices", "Mouse", "Mouse", "Mouse", ""],
        ["", "Pad", "Pad", "", ""],
        ["Age", "Open-Ended Response", 20, 30, 40],
        own=own,
    )
    answers = read(table)
    assert means(answers) == {"Stars": {"": 4}, "fun": {"bot": 6, "person": 2}, "Age": {"": 30}}
    assert set(answers.frame["judge"]) == {"1181", "1182", "1183"}
    assert set(answers.frame["opponent"]) == {"", "bot", "person"}


def test_surveymonkey_without_a_matrix(read):
    table = surveymonkey(["Opponent", "Response", "ada", "bo", "ada"], [WORDING, "Response", 5, 2, 7])
    assert means(read(table, instrument())) == {"fun": USUAL}


def test_a_matrix_row_that_nobody_answered(read):
    assert means(read(surveymonkey(["fun", "ada", *A], ["", "bo", "", "", ""]))) == {"fun": {"ada": 6}}


def test_a_second_header_that_is_not_recognised_is_suggested(read):
    with pytest.raises(InputError, match="second header"):
        read(text(["fun", "Response", *A], ["hard", "Response", *B]))


def test_a_quizs_marks_are_no_grid(read):
    table = text(["fun", *A], ["fun [Punkte]", *["-- / 0"] * 3], ["fun [Feedback]", "", "", ""])
    assert means(read(table)) == {"fun": {"": 6}}


def test_a_running_count_is_an_id_only_when_longer_than_a_scale(read):
    assert list(means(read(text(["lfd", *range(1, 13)], ["fun", *A * 4])))) == ["fun"]
    short = read(text(["lfd", *range(1, 10)], ["fun", *A * 3]))
    assert list(means(short)) == ["fun", "lfd"] and "could be ids" in said(short)


def test_surveymonkey_expanded(read):
    columns = [
        ["", f"{who} - {point}", *(point if cell == point else "" for cell in cells)]
        for who, cells in (("ada", A), ("bo", B))
        for point in range(1, 8)
    ]
    columns[0][0] = "fun"
    assert means(read(surveymonkey(*columns))) == {"fun": USUAL}


def test_two_headers_made_by_hand(read):
    assert means(read(text(["judge", "", *"pqr"], ["fun", "ada", *A], ["", "bo", *B]))) == {"fun": USUAL}


def test_a_first_row_without_a_judge_is_no_header(read):
    answers = read("judge,opponent,fun,\n,ada,6,late\np,bo,2,\nq,bo,2,\n")
    assert means(answers) == {"fun": USUAL} and "for want of a heading: column D" in said(answers)


def jspsych(*screens, person="subject_id", column="response"):
    """Each screen is its plugin, its opponent, and what each of three people answered."""
    rows = [[person, "trial_type", "trial_index", "time_elapsed", "rt", "plugin_version", "opponent", column]]
    for n in range(3):
        for index, (plugin, opponent, answers) in enumerate(screens):
            answer = answers[n] if isinstance(answers[n], str) else json.dumps(answers[n])
            rows.append([f"s{n}", plugin, index, 900 * (index + 1), 5 + n, "2.0.0", opponent, answer])
    return text(*zip(*rows, strict=True))


IDLE = [
    ("preload", "", [""] * 3),
    ("html-keyboard-response", "", ["f", "j", " "]),
    ("video-button-response", "ada", [0, 0, 0]),
]


@pytest.mark.parametrize(("person", "column"), [("subject_id", "response"), ("whoever", "responses")])
def test_jspsych_surveys(read, person, column):
    table = jspsych(
        *IDLE,
        ("survey-text", "", [{"Q0": age} for age in ("20", "30", "40")]),
        *(("survey-likert", who, [{"Q0": n, "hard": n} for n in c]) for who, c in (("ada", A), ("bo", B))),
        *(("survey-html-form", who, [{"fun": str(n)} for n in c]) for who, c in (("ada", A), ("bo", B))),
        person=person,
        column=column,
    )
    answers = read(table)
    assert means(answers) == {
        "Q0 (survey-text, no opponent)": {"": 30},
        "Q0 (survey-likert)": USUAL,
        "hard": USUAL,
        "fun": USUAL,
    }
    assert len(answers.trials) == 6
    assert means(read(table, instrument())) == {"fun": USUAL}


def test_jspsych_sliders(read):
    table = jspsych(*IDLE, ("html-slider-response", "ada", A), ("html-slider-response", "bo", B))
    assert means(read(table)) == {"response": USUAL}


def test_jspsych_questions_without_names_are_not_pooled_in_silence(read):
    table = jspsych(*(("survey-likert", "ada", [{"Q0": n} for n in cells]) for cells in (A, B)))
    assert "several answers in 'Q0'" in said(read(table))


@pytest.mark.parametrize("damaged", ['{"fun":5', "{'fun': 5}", "five"])
def test_damaged_json_is_not_skipped(read, damaged):
    with pytest.raises(InputError, match=r"row 3, column 'response'.* is not valid JSON"):
        read(jspsych(("survey-likert", "ada", [{"fun": 1}, damaged, {"fun": 2}])))


def test_jspsych_matrix(read):
    table = jspsych(("survey", "", [{"fun": {"ada": a, "bo": b}} for a, b in zip(A, B, strict=True)]))
    assert means(read(table.replace("opponent", "note"))) == {"fun": USUAL}


def test_jspsych_votes(write):
    table = jspsych(
        *IDLE[:2], ("survey-multi-choice", "ada", [{"guess": v} for v in ("Human", "Bot", "Bot")])
    )
    lines = table.splitlines()
    table = "\n".join([lines[0] + ",kind,clip", *(line + ",bot,c" for line in lines[1:])])
    votes = read_votes(write(table), Hints(["opponent=player1"]))
    assert (votes.judgements.human.tolist(), votes.judges) == ([True, False, False], 3)


def mturk(*columns, status=("Approved", "Submitted", "Approved")):
    own = [
        ["HITId", *"HHH"],
        ["WorkerId", *"uvw"],
        ["AssignmentStatus", *status],
        ["WorkTimeInSeconds", 9, 4, 7],
    ]
    return text(*own, ["Input.player", *["ada"] * 3], ["Input.kind", *["bot"] * 3], *columns)


YES, NO = ["true", "false", "false"], ["FALSE", "TRUE", "TRUE"]


@pytest.mark.parametrize(
    "columns",
    [
        [["Answer.vote", "human", "bot", "bot"]],
        [["Input.verdict", *["bot"] * 3], ["Answer.verdict", "human", "bot", "bot"]],
        [
            ["Input.verdict", *["bot"] * 3],
            ["Answer.q1", "Human", "AI", "AI"],
            ["Answer.why", "a", "", "fast"],
        ],
        [["Answer.category.label", "Human", "Bot", "Bot"]],
        [["Answer.guess.human", *YES], ["Answer.guess.bot", *NO], ["Answer.guess.unsure", *["false"] * 3]],
        [["Answer.human.on", *YES], ["Answer.bot.on", *NO]],
        [["Answer.verdict.human", 1, 0, 0], ["Answer.verdict.bot", 0, 1, 1]],
        [
            [
                "Answer.taskAnswers",
                *(json.dumps([{"verdict": {"human": n < 1, "bot": n > 0}}]) for n in range(3)),
            ]
        ],
        [
            ["Answer.verdict", "human", "bot", "bot"],
            ["Answer.kind", *["human"] * 3],
            ["Input.subject", *"sss"],
        ],
    ],
)
def test_mturk_votes(write, columns):
    votes = read_votes(write(mturk(*columns)))
    assert (votes.judgements.human.tolist(), votes.judges, votes.kinds) == ([True, False, False], 3, ["bot"])


def test_rejected_work_is_left_out(write):
    table = mturk(["Answer.vote", "human", "bot", "bot"], status=("Approved", "Rejected", "Approved"))
    votes = read_votes(write(table))
    assert len(votes) == 2 and "Row 3 is left out" in votes.warnings[0]


@pytest.mark.parametrize("second", [["true"] * 3, ["false"] * 3])
def test_no_button_or_two_are_no_verdict(write, second):
    with pytest.raises(InputError, match=r"row \d, column 'Answer.verdict'"):
        read_votes(write(mturk(["Answer.verdict.human", *YES], ["Answer.verdict.bot", *second])))


def test_a_missing_column_is_named_with_all_that_are_there(write):
    path = write(mturk(["Answer.first", "human", "bot", "bot"], ["Answer.second", *["bot"] * 3]))
    with pytest.raises(InputError, match=r"'HITId', .*'Answer.second'.*--column HEADING=verdict"):
        read_votes(path, Hints())
    assert read_votes(path, Hints(["first=verdict"])).judgements.human.sum() == 1


def test_mturk_ratings(read):
    radios = ([f"Answer.fun.{point}", *(cell == point for cell in A)] for point in range(1, 8))
    table = mturk(["Input.level", 1, 2, 3], *radios, ["Answer.reward", *B])
    assert means(read(table, columns=["player=opponent"])) == {"fun": {"ada": 6}, "reward": {"ada": 2}}
