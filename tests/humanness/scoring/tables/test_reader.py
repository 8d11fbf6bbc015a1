"""Every way of saving a table reads as the clean file does."""

import csv
import io
import zipfile

import openpyxl
import pytest

from humanness.scoring.errors import InputError
from humanness.scoring.tables import files, workbooks
from humanness.scoring.tables.cells import guard, number, tidy
from humanness.scoring.tables.reader import read_table

SCHEMA = {"judge": ("participant",), "player1_kind": (), "name": ()}
CLEAN = "judge,player1_kind,name\n007,bot,Zoë\nNA,human,1e3\n"
RECORDS = [
    {"judge": "007", "player1_kind": "bot", "name": "Zoë"},
    {"judge": "NA", "player1_kind": "human", "name": "1e3"},
]
FORMS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "bom and crlf": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "bare cr": CLEAN.replace("\n", "\r"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "utf-16 unmarked": CLEAN.encode("utf-16-le"),
    "windows-1252": CLEAN.encode("cp1252"),
    "windows-1252 that ends as in DOS": CLEAN.encode("cp1252") + b"\x1a",
    "utf-32": CLEAN.encode("utf-32"),
    "utf-16 unmarked, big end first": CLEAN.encode("utf-16-be"),
    "decomposed accents": CLEAN.replace("ë", "e\u0308"),
    "header spelling": CLEAN.replace("judge,player1_kind", " PARTICIPANT ,Player 1 Kind"),
    "stray spaces": CLEAN.replace(",", " , ").replace("Zoë", '"Zoë" '),
    "title and blanks": "Pilot, week 2; all; of; it\n\n" + CLEAN.replace("\nNA", "\n,,\n \nNA") + "\n\n",
    "extra columns": ',judge,notes,player1_kind,name\n1,007,"a,\nb",bot,Zoë\n2,NA,,human,1e3,,\n',
    "joined files": CLEAN.replace("\nNA", "\njudge,player1_kind,name\nNA"),
    "totals": CLEAN + "Total,,2\n",
    "qualtrics": CLEAN.replace("name\n", 'name\nWho?,What?,Called?\n"{""ImportId"":""QID1""}",x,y\n'),
}


@pytest.mark.parametrize("form", FORMS)
def test_saved_form(write, form):
    assert read_table(write(FORMS[form]), SCHEMA).records() == RECORDS


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accent_may_be_in_the_last_row(write, encoding):
    table = read_table(write(("judge,name\n" + "ann,bob\n" * 100_000 + "ann,José").encode(encoding)), SCHEMA)
    assert table["name"].values == ["bob", "José"]
    assert any("Windows-1252" in fact for fact in table.reading.facts) == (encoding == "cp1252")


@pytest.mark.parametrize("streamed", [False, True])
def test_workbook_with_a_cover_sheet_and_numbers(tmp_path, monkeypatch, streamed):
    if streamed:
        monkeypatch.setattr(workbooks, "_SMALL_WORKBOOK", 0)
    book = openpyxl.Workbook()
    book.active.append(["About", "this", "little", "study"])
    sheet = book.create_sheet()
    for row in (["Votes"], [], list(SCHEMA), [7, "bot", "Zoë"], ["NA", "human", "1e3"]):
        sheet.append(row)
    sheet["A4"].number_format = "000"
    book.save(tmp_path / "votes.xlsx")
    table = read_table(tmp_path / "votes.xlsx", SCHEMA)
    assert table.records() == RECORDS
    assert table.numbers.tolist() == [4, 5]


def test_a_merged_cell_fills_its_rows(tmp_path):
    book = openpyxl.Workbook()
    for row in (["judge", "name"], ["ann", "a"], [None, "b"]):
        book.active.append(row)
    book.active.append([])
    book.active.append(["bob", "c"])
    book.active.merge_cells("A2:A4")
    book.save(tmp_path / "votes.xlsx")
    assert read_table(tmp_path / "votes.xlsx", SCHEMA)["judge"].texts() == ["ann", "ann", "bob"]


def test_a_note_beside_the_table_is_no_overflow(tmp_path):
    book = openpyxl.Workbook()
    for row in (["judge", "name"], ["ann", "a", None, "check this"]):
        book.active.append(row)
    book.save(tmp_path / "votes.xlsx")
    assert read_table(tmp_path / "votes.xlsx", SCHEMA).records() == [{"judge": "ann", "name": "a"}]


def zipped():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("a.txt", "a")
    return data.getvalue()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n \n", "is empty"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "not a table"),
        (b"\xd0\xcf\x11\xe0 old", "old or password-protected"),
        (zipped(), "not a readable xlsx"),
        ("judge,name,Name\na,b,c\n", "2 columns named 'name'"),
        ("judge,name\na,b\nc,d,e\n", "row 3: 'e' lies beyond"),
        ('judge,name,notes\na,b,"oops\nc,d,e\n', "row 2: a cell never ends"),
    ],
    ids=["empty", "picture", "xls", "zip", "twice", "overflow", "unclosed"],
)
def test_refusals(write, content, message):
    with pytest.raises(InputError, match=message):
        read_table(write(content), SCHEMA)


def test_a_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="Cannot read"):
        read_table(tmp_path, SCHEMA)


def test_size_limit(write, monkeypatch):
    assert files.MAX_ROWS > 10_000_000
    monkeypatch.setattr(files, "MAX_ROWS", 1000)
    with pytest.raises(InputError, match="the limit is 1,000 rows"):
        read_table(write("judge\n" + "a\n" * 1200), SCHEMA)


@pytest.mark.parametrize("text", ["=1+1", "@a", "-bot", "'=a", "plain", "'quoted'", "-2"])
def test_a_guarded_cell_is_no_formula_and_reads_back(text):
    cell = next(csv.reader([guard(text)]))[0]
    assert cell[0] not in "=@+-" or number(cell) is not None
    assert tidy(cell) == text


@pytest.mark.parametrize(
    ("text", "value"), [("3,5", 3.5), ("−2", -2), ("4.0", 4), ("inf", None), ("1_0", None)]
)
def test_numbers(text, value):
    assert number(text) == value
