"""The plays format, `humanness replay` and `humanness match --plays`."""

import json

import av
import pytest
from typer.testing import CliRunner

from humanness.arena.errors import PlaysError
from humanness.arena.games import GAMES
from humanness.arena.plays import read_plays
from humanness_site.cli.main import app
from tests.clips.made_up_plays import play, write

TWO = [play(1), play(2, players=[{"name": "Zoë", "kind": "bot"}] * 2)]
LINES = [json.dumps(each, ensure_ascii=False) for each in TWO]


def invoke(*words):
    return CliRunner().invoke(app, [str(word) for word in words])


@pytest.mark.parametrize(
    ("game", "bots", "seconds"),
    [
        *((game, ["control"] * 2, 3) for game in GAMES),
        ("planets-v1", ["control"] * 3, 3),
        ("towers-v1", ["baseline", "control"], 3000),  # which is won long before that
    ],
)
def test_a_match_that_was_added_replays_to_the_same_end(tmp_path, game, bots, seconds):
    path = tmp_path / "plays.jsonl"
    match = invoke("match", game, *bots, "--seed", 4, "--seconds", seconds, "--plays", path, "--json")
    played = json.loads(match.stdout)
    assert json.loads(invoke("replay", path, "--json").stdout) == [
        {key: played[key] for key in ("scores", "trace")}
    ]
    kinds = [player["kind"] for player in json.loads(path.read_text())["players"]]
    assert kinds == [bot if bot == "control" else "bot" for bot in bots]


def test_a_match_is_added_after_a_last_line_without_an_end(tmp_path):
    (path := tmp_path / "plays.jsonl").write_text(LINES[0])
    assert invoke("match", "kitchen-v1", "control", "control", "--seconds", 1, "--plays", path).exit_code == 0
    assert [each.line for each in read_plays(path)] == [1, 2]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"judge,clip\n", "line 1: this is not valid JSON"),
        (LINES[0].encode("utf-16"), "only be added to UTF-8"),
        (LINES[0].replace("stand-in-human-1-a", "control").encode(), "both a human and a control"),
    ],
)
def test_a_file_that_cannot_take_a_match_is_left_alone(tmp_path, content, cause):
    (path := tmp_path / "plays.jsonl").write_bytes(content)
    result = invoke("match", "kitchen-v1", "control", "control", "--plays", path)
    assert (result.exit_code, path.read_bytes()) == (2, content)
    assert cause in result.stderr and "Playing" not in result.stderr


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        ("\r\n".join(LINES).encode("utf-8-sig"), [1, 2]),
        ("\r".join(LINES).encode(), [1, 2]),
        ("\n".join(LINES).encode("utf-16"), [1, 2]),
        (f"\n{LINES[0]}  \n\n {LINES[1]}\n\n".encode(), [2, 4]),
        ("\n".join(LINES).replace(' "players"', '\n"players"').encode(), [1, 3]),
        ("\n".join(LINES).replace('"human"', '" Human"').replace("cramped", "Cramped").encode(), [1, 2]),
    ],
)
def test_files_as_people_save_them_read_the_same(tmp_path, content, lines):
    (path := tmp_path / "saved.jsonl").write_bytes(content)
    clean = read_plays(write(tmp_path / "clean.jsonl", *TWO))
    assert [each.to_line() for each in read_plays(path)] == [each.to_line() for each in clean]
    assert [each.line for each in read_plays(path)] == lines


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (LINES[1][:-30], "this is not valid JSON: the match is cut short"),
        ("[1, 2]", "each line must be one match"),
        ("[" * 100_000, "nested more than 32 levels deep"),
        (play(format=2), "the match has format 2"),
        ({key: value for key, value in play().items() if key != "seed"}, "the key seed is missing"),
        (play(game="kitchen"), "unknown game 'kitchen'. Did you mean 'kitchen-v1'?"),
        (play(map="cramped_room"), "unknown map 'cramped_room'. Did you mean 'cramped-room'?"),
        (play(seed=-1), "a seed lies between"),
        (play(kind="robot"), "players[0].kind is 'robot'. It should be 'human', 'bot' or 'control'"),
        (play(players=[{"name": "a\nb", "kind": "bot"}] * 2), "It should be one line of plain text"),
        (play(players=[{"name": "a", "kind": "bot"}]), "kitchen-v1 takes 2 players, not 1"),
        (
            play(players=[{"name": "stand-in-human-1-a", "kind": "bot"}] * 2),
            "a bot here, but a human on line 1",
        ),
        (play(actions=[]), "actions is []"),
        (play(actions=[[{}, {}], [{}]]), "tick 1 needs an action for each of 2 seats, and has 1"),
        (play(actions=[[{}, "use"]]), "actions[0][1] is 'use'"),
        (play(actions=[[{}, {"do": "jump"}]]), "at tick 0, seat 1: 'do' must be one of"),
        (play(actions=[[{"go": "north"}, {}]]), "at tick 0, seat 0: the action has the unknown key 'go'"),
        (play(ticks=24_001), "a match lasts at most 3600 seconds"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_line_is_named_with_its_cause(tmp_path, line, cause):
    (path := tmp_path / "p.jsonl").write_text(
        f"{LINES[0]}\n{line if isinstance(line, str) else json.dumps(line)}"
    )
    with pytest.raises(PlaysError, match=r"p\.jsonl, line 2: ") as error:
        read_plays(path)
    assert cause in str(error.value)


def test_text_that_is_not_unicode_is_refused(tmp_path):
    (path := tmp_path / "p.jsonl").write_bytes("\n".join(LINES).encode("cp1252"))
    with pytest.raises(PlaysError, match="line 2: this is not UTF-8"):
        read_plays(path)


def test_a_move_out_of_turn_is_found_by_playing(tmp_path):
    towers = play(game="towers-v1", map=GAMES["towers-v1"].maps[0], actions=[[{"end": 1}, {"end": 1}]])
    result = invoke("replay", write(tmp_path / "p.jsonl", play(), towers), "--json")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "line 2: at tick 0, seat 1 has an action, but it is not its turn" in result.stderr


def test_one_line_is_drawn(tmp_path):
    path, clip = write(tmp_path / "p.jsonl", play(1), play(2, ticks=20)), tmp_path / "clip.mp4"
    for words, cause in (
        (["--out", clip], "Choose one for --out with --line"),
        (["--line", 3], "no match starts on line 3"),
        (["--line", 1, "--out", path], "would overwrite"),
    ):
        assert cause in invoke("replay", path, *words).stderr
    assert len(json.loads(invoke("replay", path, "--line", 2, "--out", clip, "--json").stdout)) == 1
    with av.open(clip) as video:
        assert video.duration == 3_000_000
