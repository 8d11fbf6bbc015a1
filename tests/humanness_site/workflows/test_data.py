"""Import, export and withdrawal."""

import csv
import json
import shlex
import subprocess
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from typer.testing import CliRunner

from clips import imports, tasks
from humanness.scoring.errors import InputError
from humanness.scoring.votes.outside_baseline import read_outside_baseline
from humanness_site.cli.main import app
from humanness_site.workflows.export import export
from humanness_site.workflows.withdrawal import withdraw
from judging import records, standings
from judging.imports import import_answers, import_votes
from judging.publishing import publish
from renderer.footage.listing import read_video_list
from studies import recruits
from tests import making

pytestmark = pytest.mark.django_db
COMMENT = '=SUM(A1), "too\nsmooth" 🙂'
SMALL = "clips = { size = [64, 64], rate = 10, seconds = 2 }"


@pytest.fixture(autouse=True)
def media(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "media"
    return lambda folder: sorted(settings.MEDIA_ROOT.glob(f"{folder}/*"))


def table(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_the_codebooks_command_reproduces_the_results(tmp_path, monkeypatch):
    study = making.study(
        'scoring = { judge_weights = "attention", fpa_weight = 0.3, baseline.max_latency_ms = 90 }'
    )
    making.build(study, making.user("ada", study), name="=my bot")
    judges = [making.participant(study) for _ in range(7)]
    for n, bot in enumerate(["casual", "control", "=my bot"] * 6):
        clip = making.clip(study, bot, "person")
        clip.match.seats.update(latency_ms=10 * n, fault="crashed" * (n == 2))
        for m, judge in enumerate(judges):
            making.vote(clip, ["player2", "both", "player1", "unsure", "player2"][(n * m + n) % 5], judge)
        making.trial(judges[n % 7], bot, ["bot", "human"][n % 2])
    clip.ballots.first().tells.create(position=1, words=COMMENT)
    study.participants.filter(pk=judges[6].pk).update(exclusion="A script")
    recruits.enlist(judges[0], recruits.Entry("PANEL-SECRET"))
    export(study, folder := tmp_path / "out", videos=True, replays=True)

    command = next(
        line for line in (folder / "codebook.md").read_text().splitlines() if "humanness score" in line
    )
    monkeypatch.chdir(folder)
    printed = CliRunner().invoke(app, shlex.split(command)[1:]).stdout
    assert printed == (folder / "results.json").read_text()
    on_site, exported = standings.refresh(study).results, json.loads(printed)
    assert exported["baseline"]["tpa"] == on_site["baseline"]["tpa"]
    bots = [each for each in exported["entrants"] if each["kind"] != "human"]
    assert [each["humanness"] for each in bots] == [each["humanness"] for each in on_site["entrants"][:3]]

    judgements = table(folder / "judgements.csv")
    assert len(judgements) == 2 * 18 * 6 + 16
    assert [(row["player"], row["words"]) for row in judgements if row["words"]] == [
        ("'=my bot", f"'{COMMENT}")
    ]
    assert {row["excluded"] for row in table(folder / "excluded_votes.csv")} == {"A script"}
    assert len(list(folder.glob("videos/*.mp4"))) == 18
    assert not any(b"PANEL-SECRET" in path.read_bytes() for path in folder.rglob("*.*"))


def test_withdrawal_erases_a_person_and_keeps_the_rest(client, media, django_capture_on_commit_callbacks):
    study = making.study()
    leaver = making.Judge(study)
    making.clip(study, "casual", "control")
    leaver.vote("both")
    played = making.trial(leaver.participant, "casual", "bot").seat.match
    making.vote(making.clip(study, of=played), "player2")
    published = publish(study).document
    code = leaver.page("debrief/").context["withdrawal_code"]

    assert "No participant of this study" in client.post("/s/test/withdraw/", {"code": "wrong"}).text
    with django_capture_on_commit_callbacks(execute=True):
        assert "is erased" in client.post("/s/test/withdraw/", {"code": code.upper()}).text
    assert (leaver.participant, len(media("videos")), len(media("replays"))) == (None, 1, 1)
    assert study.matches.filter(pk=played.pk, replay="").exists()
    results = standings.refresh(study).results
    casual = next(each for each in results["entrants"] if each["name"] == "casual")
    assert (casual["tpa"]["value"], casual["tpa"]["votes"], casual["fpa"], results["baseline"]["tpa"]) == (
        1,
        1,
        None,
        None,
    )
    assert study.leaderboards.get().document == published
    assert len(making.Judge(study).hand()) == 1


def test_withdrawal_reaches_what_was_imported(tmp_path, media, django_capture_on_commit_callbacks):
    study, path = making.study(), tmp_path / "votes.csv"
    leaver = making.participant(study)
    clip = making.clip(study, leaver, "casual")
    study.clips.filter(pk=clip.pk).update(match=None)
    rows = [
        "judge,clip,player1,player1_kind,player2,player2_kind,verdict",
        f"{leaver.code},a,casual,bot,,,bot",
        f"lab,b,{leaver.name},human,,,human",
        f"lab,c,{leaver.name},human,casual,bot,player2",
    ]
    path.write_text("\n".join(rows))
    import_votes(study, path)
    with django_capture_on_commit_callbacks(execute=True):
        withdraw(leaver)
    assert (import_votes(study, path).added, media("videos")) == (0, [])
    left = [(row["clip"], row["player1"], row["verdict"]) for row in records.vote_rows(study)]
    assert left == [("c", "casual", "human")]


@pytest.mark.sqlite_only
@pytest.mark.django_db(transaction=True)
def test_an_erased_id_is_in_none_of_the_databases_files(settings):
    leaver = making.participant(making.study())
    recruits.enlist(leaver, recruits.Entry("PANEL-ID-TO-ERASE"))

    def is_on_disk():
        # Read by another process: closing a file here would drop this one's locks on it.
        files = settings.DATA_FOLDER.glob("test.sqlite3*")
        return subprocess.run(["grep", "-q", "PANEL-ID-TO-ERASE", *files]).returncode == 0

    assert is_on_disk()
    withdraw(leaver)
    assert not is_on_disk()


def test_private_play_is_not_exported(tmp_path):
    study = making.study()
    shared, _ = (
        making.match(study, making.participant(study, shares_play=each), "casual") for each in (True, False)
    )
    export(study, tmp_path / "out", replays=True)
    assert [path.stem for path in tmp_path.glob("out/replays/*")] == [shared.code]


def test_a_studys_own_export_adds_nothing(tmp_path):
    study = making.study()
    making.vote(making.clip(study, "casual", "person"), "both")
    making.trial(making.participant(study), "casual", "bot")
    export(study, tmp_path)
    assert import_votes(study, tmp_path / "votes.csv").added == 0


def test_prolific_ids_in_an_import_become_codes(tmp_path):
    codes = "finished = 'A', no_consent = 'B', failed_checks = 'C', unsuitable_device = 'D'"
    study = making.study(f"recruitment = {{ panel = 'prolific', codes = {{ {codes} }} }}")
    recruits.enlist(judge := making.participant(study), recruits.Entry(known := "5f3a" * 6))
    (path := tmp_path / "answers.csv").write_text(
        f"judge,opponent,item,value\n{known},casual,fun,3\n{'ab' * 12},casual,fun,4"
    )
    assert "1 of the file's ids" in import_answers(study, path).warnings[-1]
    assert [row["judge"] for row in records.answer_rows(study)] == [judge.code, "ab" * 12]
    study.participants.update(exclusion="A script")
    assert [row["judge"] for row in records.answer_rows(study)] == ["ab" * 12]


def test_a_play_outside_the_baseline_needs_both_cells(tmp_path):
    (path := tmp_path / "plays.csv").write_text("match,player\nm1,ada\nm2,")
    with pytest.raises(InputError, match="is empty"):
        read_outside_baseline(path)


def test_votes_are_imported_whole_and_once(tmp_path):
    study, path = making.study(), tmp_path / "votes.csv"

    def load(*rows):
        path.write_text("\n".join(["judge,match,assessment,player1,player1_kind,verdict", *rows]))
        return import_votes(study, path).added

    lab = ["007,m1,fpa,casual,bot,human", ",m2,fpa,new,bot,bot", ",m2,fpa,new,bot,bot"]
    assert (load(*lab), load(*lab), load(*lab, "008,m3,fpa,casual,bot,machine")) == (3, 0, 1)
    for bad, cause in (
        ("007,m1,fpa,casual,bot,bot", "contradicts"),
        ("9,m9,fpa,control,bot,bot", "a control in the study"),
    ):
        with pytest.raises(InputError, match=cause):
            load("010,m4,fpa,another,bot,bot", bad)
    assert not study.entrants.filter(name="another").exists()
    assert standings.refresh(study).results["crowd"]["votes"] == 4


def test_videos_are_imported_whole_and_once(tmp_path, media):
    study, path = making.study(SMALL, game="external"), tmp_path / "list.csv"
    making.video(tmp_path / "person.mp4", 50, seconds=1)
    making.video(tmp_path / "bot.mp4", 200, seconds=3)
    (tmp_path / "cut.mp4").write_bytes((tmp_path / "bot.mp4").read_bytes()[:300])

    def load(*rows):
        path.write_text("\n".join(["file,player1,player1_kind", *rows]))
        return imports.import_videos(study, read_video_list(path), lambda *_: None)

    good = ["person.mp4,P1,human", "bot.mp4,walker,bot"]
    with pytest.raises(InputError, match=r"Row 4, 'cut\.mp4'"):
        load(*good, "cut.mp4,walker,bot")
    assert (study.clips.count(), study.entrants.count(), media("videos")) == (0, 0, [])
    first, again = load(*good), load(*good)
    assert (first.added, again.added, len(first.warnings)) == (2, 0, 1)
    assert sorted(study.clips.values_list("kind", "seconds")) == [("bot_bot", 2), ("person_person", 1)]
    with pytest.raises(InputError, match="other players"):
        load("bot.mp4,runner,bot")
    study.clips.update(source="/home/ada/bot.mp4")
    export(study, tmp_path / "out")
    assert {row["source"] for row in table(tmp_path / "out/clips.csv")} == {"bot.mp4"}
    making.Judge(study).vote("human")
    assert standings.refresh(study).results["crowd"]["votes"] == 1


def test_videos_by_api_are_found_among_the_uploads_only(tmp_path, media, django_capture_on_commit_callbacks):
    study = making.draft(SMALL, game="external")
    client, on_disk = (
        making.signed_in(making.user("owner", study, "organiser")),
        making.video(tmp_path / "a.mp4", 99),
    )

    def upload(listed, sent):
        listing = SimpleUploadedFile("list.csv", f"file,player1,player1_kind\n{listed},walker,bot".encode())
        files = {"listing": listing, "videos": SimpleUploadedFile(sent, Path(on_disk).read_bytes())}
        code = client.post("/api/v1/studies/test/imports", files).json()["id"]
        tasks.import_videos(study.imports.get(code=code).pk)
        return client.get(f"/api/v1/imports/{code}").json()

    assert "not among the uploaded files" in upload(on_disk, "b.mp4")["cause"]
    assert upload("folder\\A.mp4", "a.mp4")["added"] == 1
    with django_capture_on_commit_callbacks(execute=True):
        imports.discard_uploads()
    assert (len(media("videos")), media("uploads")) == (1, [])
