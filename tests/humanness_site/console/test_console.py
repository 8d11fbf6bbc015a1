import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from humanness_site.workflows import design, reporting
from judging import standings
from studies.models import Study
from tests import jobs, making

pytestmark = pytest.mark.django_db
OVERVIEW = "/console/s/test/"


def console(study):
    return making.signed_in(making.user("owner", study, "organiser"))


def press(client, page, action, **fields):
    return jobs.done(client, client.post(OVERVIEW + page, {"do": action, **fields}, follow=True)).text


def test_a_bad_study_file_is_kept_in_the_form_and_reads_nothing_from_our_disk(tmp_path):
    instrument = b'format = 1\nname = "own"\n[[items]]\nid = "fun"\ntext = "Fun?"'
    (tmp_path / "own.toml").write_bytes(instrument)
    client, source = console(None), making.study_text(f"instruments = ['{tmp_path}/own.toml'] # my words")
    page = client.post("/console/new/", {"source": source}).text
    assert "Attach that file too" in page
    assert "# my words" in page
    client.post(
        "/console/new/", {"source": source, "instruments": SimpleUploadedFile("own.toml", instrument)}
    )
    assert (
        client.post(OVERVIEW + "settings/", {"source": source.replace("A test", "Better")}).status_code == 302
    )
    assert (Study.objects.get().title, Study.objects.get().questionnaires[0].name) == ("Better", "own")


def test_opening_locks_the_protocol_and_shows_its_hash():
    client = console(making.draft())
    page = press(client, "", "open")
    assert Study.objects.get().hash_protocol() in page
    changed = client.post(OVERVIEW + "settings/", {"source": making.study_text("scoring.margin = 0.3")})
    assert "cannot be changed" in changed.text
    assert Study.objects.get().protocol.scoring.margin == 0.1


def test_entrants_and_matches_are_added():
    study = making.study('bots = ["casual"]\nmatches.per_pair = 2')
    client = console(study)
    press(client, "", "add_bot", bot="control")
    assert "3 more matches" in press(client, "", "schedule", per_pair="5")
    assert "5 matches already" in press(client, "", "schedule", per_pair="5")
    assert study.matches.count() == 5
    assert "unknown duel-v1 bot" in press(client, "", "add_bot", bot="nobody")


def test_a_design_that_cannot_answer_its_question_is_warned_of():
    weak = making.draft('bots = ["casual", "scripted"]\nlive.enabled = false\nmatches.per_pair = 4')
    assert [each.partition(":")[0] for each in design.warnings(weak)] == [
        "No people",
        "No control",
        "Too few matches",
    ]
    assert list(design.warnings(making.draft("matches.per_pair = 3", slug="sound"))) == []
    strict = making.draft('bots = ["control"]\njudging.clips = 20\nquality.checks_to_fail = 1', slug="bare")
    assert [each.partition(":")[0] for each in design.warnings(strict)] == ["No bots", "Too few matches"]


def test_reported_clips_are_reviewed_and_exclusions_reach_the_report():
    study = making.study()
    client, clip, other = (
        console(study),
        making.clip(study, "casual", "control"),
        making.clip(study, "casual", "control"),
    )
    making.vote(clip, "broken")
    judge = making.vote(other, "both").participant
    making.vote(other, "player1")
    page = client.get(OVERVIEW + "review/").text
    assert (clip.video_url in page, other.video_url in page, "casual" in page) == (True, False, False)
    assert "Give a reason" in press(client, "review/", "exclude_clip", clip=clip.pk)
    press(client, "review/", "exclude_clip", clip=clip.pk, reason="Black picture")
    press(client, "review/", "exclude_judge", judge=judge.code, reason="<i>A script</i>")
    assert standings.refresh(study).results["crowd"]["votes"] == 1
    assert list(study.clips.filter(on_show=True).values_list("pk", "votes")) == [(other.pk, 1)]
    report = jobs.fetched(client, jobs.page(client, OVERVIEW + "analysis/?as=report")).decode()
    assert all(
        text in report for text in ("Black picture", "&lt;i&gt;A script", judge.code, study.protocol_hash)
    )
    press(client, "review/", "restore_judge", judge=judge.code)
    assert clip.video_url not in press(client, "review/", "keep_clip", clip=clip.pk)
    assert standings.refresh(study).results["crowd"]["votes"] == 3


