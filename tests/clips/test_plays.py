"""Recorded matches in a study."""

import csv
import re
from collections import Counter

import av
import pytest
from starlette.applications import Starlette
from starlette.routing import Route
from starlette.testclient import TestClient

from clips import tasks
from clips.models import Clip, Match, Measurement
from clips.plays import import_plays
from humanness.arena.games import GAMES
from humanness.arena.plays import read_plays
from humanness.scoring.errors import InputError
from humanness.scoring.questionnaires.instruments import load_instrument
from humanness_site.web.videos import video
from humanness_site.workflows import design, lifecycle
from humanness_site.workflows.export import export
from humanness_site.workflows.reporting import protocol_sentences
from judging import results
from judging.playstyle import comparison_of, measured_seats
from renderer import jobs
from studies.files import parse_study
from studies.models import Study
from tests import making
from tests.clips import made_up_plays
from tests.clips.made_up_plays import play

pytestmark = pytest.mark.django_db
SHORT = 'bots = ["control", "planner"]\nmatches.seconds = 6\nclips.seconds = 1\n'


@pytest.fixture
def load(tmp_path, settings):
    settings.MEDIA_ROOT = tmp_path / "files"
    return lambda study, *plays: import_plays(
        study, read_plays(made_up_plays.write(tmp_path / "p", *plays)), "p"
    )


def kitchen(settings="", make=making.study):
    return make(SHORT + settings, game="kitchen-v1")


def test_importing_twice_changes_nothing(load):
    study = kitchen()
    assert load(study, play(1), play(2), play(1)).added == 2
    before = list(Clip.objects.values()), list(Match.objects.values())
    again = load(study, play(2, credit="Somebody."), play(1))
    assert (again.added, again.warnings) == (0, [])
    assert (list(Clip.objects.values()), list(Match.objects.values())) == before
    assert Study.objects.get().credits == ["Somebody."]  # which the first file had left out
    assert [clip.players for clip in Clip.objects.all()] == [1] * 4


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (
            play(2, players=[{"name": "planner", "kind": "human"}] * 2),
            "'planner' is a human here, but a bot in",
        ),
        (
            play(2, game="bases-v1", map=GAMES["bases-v1"].maps[0], actions=[[{}, {}]]),
            "the match is of bases-v1",
        ),
        (play(2) | {"ticks": 41}, "the actions end after 40 of 41 ticks"),
    ],
)
def test_one_bad_line_imports_nothing(load, bad, cause):
    study = kitchen()
    with pytest.raises(InputError, match=f"p, line 2: {cause}"):
        load(study, play(1, credit="Somebody."), bad)
    assert not Match.objects.exists() and not study.entrants.filter(kind="human").exists()
    assert Study.objects.get().credits == []


def test_only_a_running_study_of_a_game_takes_plays(load):
    with pytest.raises(InputError, match="has closed"):
        load(lifecycle.close_study(kitchen()), play())
    with pytest.raises(InputError, match="is a study of videos"):
        load(making.study(slug="videos", game="external"), play())


def test_what_would_give_people_away_is_left_out_or_named(load):
    study = kitchen('matches.maps = ["cramped-room", "counter-circuit"]')
    plays = [play(1), play(2, "coordination-ring"), play(3, ticks=6), play(4, ticks=20)]
    elsewhere, short, odd = load(study, *plays).warnings
    assert "do not play on coordination-ring: 1 match (the first is on line 2)" in elsewhere
    assert "Shorter than a clip" in short and "line 3" in short
    assert "another length than the study's 6 s" in odd and "line 4" in odd and "in a new study" in odd
    assert (Match.objects.count(), Clip.objects.count()) == (3, 4)
    assert any("no person was recorded on counter-circuit" in each for each in design.warnings(study))


def test_a_play_that_is_too_short_for_one_condition_is_shown_in_none(load):
    study = kitchen('conditions = [{ name = "brief" }, { name = "long", seconds = 4 }]')
    [short] = load(study, play(1), play(2, ticks=20)).warnings
    assert "Shorter than a clip" in short and "line 2" in short
    assert Clip.objects.count() == 4 and len(set(Clip.objects.values_list("match"))) == 1


def test_a_change_of_settings_discards_no_imported_play(load):
    study = kitchen(make=making.draft)
    load(study, play(1, players=[{"name": "planner", "kind": "bot"}] * 2))

    def revise(old, new):
        text = making.study_text(SHORT.replace(old, new), game="kitchen-v1")
        lifecycle.revise_study(study, parse_study(text.encode(), "test.toml", load_instrument))

    with pytest.raises(InputError, match="once plays have been imported"):
        revise("clips.seconds = 1", "clips.seconds = 2")
    revise(', "planner"', "")
    assert [seat.entrant.name for seat in Match.objects.get().seats.all()] == ["planner"] * 2


