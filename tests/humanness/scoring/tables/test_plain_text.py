"""Regular lines are split in blocks. That must give what reading row by row gives, with the same errors."""

import csv
import io
from unittest.mock import patch

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from humanness.scoring.errors import InputError
from humanness.scoring.tables import files, grids
from humanness.scoring.tables.reader import read_table

SCHEMA = {"judge": (), "clip": ()}
PIECES = [
    "1,a\n",
    "2,b\r\n",
    " 1 , é\n",
    ",\n",
    "\n",
    "\r",
    "\r\n",
    ",",
    '"',
    '"3,\n",c\n',
    " ",
    "\x00",
    "\x85",
    "x",
    '"1","a"\r\n',
    '"",""""\n',
    '"a ""b""",a "b"\n',
    '"1" ,"\r"\n',
    ' "1",a\x00\n',
    "1 2 3 4 5,1 2 3 4 6\n",
    "2," + "é" * 70 + "\n",
]


def outcome(text):
    sheet = files.Sheet(lambda: files.TextRows(text.encode(), "utf-8", ","), name="votes.csv")
    try:
        table = read_table(sheet, SCHEMA)
    except InputError as error:
        return str(error)
    return table.numbers.tolist(), table.records(), [table[name].values for name in SCHEMA]


def row_by_row(text):
    with patch.object(files.TextRows, "grids", lambda *_: iter(())):
        return outcome(text)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12), st.integers(1, 60))
@example(["1\n", "1,2,3\n"], 20)  # as many cells as two even lines have
@example(["1,2,\n", ",3,4\r\n"], 20)
def test_blocks_read_as_rows_do(pieces, block):
    text = "judge,clip\n1,a\n2,a\n" + "".join(pieces)
    with patch.object(files, "_BLOCK", block), patch.object(grids, "_FEW_ROWS", block % 4):
        assert outcome(text) == row_by_row(text)


@pytest.mark.parametrize("mixers", [grids._MIXERS, grids._MIXERS * 0], ids=["mixed", "colliding"])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_many_names_that_begin_alike_stay_apart(quoting, mixers):
    rows = [[f"judge number {n % 701}", f'clip "{n % 13}",\n{n % 7}'] for n in range(3000)]
    csv.writer(file := io.StringIO(), quoting=quoting).writerows([list(SCHEMA), *rows])
    assert len(grids.Grid(file.getvalue(), ",", 2)) == 3001
    with patch.object(grids, "_MIXERS", mixers):
        assert [list(each.values()) for each in outcome(file.getvalue())[1]] == rows


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("1,a,b", "'b' lies beyond"),
        ('1,"a', "a cell never ends"),
        ("1," + "a" * 140_000, "a cell is too long"),
    ],
    ids=["wide", "unclosed", "long"],
)
def test_a_fault_after_many_plain_lines_has_its_row_number(line, cause):
    assert f"row 6002: {cause}" in outcome("judge,clip\n" + "1,a\n" * 6000 + line + "\n2,b\n")
