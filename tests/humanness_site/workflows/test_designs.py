"""Forced choices, ratings and conditions, from the study file to the export."""

import csv
import json
import re
import shlex
import tomllib
from collections import Counter
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from typer.testing import CliRunner

from clips.cutting import order_clips
from clips.imports import import_videos
from humanness.scoring.errors import InputError
from humanness.scoring.questionnaires.instruments import builtin_instruments, parse_instrument
from humanness_site.cli.main import app
from humanness_site.workflows import design
from humanness_site.workflows.export import export
from humanness_site.workflows.reporting import protocol_sentences, report_of
from humanness_site.workflows.withdrawal import withdraw
from judging import results, standings
from judging.exclusions import exclude_clip, exclude_judges
from judging.groups.findings import find_groups
from judging.models import Ballot, Findings
from renderer.footage.listing import read_video_list
from studies.rewriting import as_toml
from tests import making
from tests.judging.test_forced_choice import choice_study
from tests.judging.test_ratings import OWN, rate_all, rated_study
from tests.making import Judge

pytestmark = pytest.mark.django_db
TWO = 'conditions = [{ name = "plain" }, { name = "told", instructions = "Look hard." }]'
CONDITIONS = TWO.replace("]", ', { name = "short", seconds = 5 }]')


def table(path):
    with path.open() as file:
        return list(csv.DictReader(file))


def printed(folder, name, monkeypatch):
    monkeypatch.chdir(folder)
    words = re.search(rf"prints {name}:\n\n +humanness (.*)", (folder / "codebook.md").read_text())[1]
    document = json.loads(CliRunner().invoke(app, shlex.split(words)).stdout)
    assert document == json.loads((folder / name).read_text())
    return document


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ('judging.question = "rating"', "needs an instrument"),
        (
            'judging = { question = "choice", mix = { bot_bot = 0, bot_person = 0 } }',
            "needs a weight above 0",
        ),
        ("judging.tie = true", 'tie is for question = "choice"'),
        ('judging.question = "choice"\nclips.players = 1', "shows two clips"),
        ('judging = { question = "choice", allocation = "best" }', "allocation goes by humanness"),
        ('judging = { question = "choice", mix.person_person = 1 }', "between two people"),
        ('judging.question = "choice"\nscoring.fpa_weight = 0.5', "gives no humanness score"),
        (f'{OWN}\njudging.instrument = "van-ham"', "not both"),
        (f'{OWN}\njudging.ask = ["reason"]', "which a rating does not say"),
        ('judging.rating = { text = "Good?", low = 5, high = 1 }', "judging.rating: high must lie above low"),
        ('judging.rating = { text = "Good?", labels = ["a", "b", "c"] }', "give 7 labels"),
        ('judging.rating = { txt = "Good?" }', "judging.rating.text"),
        ('conditions = [{ name = "one" }]', "only one"),
        ('conditions = [{ name = "a" }, { name = "A" }]', "same name"),
        ('conditions = [{ name = "a" }, { name = "=b" }]', "letters, digits"),
        ('conditions = [{ name = "a" }, { name = "b", view = "up" }]', "view"),
        ('conditions = [{ name = "a" }, { name = "b", seconds = 90 }]', "the seconds of the condition b"),
        ('[conditions]\nname = "a"', r"written \[\[conditions\]\]"),
    ],
)
def test_a_design_that_cannot_work_is_refused_with_its_cause(settings, cause):
    with pytest.raises(InputError, match=cause):
        making.draft(settings)


def test_participants_are_assigned_evenly_and_one_who_withdraws_is_replaced():
    study = making.study(CONDITIONS)
    judges = [Judge(study) for _ in range(9)]
    assert Counter(each.participant.condition for each in judges) == {"plain": 3, "told": 3, "short": 3}
    kept = judges[0].participant.condition
    judges[0].post(f"{judges[0].base}consent/", {"agree": "yes", "adult": "yes"})
    assert judges[0].participant.condition == kept
    withdraw(judges[0].participant)
    assert Judge(study).participant.condition == kept


def test_conditions_that_look_alike_share_clips_and_a_judge_gets_only_their_own():
    study = making.study(CONDITIONS)
    order_clips(making.match(study, "scripted", "casual"))
    assert sorted(study.clips.values_list("cut", flat=True)) == ["", "5 s first-person"]
    study.clips.update(on_show=True, video="videos/a.mp4")
    for judge in [Judge(study) for _ in range(3)]:
        [code] = judge.hand()
        assert bool(Ballot.objects.get(code=code).clip.cut) == (judge.participant.condition == "short")


