import csv

import pytest

from humanness.scoring.questionnaires.instruments import parse_instrument
from humanness.scoring.questionnaires.participants import Participant, read_participants
from humanness_site.workflows.participant_table import intake_columns, participant_rows, participants_section
from humanness_site.workflows.withdrawal import withdraw
from tests import making
from tests.humanness.scoring.report.test_participants import Tables

pytestmark = pytest.mark.django_db
SETTINGS = """instruments = ["van-ham", "bunting"]
conditions = [{name = "told", instructions = "Look"}, {name = "blind"}]"""


@pytest.fixture
def study():
    made = making.study(SETTINGS)
    ids = ("Age", "wins", "clip", "experience")
    items = [{"id": each, "text": f"Your {each}?", "kind": "text", "when": "intake"} for each in ids]
    made.instruments["bunting"] = parse_instrument({"format": 1, "name": "own", "items": items}).as_dict()
    made.save()
    made = type(made).objects.get()
    for condition, experience, fields in (
        ("told", "2", {"outcome": "finished"}),
        ("told", "4", {}),
        ("blind", "7", {"exclusion": "Too fast"}),
        ("blind", "1", {"preview": True}),
        ("blind", "5", {}),
    ):
        person = making.participant(made, condition=condition, **fields)
        for instrument, item, value in (("van-ham", "experience", experience), ("own", "wins", "Many")):
            response = person.responses.create(instrument=instrument, version=1, moment="intake")
            response.answers.create(item=item, value=value)
    withdraw(person)
    return made


def test_intake_answers_get_columns_that_leave_the_tables_meaning_alone(study, tmp_path):
    columns = ["van-ham.age", "gender", "own.Age", "own.wins", "own.clip", "own.experience"]
    assert list(intake_columns(study)) == columns
    rows = list(participant_rows(study))
    assert [(row["condition"], row["own.wins"], row["gender"]) for row in rows[1:]] == [
        ("told", "Many", ""),
        ("blind", "Many", ""),
    ]
    with (path := tmp_path / "participants.csv").open("w", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    assert list(read_participants(path).values()) == [
        Participant(2, finished=True),
        Participant(4, finished=False),
        Participant(7, finished=False, excluded="Too fast"),
    ]


def test_the_section_counts_everyone_but_previews(study):
    said = participants_section(study)(tables := Tables())
    assert said == ["4 people took part, of whom 1 finished and 1 withdrew."]
    flow, intake = tables
    assert flow[:3] == [
        ["People", "All", "told", "blind"],
        ["Took part", "4", "2", "1"],
        ["Withdrew", "1", "–", "–"],
    ]
    assert flow[-2:] == [["Excluded: Too fast", "1", "0", "1"], ["Remaining", "2", "2", "0"]]
    assert ["", "Mean (SD)", "3.00 (1.41)", "3.00 (1.41)", "–"] in intake
    assert ["Your wins?", "Answered in words", "2", "2", "0"] in intake
