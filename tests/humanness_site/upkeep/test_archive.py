"""Backups that are damaged, or that somebody has edited."""

import hashlib
import json
import random
import zipfile

import pytest

from humanness.scoring.errors import InputError
from humanness_site.upkeep.archive import reading
from humanness_site.upkeep.backup import back_up
from tests.humanness_site.upkeep.looking import files, restored, rows


@pytest.fixture
def sound(world, tmp_path):
    back_up(tmp_path / "sound.zip")
    return tmp_path / "sound.zip"


def edited(path, members=(), *, signed=True, packed=(), **keys):
    """A copy with other members, None for one that is left out, and with other keys in its manifest."""
    with zipfile.ZipFile(path) as archive:
        held = {name: archive.read(name) for name in archive.namelist()} | dict(members)
    held = {name: content for name, content in held.items() if content is not None}
    manifest = json.loads(held.pop("manifest.json")) | keys
    if signed:
        manifest["members"] = {
            name: {"size": len(content), "sha256": hashlib.sha256(content).hexdigest()}
            for name, content in held.items()
        }
    with zipfile.ZipFile(copy := path.with_name("edited.zip"), "w") as archive:
        for name, content in (held | {"manifest.json": json.dumps(manifest)}).items():
            archive.writestr(name, content, zipfile.ZIP_DEFLATED if name in packed else zipfile.ZIP_STORED)
    return copy


def member(path, name):
    with zipfile.ZipFile(path) as archive:
        return archive.read(name)


def test_what_is_wrong_is_named_before_the_site_is_opened(world, sound):
    video, table = f"files/{world.own.video.name}", "tables/judging.ballot.jsonl"
    cases = [
        *(
            ("not a name", {"members": {name: b"x"}})
            for name in (
                "files/../secret",
                "/secret",
                "files//a",
                "files/a\\b",
                "locale/../LC_MESSAGES/a.po",
                "x",
            )
        ),
        ("checksum", {"members": {video: b"9876543210"}, "signed": False}),
        ("wrong size", {"members": {video: b"9"}, "signed": False}),
        ("is missing", {"members": {video: None}, "signed": False}),
        ("is missing", {"members": {table: None}}),
        ("not in its manifest", {"members": {"files/more": b"x"}, "signed": False}),
        ("unpacks to more", {"members": {video: bytes(10**6)}, "packed": [video]}),
        ("unpacks to more", {"members": {"secret": bytes(5000)}}),
        ("200 times", {"members": {table: bytes(101 * 10**6)}, "packed": [table]}),
        ("secret is empty", {"members": {"secret": b""}}),
        ("not a backup", {"members": {"secret": None}}),
        ("format 2", {"format": 2, "tables": "of another shape"}),
        ("manifest is damaged", {"migrations": 7}),
    ]
    for cause, change in cases:
        with pytest.raises(InputError, match=cause), reading(edited(sound, **change)):
            pass


def test_no_cut_or_flipped_bit_passes_for_other_content(sound):
    whole, dice, broken = sound.read_bytes(), random.Random(1), sound.with_name("broken.zip")
    with reading(sound) as archive:
        manifest = archive.manifest
    refused = 0
    for at in dice.sample(range(len(whole)), 100):
        flipped = whole[:at] + bytes([whole[at] ^ 1 << dice.randrange(8)]) + whole[at + 1 :]
        for content in (whole[:at], flipped):
            broken.write_bytes(content)
            try:
                with reading(broken) as archive:  # a zip has bytes that mean nothing, such as dates
                    assert archive.manifest == manifest
            except InputError:
                refused += 1
    assert refused > 150


def test_rows_that_make_no_sense_change_nothing(world, sound):
    clips, ballots = "tables/clips.clip.jsonl", "tables/judging.ballot.jsonl"
    manifest = json.loads(member(sound, "manifest.json"))
    outside = member(sound, clips).replace(world.own.video.name.encode(), b"../secret")
    emptied = manifest["tables"] | {"judging.ballot": manifest["tables"]["judging.ballot"] | {"rows": 0}}
    cases = [
        ("later release", {"migrations": [*manifest["migrations"], ["clips", "9999_future"]]}),
        ("does not fit", {"tables": {"clips.clip": {"columns": ["id); --"], "rows": 0}}}),
        ("judging.ballot: a row does not have", {"members": {ballots: b"[1]\n"}}),
        ("refers to another", {"members": {ballots: b""}, "tables": emptied}),
        ("does not hold", {"members": {clips: outside}, "missing": ["../secret"]}),
    ]
    before = rows(), files()
    for cause, change in cases:
        with pytest.raises(InputError, match=cause):
            restored(edited(sound, **change))
        assert (rows(), files()) == before
