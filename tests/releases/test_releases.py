"""Whatever a release wrote, or read, this one reads too. Mend the product when these fail, never a release's folder."""

import io
import json
import re
import shlex
import shutil
import urllib.request
from pathlib import Path

import av
import pytest
from django.db import connection

from benchmarks.harness.site import Visitor
from bots.builds import read_build
from clips.imports import import_videos
from clips.models import BuildCheck
from humanness.arena.replay import Replay
from humanness.scoring.questionnaires.answers import read_answers
from humanness.scoring.questionnaires.instruments import load_instrument
from humanness.scoring.questionnaires.participants import read_participants
from humanness_site.workflows.export import export
from humanness_site.workflows.lifecycle import create_study
from renderer import jobs
from renderer.footage.listing import read_video_list
from studies.files import read_study_file
from studies.models import Study
from tests.humanness_site.upkeep.looking import restored
from tests.releases import make
from tests.releases.opening import assert_holds, assert_same_export, command, content

HERE = Path(__file__).parent
RELEASES = {path.parent: content(path) for path in sorted(HERE.glob("*/release.json"))}
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def those_with(name):
    having = [folder for folder in RELEASES if (folder / name).exists()]
    return pytest.mark.parametrize("release", having, ids=lambda folder: folder.name)


def frames(mp4):
    with av.open(io.BytesIO(mp4)) as video:
        return sum(1 for _ in video.decode(video=0))


def test_a_release_is_kept_and_is_not_overwritten(monkeypatch, capsys):
    assert RELEASES, "Run: python -m tests.releases.make"
    assert [fault for folder in RELEASES for fault in make.faults(folder)] == []
    monkeypatch.setattr(make, "version", lambda _: min(RELEASES).name)
    monkeypatch.setattr(make, "make", pytest.fail)
    with pytest.raises(SystemExit):
        make.main([])
    assert "--replace" in capsys.readouterr().err


@each_release
def test_it_has_a_row_in_every_table(release):
    assert [table for table, count in RELEASES[release]["rows"].items() if not count] == []


@each_release
def test_its_data_folder_opens_whole(release, site):
    shutil.copytree(release / "data", site.data)
    site.start("serve", 0, "--no-worker")
    kept = RELEASES[release]
    assert {table: site.rows(f"SELECT count(*) FROM {table}")[0][0] for table in kept["rows"]} == kept["rows"]
    site.run("study", "export", "videos", "export", "--videos", "--replays")
    assert_same_export(site.folder / "export", release / "exports/videos")

    def get(path):
        with urllib.request.urlopen(site.url + path, timeout=60) as response:
            return response.read()

    for page in (
        "",
        "s/videos/",
        "s/videos/standings/",
        "s/videos/leaderboard/1/",
        "s/game/",
        "s/game/standings/",
        "s/picks/standings/",
    ):
        assert b"scripted judges" in get(f"/{page}")
    assert json.loads(get("/api/v1/studies/videos/leaderboards/1")) == content(release / "leaderboard.json")
    ballots = json.loads(Visitor(site, "videos").post("judge/deal"))["ballots"]
    assert [frames(get(ballot["video"])) for ballot in ballots] == [10, 10]


@each_release
def test_its_backup_restores_whole(release, transactional_db, settings, tmp_path):
    settings.DATA_FOLDER, settings.MEDIA_ROOT = tmp_path, tmp_path / "files"
    assert not restored(release / "backup.zip", replace=False).unfinished
    kept = RELEASES[release]
    with connection.cursor() as cursor:
        for table, count in kept["rows"].items():
            cursor.execute(f"SELECT count(*) FROM {table}")
            assert cursor.fetchone()[0] == count, table
    for check in BuildCheck.objects.exclude(journal=""):
        assert check.read_journal().replay.ticks
    for slug, protocol_hash in kept["studies"].items():
        assert Study.named(slug).hash_protocol() == protocol_hash
        export(Study.named(slug), tmp_path / slug, videos=True, replays=True)
        assert_same_export(tmp_path / slug, release / "exports" / slug)


@each_release
def test_its_votes_score_as_they_did(release, monkeypatch):
    kept = content(release / "results.json")
    method = ("--method", kept["method"]["version"])
    assert_holds(json.loads(command("score", release / "votes.csv", *method, "--json")), kept)
    monkeypatch.chdir(folder := release / "exports/videos")
    words = shlex.split(
        re.search(r"^    humanness (score .*)", (folder / "codebook.md").read_text(), re.M)[1]
    )
    assert_holds(json.loads(command(*words, *method)), content(folder / "results.json"))


@each_release
def test_its_study_files_and_tables_are_read(release, db):
    game, videos = (
        create_study(read_study_file(release / name)) for name in ("game-study.toml", "study.toml")
    )
    assert [each.name for each in game.questionnaires] == ["rivalry", "soni-hingston"]
    assert read_study_file(release / "pick-study.toml").protocol.live.pick.opponents == 3
    listed = read_video_list(release / "videos.csv")
    assert [source.players[0][1] for source in listed] == ["human", "human", "bot", "control"]
    assert import_videos(videos, listed[:1], lambda *_: None).added == 1
    answers = read_answers(release / "answers.csv", [load_instrument(str(release / "instrument.toml"))])
    assert len(answers.rows()) == len(content(release / "answers.csv")["rows"])
    assert len(read_participants(release / "participants.csv")) == 8


@pytest.mark.parametrize(
    ("release", "game"),
    [
        pytest.param(each, game, id=f"{each.name}-{game}")
        for each in RELEASES
        for game in RELEASES[each]["games"]
    ],
)
def test_its_build_plays_the_same_match_and_its_replay_plays_back(release, game):
    seconds, trace = (RELEASES[release]["games"][game][key] for key in ("seconds", "trace"))
    packed = (release / f"games/{game}.replay").read_bytes()
    replay = Replay.from_bytes(packed)
    again = jobs.play(
        jobs.MatchSpec(game, (read_build(release / f"games/{game}.zip"),) * 2, replay.seed, seconds)
    )
    assert replay.trace == again.trace == trace
    # Fast enough to reach the end. Playback fails if it leaves the recorded match.
    assert frames(jobs.draw(packed, jobs.ClipSpec((0,), 1, speed=seconds)).mp4) > 0


@those_with("ranking.json")
def test_its_choices_rank_as_they_did(release):
    ranked = command("rank", release / "exports/choices/choices.csv", "--json")
    assert_holds(json.loads(ranked), content(release / "ranking.json"))
    assert read_study_file(release / "choice-study.toml").protocol.is_choice


def keys_of(value):
    if isinstance(value, dict):
        return {key: keys_of(each) for key, each in value.items()}
    return [keys_of(each) for each in value[:1]] if isinstance(value, list) else None


@those_with("plays.jsonl")
def test_its_plays_replay_and_the_machine_judge_gives_the_same_keys(release):
    plays = release / "plays.jsonl"
    assert json.loads(command("replay", plays, "--json")) == content(release / "replayed.json")
    detected = json.loads(command("detect", plays, "--json"))
    assert_holds(keys_of(detected), keys_of(content(release / "detection.json")))


@those_with("slide")
def test_its_game_folder_plays_the_same_match(release, tmp_path):
    folder = shutil.copytree(release / "slide", tmp_path / "slide")
    replayed = command("replay", release / "slide.jsonl", "--game", folder, "--json")
    assert json.loads(replayed) == content(release / "slide.json")