def test_the_condition_is_in_every_table_of_an_export(tmp_path):
    study = making.study(TWO)
    judges = [Judge(study) for _ in range(2)]
    making.clip(study, "scripted", "casual")
    making.trial(judges[0].participant, "scripted", "bot")
    for judge in judges:
        judge.vote()
    export(study, tmp_path)
    for path in set(tmp_path.glob("*.csv")) - {tmp_path / "tries.csv"}:
        assert "condition" in path.read_text().splitlines()[0].split(","), path.name
    wanted = {each.participant.code: each.participant.condition for each in judges}
    for name in ("votes", "judgements", "participants"):
        assert {row["judge"]: row["condition"] for row in table(tmp_path / f"{name}.csv")} == wanted
    assert {row["map"] for row in table(tmp_path / "votes.csv")} == {"courtyard"}
    assert {row["condition"] for row in table(tmp_path / "seats.csv")} == {
        "",
        judges[0].participant.condition,
    }
    assert table(tmp_path / "clips.csv")[0]["condition"] == "plain+told"


def test_exported_choices_rank_as_the_standings_do(tmp_path, monkeypatch):
    study = choice_study('judging.ask = ["reason"]\nlive.enabled = false')
    judges = [Judge(study) for _ in range(5)]
    for n, judge in enumerate(judges * 3):
        judge.vote("first" if n % 3 else "second", words1="=one", words2="=two")
    exclude_judges(study, study.participants.filter(pk=judges[0].participant.pk), "Asleep")
    export(study, tmp_path)
    assert printed(tmp_path, "ranking.json", monkeypatch) == results.compute(study)["ranking"]
    rows = table(tmp_path / "choices.csv")
    assert len(rows) == 12 and {(row["winner"], row["words"]) for row in rows} == {
        ("first", "'=two"),
        ("second", "'=one"),
    }
    assert [row["excluded"] for row in table(tmp_path / "excluded_choices.csv")] == ["Asleep"] * 3
    assert not (tmp_path / "votes.csv").exists() and not (tmp_path / "results.json").exists()


def test_an_excluded_persons_play_leaves_the_choices(tmp_path):
    judge = Judge(study := choice_study("judging.mix.bot_bot = 0"))
    judge.vote("first")
    exclude_judges(study, study.participants.exclude(pk=judge.participant.pk), "A script")
    export(study, tmp_path)
    assert not table(tmp_path / "choices.csv") and results.compute(study)["ranking"]["choices"] == 0
    assert "out of the baseline" in table(tmp_path / "excluded_choices.csv")[0]["excluded"]


def test_exported_ratings_analyse_as_the_standings_do(tmp_path, monkeypatch):
    rate_all(study := rated_study(f"{OWN}\n{TWO}"), (2, 3, 4, 1))
    export(study, tmp_path)
    means = printed(tmp_path, "ratings.json", monkeypatch)["items"]["rating"]
    for each in results.compute(study)["ratings"]["scales"][0]["means"]:
        assert {key: each[key] for key in means[each["name"]]} == pytest.approx(means[each["name"]])


def test_an_exported_instrument_reads_back_the_same():
    odd = {"format": 1, "name": "odd", "items": [{"id": "a", "text": 'Ça "va"\\\n\x7f 🙂?'}]}
    for instrument in [*builtin_instruments().values(), parse_instrument(odd)]:
        assert parse_instrument(tomllib.loads(as_toml(instrument.as_dict()))) == instrument


def imported(study, folder, *rows):
    for n in range(len(rows)):
        making.video(folder / f"{n}.mp4", 20 * n + 20, seconds=2)
    lines = [f"{n}.mp4,{row}" for n, row in enumerate(rows)]
    (folder / "list.csv").write_text(
        "\n".join(["file,player1,player1_kind,group,player2,player2_kind", *lines])
    )
    return import_videos(study, read_video_list(folder / "list.csv"), lambda *_: None)


def videos_study(settings=""):
    return making.study(
        f'judging.question = "choice"\nclips = {{ seconds = 2, size = [64, 64] }}\n{settings}',
        game="external",
    )


def test_videos_are_paired_within_their_group_and_cut_for_each_condition(tmp_path):
    study = videos_study('conditions = [{ name = "long" }, { name = "short", seconds = 1 }]')
    assert imported(study, tmp_path, "ann,human,cave,,", "rex,bot,cave,,", "lone,bot,hill,,").added == 3
    assert any(
        each.startswith("Never compared: no map or group joins lone") for each in design.warnings(study)
    )
    for judge in (Judge(study), Judge(study)):
        [code] = judge.hand()
        ballot = Ballot.objects.get(code=code)
        seconds = {"long": 2, "short": 1}[judge.participant.condition]
        assert [(clip.pool, round(clip.seconds)) for clip in (ballot.clip, ballot.second)] == [
            ("cave", seconds)
        ] * 2
    assert len(set(study.clips.values_list("source_match"))) == 3
    assert re.search(
        "3 videos were .* at most 1 or 2 s.* 10 pairs of clips each", " ".join(protocol_sentences(study))
    )


