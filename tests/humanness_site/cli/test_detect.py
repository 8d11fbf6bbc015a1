"""`humanness detect`, and the machine judge in `bot check` and `replay`. The "people" here are dice."""

import base64
import gzip
import json
import random
import re
import subprocess
import sys

import pytest
from typer.testing import CliRunner

import humanness
from humanness.process.supervisor import MatchFailed
from humanness.scoring.detection.document import NOTICE
from humanness_site.cli.main import app
from tests.humanness.arena.hosted.folders import write_folder
from tests.humanness.scoring.detection.made_up import CLIP, bots, pairs, play, write

NAME = "<b>$x$ & co"


def invoke(*words):
    return CliRunner().invoke(app, [str(word) for word in words])


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plays")
    own = bots(5, NAME, busy=0.85) + bots(2, "rare") + bots(1, "brief", clips=1)
    del own[-1]["actions"][100:]
    return write(folder / "people.jsonl", pairs(6)), write(folder / "bots.jsonl", own)


def test_the_command_the_report_and_python_agree(files, tmp_path):
    done = invoke("detect", *files, files[1], "--json", "--report", tmp_path / "report.html")
    detection = json.loads(done.stdout)
    assert "Left out for repeating an earlier match: line 1 of" in " ".join(done.stderr.split())
    told, brief, rare = detection["bots"]
    assert told["name"] == NAME and told["auc"]["value"] > 0.95 and told["matches"] == 5
    assert rare["auc"] is brief["auc"] is None and "shorter than a clip" in detection["notes"][0]
    moment = told["tells"][0]["moments"][0]
    assert moment["file"] == str(files[1]) and moment["line"] <= 5
    assert moment["last_tick"] - moment["first_tick"] + 1 == CLIP
    report = (tmp_path / "report.html").read_text()
    assert "checked against real judges" in report and report.count("<svg") == len(told["tells"])
    assert f"line {moment['line']}, Player {moment['seat'] + 1}, ticks {moment['first_tick']} " in report
    assert NAME not in report and "&lt;b&gt;$x$ &amp; co" in report and "stand-in" not in report

    verdicts = humanness.detect(files)
    assert verdicts.to_dict() == detection and detection["notice"] == NOTICE
    assert NOTICE in repr(verdicts) and "rare: Too few matches" in repr(verdicts)
    assert verdicts.bots["auc"].isna().tolist() == [False, True, True]
    assert verdicts.tells["text"].tolist() == [tell["text"] for tell in told["tells"]]
    assert [len(verdicts.plot(bot).axes) for bot in (None, NAME)] == [1, len(told["tells"])]


def test_python_needs_no_site_and_minds_no_modules_of_the_users(files, tmp_path):
    for name in ("bots.py", "renderer.py", "scoring.py"):
        (tmp_path / name).write_text("1 / 0")
    code = (
        f"import humanness, sys; print(humanness.detect({str(files[0])!r}).notes[0]); "
        "assert not {'django', 'celery', 'vizdoom'} & set(sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert "These plays hold no bot" in done.stdout


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"players": [{"name": "stand-in-0-a", "kind": "bot"}] * 2}, "One name has one kind"),
        ({"game": "towers-v1", "map": "ridge", "actions": [[{}, {}]]}, "Give one game"),
        ({"ticks": 999}, "other.jsonl, line 1: the actions end after"),
    ],
)
def test_bad_plays_are_bad_input(files, tmp_path, change, cause):
    with pytest.raises(humanness.InputError, match=cause):
        humanness.detect(files[0], write(tmp_path / "other.jsonl", [bots(1)[0] | change]))


def test_a_missing_file_is_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = invoke("detect", "absent.jsonl")
    assert done.exit_code == 2 and "cannot read absent.jsonl" in done.stderr


def test_bot_check_judges_a_build_by_the_recordings_that_were_fetched(tmp_path, monkeypatch):
    monkeypatch.setenv("HUMANNESS_DATA", str(tmp_path))
    write(tmp_path / "recordings-kitchen-v1.jsonl", pairs(6, clips=1))
    invoke("bot", "new", tmp_path / "mine", "--game", "kitchen-v1")
    check = "bot", "check", tmp_path / "mine", "--no-sandbox"
    shown = invoke(*check).stdout
    assert (
        re.search(r"mine: AUC (1\.00|0\.9\d) ", shown)
        and "See cramped-room, seed" in shown
        and NOTICE in shown
    )
    few = write(tmp_path / "few.jsonl", pairs(2))
    (verdict,) = json.loads(invoke(*check, "--people", few, "--json").stdout)["detection"]["bots"]
    assert verdict["auc"] is None and "Too few people" in verdict["summary"]
    assert json.loads(invoke(*check, "--no-detect", "--json").stdout)["detection"] is None