def test_recorded_people_count_and_are_credited_but_never_as_visitors(load, tmp_path):
    study = kitchen(
        'instruments = ["van-ham"]\nscoring.baseline = { max_latency_ms = 1, item = "experience", at_least = 9 }'
    )
    load(study, *(play(number, credit="Rolled by <dice>.") for number in range(5)))
    study.refresh_from_db()
    for job in Measurement.objects.all():
        tasks.measure_match(job.pk)
    clips = list(Clip.objects.order_by("pk"))
    for first, second in zip(clips[:8], clips[2:], strict=False):
        making.vote(first, "player1", second=second)
    baseline = results.compute(study)["baseline"]["tpa"]
    assert (baseline["value"], baseline["people"], baseline["matches"]) == (0.5, 10, 5)
    assert [seat.left_out for seat in measured_seats(study)] == [""] * 10
    judge = making.Judge(study)
    for page in ("", "instructions/", "debrief/", "standings/"):
        assert "Rolled by &lt;dice&gt;." in judge.page(page).text
    console = making.signed_in(making.user("olga", study, "organiser"))
    assert "Rolled by" in console.get("/console/s/test/review/").text
    said = " ".join(protocol_sentences(study))
    assert "5 matches played and recorded elsewhere. Rolled by <dice>." in said
    export(study, tmp_path / "out")
    assert "Rolled by" in (tmp_path / "out/codebook.md").read_text()
    with (tmp_path / "out/seats.csv").open() as file:
        assert {row["origin"] for row in csv.DictReader(file)} == {"imported"}


@pytest.mark.parametrize(("per_pair", "first_moment"), [(10, 0), (5, 4)])
def test_nothing_but_play_separates_peoples_clips_from_bots(load, monkeypatch, per_pair, first_moment):
    """At full length, with recordings of the real ones' uneven lengths. The videos are compared below."""
    study = making.study(f'bots = ["control", "planner"]\nmatches.per_pair = {per_pair}', game="kitchen-v1")
    lengths = (1132, 1191, 1199, 1204)
    assert not load(
        study, *(play(n, name, lengths[n]) for n in range(4) for name in made_up_plays.MAPS)
    ).warnings
    replay = jobs.play(jobs.MatchSpec("kitchen-v1", ("control",) * 2, 1, 180))
    monkeypatch.setattr(jobs, "play", lambda *_: replay)
    for match in study.matches.filter(origin="scheduled"):
        assert len({seat.entrant for seat in match.seats.all()}) == 1
        tasks.play_match(match.pk)

    def spread(kind, *fields):
        found = Counter(Clip.objects.filter(kind=kind).values_list(*fields))
        return {key: count / found.total() for key, count in found.items()}

    for fields in (("pool", "match__map", "start"), ("pool", "appearances__seat__index")):
        assert spread("person_person", *fields) == spread("bot_bot", *fields)
    assert set(spread("bot_bot", "start")) == {(20 * number,) for number in range(first_moment, 8)}


def test_the_same_play_gives_the_same_video_whoever_played_it(load):
    """A bot's match, and its actions again as a longer recording of people. Only the address differs."""
    study = kitchen("matches.per_pair = 1")
    played = study.matches.filter(seats__entrant__name="control").first()
    tasks.play_match(played.pk)
    played.refresh_from_db()
    actions = jobs.Replay.from_bytes(played.read_replay()).actions
    load(study, play(1, played.map, actions=[*actions, [{}, {}]]))
    client = TestClient(Starlette(routes=[Route("/videos/{name}", video)]))
    served = {}
    for clip in study.clips.all():
        seat = clip.appearances.get().seat.index
        Clip.objects.filter(pk=clip.pk).update(start=1 + seat)
        tasks.draw_clip(clip.pk)
        clip.refresh_from_db()
        assert re.fullmatch(r"/videos/[0-9a-f]{32}[0-9a-z]{26}\.mp4", clip.video_url)
        response = client.get(clip.video_url)
        with av.open(clip.video.path) as file:
            facts = (clip.seconds, file.duration, file.metadata, file.streams.video[0].metadata)
        headers = {
            name: value for name, value in response.headers.items() if name not in ("etag", "cache-control")
        }
        served[clip.kind, seat] = (response.content, headers, facts)
    assert all(served["bot_bot", seat] == served["person_person", seat] for seat in (0, 1))
    assert served["bot_bot", 0][0] != served["bot_bot", 1][0]
    assert served["bot_bot", 0][2] == served["bot_bot", 1][2]


def test_a_bot_that_learnt_from_recordings_brings_their_credit():
    assert kitchen().credits == []
    making.study('bots = ["hesitant", "clone"]', slug="learnt", game="kitchen-v1")
    [credit] = Study.objects.get(slug="learnt").credits
    assert "Carroll" in credit


def test_a_bot_with_a_copy_of_itself_is_one_draw_of_its_playstyle(load):
    study = kitchen()
    load(study, *(play(number, players=[{"name": "planner", "kind": "bot"}] * 2) for number in range(3)))
    for job in Measurement.objects.all():
        tasks.measure_match(job.pk)
    assert [bot.matches for bot in comparison_of(study).bots] == [3]
