import pytest

from humanness.scoring.errors import InputError
from renderer.footage.listing import Source, read_video_list

HEADER = "file,player1,player1_kind,player2,player2_kind,match,start\n"


@pytest.fixture
def listing(tmp_path):
    (tmp_path / "in").mkdir()
    for name in ("a.mp4", "in/b.mp4"):
        (tmp_path / name).touch()

    def write(rows):
        (tmp_path / "list.csv").write_text(HEADER + rows)
        return tmp_path / "list.csv"

    return write


def test_rows_become_sources(listing, tmp_path):
    assert read_video_list(
        listing("a.mp4,Ann,Person,NA,NA,NA,NA\n in\\b.mp4 ,Ann,human,x,AI,m1,2.5 s\n")
    ) == [
        Source(2, "a.mp4", tmp_path / "a.mp4", (("Ann", "human"),)),
        Source(3, "in\\b.mp4", tmp_path / "in/b.mp4", (("Ann", "human"), ("x", "bot")), "m1", 2.5),
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("c.mp4,x,bot", "'c.mp4' is missing"),
        ("in,x,bot", "not a file"),
        (",x,bot", "no file is named"),
        ("in/b.mp4,y,alien", "unknown kind"),
        ("in/b.mp4,x,human", "One name has one kind"),
        ("in/b.mp4,x,bot,,,,-1", "not a start"),
        ("in/b.mp4,x,bot,,,,1:30", "not a start"),
        ('in/b.mp4,x,bot,,,,"1,200"', "two ways"),
        ("in/../a.mp4,x,bot,,,,0", "already in row 2"),
    ],
)
def test_a_fault_is_named_by_its_row(listing, row, cause):
    with pytest.raises(InputError, match=f"row 3, .*{cause}"):
        read_video_list(listing(f"a.mp4,x,bot\n{row}\n"))


def test_locate_replaces_the_lookup(listing, tmp_path):
    path = listing("a.mp4,x,bot\n")
    assert read_video_list(path, locate=lambda _: tmp_path / "in/b.mp4")[0].path == tmp_path / "in/b.mp4"
    with pytest.raises(InputError, match=r"row 2, .*missing"):
        read_video_list(path, locate=lambda name: tmp_path / "uploads" / name)


@pytest.mark.parametrize("start", ["1250.25", "1250,25", "1,250.25", "1.250,25", "1 250,25"])
def test_starts_as_spreadsheets_write_them(listing, start):
    assert read_video_list(listing(f'a.mp4,x,bot,,,,"{start}"\n'))[0].start == 1250.25