def test_the_viewer_marks_a_bots_moments(files, tmp_path):
    done = invoke("replay", files[1], "--line", 1, "--people", files[0], "--out", tmp_path / "viewer.html")
    assert done.exit_code == 0, done.stderr
    page = (tmp_path / "viewer.html").read_text()
    match = json.loads(gzip.decompress(base64.b64decode(re.search(r"H4sI[\w+/=]+", page)[0])))
    assert {moment["seat"] for moment in match["moments"]} == {0, 1}
    assert "checked against real judges" in page


def test_a_game_folders_plays_are_judged_by_their_actions(tmp_path):
    keys = {"ArrowLeft": {"action": -1, "does": "Walk left"}, "ArrowRight": 1}
    folder, dice = write_folder(tmp_path / "walk", keys=keys, idle=0), random.Random(0)
    plays = [
        {
            "format": 1,
            "game": "walk-v1",
            "map": "default",
            "seed": n,
            "players": [{"name": name, "kind": kind}],
        }
        | {"actions": [[{"action": dice.choice(moves)}] for _ in range(400)]}
        for n in range(5)
        for name, kind, moves in (
            (f"stand-in-{n}", "human", (-1, 0, 1)),
            ("lefty", "bot", (-1, -1, -1, 0, 0, 1)),
        )
    ]
    path = write(tmp_path / "plays.jsonl", plays)
    (verdict,) = json.loads(invoke("detect", path, "--game", folder, "--json").stdout)["bots"]
    assert verdict["auc"]["value"] > 0.9 and any("“Walk left”" in tell["text"] for tell in verdict["tells"])


def test_damaged_recordings_fail_no_check_unless_they_were_named(tmp_path, monkeypatch):
    monkeypatch.setenv("HUMANNESS_DATA", str(tmp_path))
    (damaged := tmp_path / "recordings-kitchen-v1.jsonl").write_text('{"format": 1')
    invoke("bot", "new", tmp_path / "mine", "--game", "kitchen-v1")
    check = "bot", "check", tmp_path / "mine", "--no-sandbox", "--json"
    done = invoke(*check)
    assert done.exit_code == 0 and json.loads(done.stdout)["detection"] is None
    assert "The machine judge is left out" in done.stderr and "cut short" in done.stderr
    assert invoke(*check, "--people", damaged).exit_code == 2


def test_a_crash_in_the_judges_matches_fails_no_check(files, tmp_path, monkeypatch):
    def crash(*_, **__):
        raise MatchFailed("the game crashed")

    monkeypatch.setattr("renderer.sparring.matches_like", crash)
    invoke("bot", "new", tmp_path / "mine", "--game", "kitchen-v1")
    done = invoke("bot", "check", tmp_path / "mine", "--no-sandbox", "--json", "--people", files[0])
    assert done.exit_code == 0 and json.loads(done.stdout)["ok"] and "the game crashed" in done.stderr


def test_a_bad_match_on_another_line_does_not_hold_up_the_viewer(tmp_path):
    good = play(0, "ab", clips=1) | {"players": [{"name": kind, "kind": kind} for kind in ("human", "bot")]}
    path = write(tmp_path / "plays.jsonl", [good | {"actions": good["actions"][:3]}, good | {"ticks": 999}])
    done = invoke("replay", path, "--line", 1, "--out", tmp_path / "viewer.html")
    assert done.exit_code == 0 and "line 2: the actions end" in done.stderr
    assert "could not read" in (tmp_path / "viewer.html").read_text()


def test_people_are_not_ignored_in_silence(files):
    for words in (("replay", files[1]), ("bot", "check", "mine", "--no-detect")):
        done = invoke(*words, "--people", files[0])
        assert done.exit_code == 2 and "--people is for the machine judge" in done.stderr


def test_any_collection_names_files_but_an_open_file_does_not(files):
    with pytest.raises(humanness.InputError, match="cannot read ~nobody-at-all/"):
        humanness.detect({"people": "~nobody-at-all/a.jsonl"}.values())
    with files[0].open() as file, pytest.raises(humanness.InputError, match="a path, not TextIOWrapper"):
        humanness.detect(file)


def test_a_name_gives_no_orders_to_the_terminal(tmp_path):
    shown = invoke("replay", write(tmp_path / "plays.jsonl", bots(1, "a\x9b2Jb", clips=1))).stdout
    assert "a 2Jb" in shown