def test_videos_that_differ_only_in_the_longer_condition_are_warned_of(tmp_path):
    study = videos_study('conditions = [{ name = "short" }, { name = "long", seconds = 5 }]')
    for name, seconds in (("ann", 2), ("rex", 5)):
        making.video(tmp_path / f"{name}.mp4", 90, seconds=seconds)
    (tmp_path / "list.csv").write_text("file,player1,player1_kind\nann.mp4,ann,human\nrex.mp4,rex,bot")
    [warning] = import_videos(study, read_video_list(tmp_path / "list.csv"), lambda *_: None).warnings
    assert "length" in warning.lower() and warning in design.warnings(study)


def test_two_columns_of_groups_are_refused_only_where_videos_are_paired_by_them(tmp_path):
    making.video(tmp_path / "a.mp4", 90)
    (listed := tmp_path / "list.csv").write_text(
        "file,player1,player1_kind,group,group\na.mp4,ann,human,red,blue"
    )
    assert read_video_list(listed)[0].group == ""
    with pytest.raises(InputError, match="group"):
        read_video_list(listed, pairs=True)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (["a,bot,x,b,bot"], "one player each"),
        (["a,bot,Cave,,", "b,bot,cave,,"], "is spelt"),
        ([f"a,bot,{'x' * 51},,"], "limit of 50"),
    ],
)
def test_videos_that_cannot_be_paired_are_refused(tmp_path, rows, cause):
    with pytest.raises(InputError, match=cause):
        imported(videos_study(), tmp_path, *rows)


def test_the_report_of_a_choice_study_compares_its_conditions_and_claims_no_humanness():
    study = choice_study(f"{TWO}\njudging.tie = true\nlive.enabled = false\n{OWN}")
    for n, judge in enumerate([Judge(study) for _ in range(4)] * 4):
        judge.vote(("first", "second", "tie")[n % 3], **{"rating1-rating": n % 5 + 1, "rating2-rating": 2})
    report = report_of(study)
    headings = re.findall("<h2>(.*?)</h2>", report)
    assert {"Choices by condition", "Ratings of clips", "Ratings by condition", "Participants"} <= set(
        headings
    )
    assert "Scores" not in headings and "TPA" not in re.sub('href="[^"]*"', "", report)
    assert "or called it a tie" in report and "first-person view and instructions of its own" in report


def test_the_report_of_a_verdict_study_compares_its_conditions_once_two_have_votes():
    making.clip(study := making.study(TWO), "scripted", "person")
    Judge(study).vote("both")
    assert "Scores by condition" not in report_of(study)
    Judge(study).vote("neither")
    assert "Scores by condition" in report_of(study)


def test_a_crowd_from_one_network_is_shown_with_its_effect_on_choices():
    study = choice_study("judging.mix.bot_bot = 0", players=("scripted", "person"))
    for judge in [Judge(study) for _ in range(10)]:
        ballot = Ballot.objects.get(code=judge.hand()[0])
        judge.vote("first" if ballot.clip.kind == "bot_bot" else "second")
    for verdict in ("first", "second"):
        making.vote(ballot.clip, verdict, second=ballot.second)
    for n, pk in enumerate(study.participants.values_list("pk", flat=True)):  # or they would be a burst too
        study.participants.filter(pk=pk).update(consented_at=timezone.now() - timedelta(days=n))
    standings.refresh(study)
    find_groups(study)
    [group] = Findings.objects.get().groups
    assert len(group["members"]) == 10 and group["effects"] == [["scripted", 92, 50]]


def test_the_report_counts_only_participants_as_excluded():
    study = making.study()
    exclude_clip(making.clip(study, "scripted", "casual"), "Black")
    withdraw(making.participant(study))
    making.participant(study, exclusion="Asleep")
    report = report_of(study)
    assert (
        "We excluded 1 participant," in report and "Black" in report and "Withdrew, and was erased" in report
    )


def test_review_counts_the_different_ratings_of_each_judge():
    rate_all(study := rated_study(), [2])
    page = making.signed_in(making.user("olga", study, "organiser")).get(reverse("review", args=[study.slug]))
    assert [(each.verdicts, each.kinds) for each in page.context["judges"] if each.verdicts] == [(6, 2)]


def test_the_limit_of_an_import_counts_each_cut(tmp_path, monkeypatch):
    monkeypatch.setattr("clips.imports.MAX_ROWS", 3)
    study = videos_study('conditions = [{ name = "long" }, { name = "short", seconds = 1 }]')
    with pytest.raises(InputError, match="make 2 clips of each video"):
        imported(study, tmp_path, "ann,human,,,", "rex,bot,,,")