def test_a_pilot_feeds_the_plan_and_does_not_count():
    study = making.draft()
    client = console(study)
    press(client, "", "pilot")
    making.clip(study, "casual", "control")
    making.Judge(study).vote("player1")
    assert (
        "would discard"
        in client.post(OVERVIEW + "settings/", {"source": making.study_text("clips.seconds = 9")}).text
    )
    press(client, "", "open")
    assert "never count" in press(client, "review/", "restore_judge", judge=study.participants.get().code)
    assert standings.refresh(Study.objects.get()).results["crowd"]["votes"] == 0
    for basis, share in (("defaults", "0.50"), ("pilot", "0.60")):
        assert f"a share of {share}" in jobs.page(client, OVERVIEW + f"plan/?basis={basis}").text


def test_imported_answers_are_analysed():
    client = console(making.study(game="external"))
    rows = [
        f"j{n},{trial},{bot},humanness,{1 + (n * trial) % 3 + trial}"
        for n in range(8)
        for trial, bot in enumerate("ab", 1)
    ]
    table = "\n".join(["judge,trial,opponent,item,value", *rows]).encode()
    for added in (16, 0):
        assert f"{added} new answers" in press(
            client, "data/", "import_answers", file=SimpleUploadedFile("a.csv", table)
        )
    assert "8 people gave 16 answers" in jobs.page(client, OVERVIEW + "analysis/").text
    bad = SimpleUploadedFile("mine.csv", b"judge,clip,player1,player1_kind,verdict\nj,c,a,bot,maybe")
    assert "mine.csv, row 2" in press(client, "data/", "import_votes", file=bad)


def test_a_pilot_records_again_after_a_change_that_discards_its_matches():
    study = making.draft("matches.per_pair = 1")
    client = console(study)
    press(client, "", "pilot")
    source = making.study_text("matches.per_pair = 1\nmatches.seconds = 30")
    client.post(OVERVIEW + "settings/", {"source": source})
    assert list(study.matches.values_list("seconds", flat=True)) == [30] * 3


def test_a_bot_added_by_hand_leaves_with_its_game():
    study = making.draft("bots = []")
    client = console(study)
    press(client, "", "add_bot", bot="casual")
    client.post(OVERVIEW + "settings/", {"source": making.study_text("bots = []")})
    assert study.entrants.count() == 1
    client.post(OVERVIEW + "settings/", {"source": making.study_text(game="external")})
    assert study.entrants.count() == 0


def test_a_drafts_standings_say_so_and_lead_back_to_the_console():
    page = console(making.draft()).get("/s/test/standings/").text
    assert "has not opened" in page
    assert OVERVIEW in page


def test_verdicts_that_wait_for_their_batch_are_owned_up_to():
    study = making.study("standings.batch = 2")
    for _ in range(3):
        making.vote(making.clip(study, "casual", "control"), "both")
    making.trial(making.participant(study), "casual", "bot")
    assert "leave out the newest 1." in console(study).get(OVERVIEW).text
    methods = " ".join(reporting.protocol_sentences(study))
    assert "leave out the newest 1 verdict" in methods
    assert "None" not in methods


def test_a_form_sent_twice_publishes_once():
    study = making.study()
    client = console(study)
    assert "Leaderboard 1" in press(client, "", "publish", number=1)
    assert "published already" in press(client, "", "publish", number=1)
    assert study.leaderboards.count() == 1


def test_a_judge_who_is_gone_is_not_said_to_be_excluded():
    page = press(console(making.study()), "review/", "exclude_judge", judge="gone", reason="A script")
    assert "no such participant" in page


def test_researchers_are_promoted_and_removed_but_organisers_are_not():
    study = making.study()
    client = console(study)
    ada, eve = (making.user(name, study) for name in ("ada", "eve"))
    for who, action in ((ada, "promote"), (eve, "remove")):
        press(client, "", action, member=who.memberships.get().pk)
    assert "not a researcher" in press(client, "", "remove", member=ada.memberships.get().pk)
    assert (study.role_of(ada), study.role_of(eve)) == ("organiser", "")
