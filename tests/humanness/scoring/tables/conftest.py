import pytest

from humanness.scoring.questionnaires.answers import read_answers
from humanness.scoring.tables.reading import Hints


@pytest.fixture
def read(write):
    return lambda table, instrument=None, **hints: read_answers(write(table), instrument, Hints(**hints))
