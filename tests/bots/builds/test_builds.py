import io
import os
import stat
import struct
import unicodedata
import warnings
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bots.builds import MAX_UPLOAD_BYTES, BuildError, read_build, unpack_upload
from bots.builds.contents import MAX_FILES, MAX_UNPACKED_BYTES

MANIFEST = 'protocol = 1\nname = "Zoë"\ngame = "duel-v1"\n'
FILES = {"bot.toml": MANIFEST, "bot.py": "raise SystemExit('never run')", "data/é.txt": "weights"}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive, warnings.catch_warnings(action="ignore"):
        for name, content in files.items() if isinstance(files, dict) else files:
            archive.writestr(name, content)
    return buffer.getvalue()


def patched(data, offset, form, value):
    """Change one field of the last entry in a zip's directory."""
    changed = bytearray(data)
    struct.pack_into(form, changed, data.rindex(b"PK\x01\x02") + offset, value)
    return bytes(changed)


def with_mode(name, mode):
    entry = zipfile.ZipInfo(name)
    entry.external_attr = mode << 16
    return entry


def finder_zip():
    files = {"My Bot/": "", "__MACOSX/My Bot/._bot.py": "x", "My Bot/.DS_Store": "x"}
    files |= {f"My Bot/{name.replace('é', '???')}": content for name, content in FILES.items()}
    return zipped(files).replace(b"???", unicodedata.normalize("NFD", "é").encode())  # UTF-8, unflagged


@pytest.fixture
def folder(tmp_path):
    for name, content in (FILES | {".env": "secret", "__pycache__/bot.pyc": "x"}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    return tmp_path


@pytest.mark.parametrize(
    "data",
    [
        zipped(FILES),
        zipped(dict(reversed(FILES.items())), zipfile.ZIP_STORED),
        zipped({f"./{name}": content for name, content in FILES.items()}),
        zipped({f"a/b/{name}".replace("/", "\\"): v for name, v in (FILES | {"Thumbs.db": ""}).items()}),
        finder_zip(),
    ],
    ids=["plain", "reordered", "dotted", "backslashes", "finder"],
)
def test_any_zip_of_a_folder_is_the_same_build(folder, data):
    build = unpack_upload(data)
    assert build == read_build(folder) == unpack_upload(build.archive)
    assert (build.name, build.game) == ("Zoë", "duel-v1")
    assert zipfile.ZipFile(io.BytesIO(build.archive)).namelist() == sorted(FILES)


def test_the_hash_follows_names_and_bytes():
    variants = [FILES, FILES | {"a": ""}, FILES | {"b": ""}, FILES | {"b": " "}]
    assert len({unpack_upload(zipped(files)).hash for files in variants}) == 4


REFUSED = {
    "not a zip": b"import os",
    "damaged": zipped(FILES)[:-30],
    "no bot.py": zipped({"bot.toml": MANIFEST}),
    "no bot.toml": zipped({}),
    "'bot.toml.txt': rename": zipped({"bot.toml.txt": MANIFEST, "bot.py": ""}),
    "'../x' leaves": zipped(FILES | {"../x": ""}),
    "'/x' leaves": zipped(FILES | {"/x": ""}),
    "'C:/x' leaves": zipped(FILES | {"C:/x": ""}),
    "x' leaves": zipped(FILES | {"a\\..\\..\\x": ""}),
    "is a link": zipped(FILES | {with_mode("x", stat.S_IFLNK): "bot.py"}),
    "not a plain file": zipped(FILES | {with_mode("x", stat.S_IFIFO): ""}),
    "twice": zipped([*FILES.items(), ("./bot.py", "")]),
    "both as a file and as a folder": zipped(FILES | {"data": ""}),
    "not text": zipped(FILES | {"a\x1b[2J": ""}),
    "longer than": zipped(FILES | {"a/" * 200 + "b": ""}),
    "more than 1000 files": zipped(FILES | {str(n): "" for n in range(MAX_FILES)}),
    "MB unpacked": patched(zipped(FILES), 24, "<I", MAX_UNPACKED_BYTES + 1),
    "is damaged": patched(zipped(FILES), 20, "<I", 10**6),
    "encrypted": patched(zipped(FILES), 8, "<H", 0x801),
    "unusual way": zipped(FILES, zipfile.ZIP_BZIP2),
    "zip is damaged": patched(zipped(FILES | {"bomb": bytes(10**6)}), 24, "<I", 10),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_bad_zip_is_refused_with_its_cause(cause):
    with pytest.raises(BuildError, match=cause):
        unpack_upload(REFUSED[cause])


def test_an_upload_has_a_largest_size():
    with pytest.raises(BuildError, match="MB zipped"):
        unpack_upload(bytes(MAX_UPLOAD_BYTES + 1))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("name", "nmae", "'nmae'. The nearest is 'name'"),
        ("duel-v1", "duel", "Did you mean 'duel-v1'"),
        ('"duel-v1"', "[]", "game in bot.toml must be text"),
        ("= 1", "= 2", "protocol = 1"),
        ("= 1", "= true", "protocol = 1"),
        ("protocol = 1", "", "has no protocol"),
        ('"Zoë"', "Zoë", "not valid TOML.*line 2"),
        ('"Zoë"', "[" * 5000, "not valid TOML"),
        ('"Zoë"', "7", "must be text"),
        ("Zoë", " ", "printable"),
        ("Zoë", "x" * 61, "printable"),
        ("Zoë", "a\\u202eb", "printable"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_manifest_is_refused_with_its_cause(old, new, cause):
    with pytest.raises(BuildError, match=cause):
        unpack_upload(zipped(FILES | {"bot.toml": MANIFEST.replace(old, new)}))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_manifest_saved_on_windows_is_read(encoding):
    content = MANIFEST.replace("\n", "\r\n").encode(encoding)
    assert unpack_upload(zipped(FILES | {"bot.toml": content})).name == "Zoë"


@pytest.mark.parametrize(
    ("make", "cause"), [(os.mkfifo, "plain file"), (lambda p: p.symlink_to("."), "link")]
)
def test_a_folder_holds_only_plain_files(folder, make, cause):
    make(folder / "odd")
    with pytest.raises(BuildError, match=f"'odd' is .*{cause}"):
        read_build(folder)


def test_a_missing_path_is_named(tmp_path):
    with pytest.raises(BuildError, match=r"cannot read .*absent"):
        read_build(tmp_path / "absent")


@settings(max_examples=300, deadline=None, database=None)
@given(st.dictionaries(st.integers(0, len(zipped(FILES)) - 1), st.integers(0, 255), max_size=6))
def test_a_corrupted_zip_gives_a_sound_build_or_a_build_error(changes):
    data = bytes(changes.get(index, byte) for index, byte in enumerate(zipped(FILES)))
    try:
        build = unpack_upload(data)
    except BuildError as error:
        assert str(error).isprintable()
    else:
        assert unpack_upload(build.archive) == build
