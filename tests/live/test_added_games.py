"""Studies of game folders with one seat, two or more. No environment runs here."""

import json
import re
from collections import Counter

import pytest

from clips.cutting import followed
from clips.models import Clip
from clips.scheduling import recording, schedule
from humanness.arena.games import get_game
from humanness.arena.replay import Replay
from humanness.scoring.errors import InputError
from humanness_site.workflows import design, lifecycle
from humanness_site.workflows.export import export
from humanness_site.workflows.reporting import protocol_sentences
from humanness_site.workflows.undo import copy_study
from live import lobby, outcomes
from live.buttons import pads
from live.models import Trial
from studies.files import parse_study
from studies.models import Study
from tests import making
from tests.humanness_site.console.test_forms import SETTINGS, Page
from tests.studies.folders import made_up

pytestmark = pytest.mark.django_db
RIVALRY = re.compile(r"opponent|partner|\bwins?\b|against|met a person", re.IGNORECASE)
AGENTS = 'bots = ["control", "lab.policy:Act"]\n'


def file(settings, game, slug="test"):
    return parse_study(making.study_text(settings, slug, game).encode(), "test.toml", None)


def operators(settings, game):
    return lifecycle.create_study(file(AGENTS + settings, game), operator=True)


def words(response):
    assert response.status_code == 200
    return re.sub(r"(?s)<script.*?</script>|<[^>]*>", " ", response.text)


def play(visitor, scores):
    """Gives the start of their next match, which ends as soon as it has begun."""
    (start,) = lobby.turn({lobby.join(visitor.participant).pk}, 4).starts
    replay = Replay(start.study.protocol.game, "none", 1, "default", [], [], scores, None, {})
    outcomes.played(start, replay, {seat: {"idle": 0} for seat in start.trials})
    return start


@pytest.mark.parametrize("seats", [1, 3])
def test_people_play_only_for_the_clips(seats, tmp_path):
    study = lifecycle.open_study(operators("live = { matches = 1, min_wait = 20 }", made_up(seats)))
    first, second = making.Judge(study), making.Judge(study)
    pages = [first.page(path) for path in ("", "instructions/", "play/")]
    for visitor in (first, second):
        pages.append(visitor.send("play/", {"share": "yes"}))
        play(visitor, [0] * seats)
    lobby.join(second.participant)  # who is there too, and is not met
    pages.append(first.page("play/"))
    start = play(first, [-12.345] * seats)
    pages.append(debrief := first.page("play/"))

    assert not [found for page in pages for found in RIVALRY.findall(words(page))]
    assert re.search(r"Your matches\s+Match\s+Score\s+1\s+-12.35", words(debrief))
    assert (len(start.trials), len(start.bots), len(set(start.bots.values()))) == (1, seats - 1, seats > 1)
    clip = start.match.clips.get()
    assert (clip.kind, clip.appearances.get().entrant.participant) == (
        Clip.Kind.PERSON_PERSON,
        first.participant,
    )
    assert study.protocol.scoring.fpa_weight == 0
    assert not RIVALRY.findall(" ".join([*protocol_sentences(study), *design.warnings(study)]))
    export(study, tmp_path)
    assert "human" not in (tmp_path / "trials.csv").read_text().partition("\n")[2]


@pytest.mark.parametrize("seats", [1, 4])
def test_each_bot_gets_its_matches_in_the_same_company(seats):
    study = lifecycle.open_study(operators("matches.per_pair = 4", made_up(seats)))
    tables = [list(match.seats.all()) for match in study.matches.all()]
    met = Counter(
        (own.entrant.name, next((seat.entrant.name for seat in table if seat != own), ""))
        for table in tables
        for own in followed(table)
    )
    assert {len(table) for table in tables} == {seats}
    assert sorted(met.values()) == ([4, 4] if seats == 1 else [2, 2, 2, 2])
    assert (recording(study).pending, schedule(study, 4), schedule(study, 5)) == (8, 0, 2)


def test_picks_among_more_than_two_make_no_clips():
    live = "live = { matches = 0, pick.matches = 1, min_wait = 0, max_wait = 0 }"
    visitor = making.Judge(lifecycle.open_study(operators(live, made_up(3))))
    visitor.page("play/")
    play(visitor, [0] * 3)
    assert not play(visitor, [0.5] * 3).match.clips.exists()
    assert len(re.findall(r"player_\d\s+scored 0.50", words(visitor.page("play/")))) == 2


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("clips = { players = 2, paired = false }", "one seat, so a clip follows one player"),
        ('live.order = "single"', "no opponents for live.order"),
        ("live.pick.matches = 1", "has at most 1"),
    ],
)
def test_settings_that_need_an_opponent_are_refused(settings, cause):
    with pytest.raises(InputError, match=cause):
        file(AGENTS + settings, made_up())


def test_a_misspelt_game_gets_the_added_ones_suggested():
    with pytest.raises(InputError, match="Did you mean 'dot-v1'"):
        file("", made_up().replace("v1", "v2"))


def test_a_folders_keys_and_words_reach_the_page_as_they_are():
    keys = {"KeyE": {"action": 1, "does": "<b>100%</b> left"}, "KeyE+Space": 2}
    study = making.study('bots = ["control"]', game=made_up(2, keys=keys, briefing="<i>Go</i> %s"))
    page = making.Judge(study).send("play/", {"share": "yes"}).text
    setup = json.loads(re.search(r'id="setup".*?>(.*?)</script>', page)[1])
    assert setup["tags"] == {"human": "H", "bot": "B"}
    assert re.findall(r'data-key="(\w+)"', page) == ["KeyE", "Space"]
    assert (page.count("&lt;b&gt;100%&lt;/b&gt; left"), page.count("&lt;i&gt;Go&lt;/i&gt; %s")) == (2, 2)
    assert Trial.objects.filter(opponents=1).count() == 4


def test_one_thumb_steers():
    game = get_game(made_up(keys={"ArrowUp": 0, "ArrowLeft": 1, "Space": 0, "ArrowRight": 2}))
    assert [[button.key for button in pad] for pad in pads(game)] == [["←", "→"], ["↑", "Space"]]


def test_the_forms_offer_an_added_game_and_keep_its_agents():
    study = operators("", game := made_up(seconds=1))
    client = making.signed_in(making.user("olga", study, "organiser"))
    for aim, is_offered in {"bots": True, "competition": True, "lab": False}.items():
        assert (game in client.get(f"/console/new/?template={aim}").text) == is_offered
        assert client.get(f"/console/new/?template={aim}&game={game}").status_code == 200
    assert Page(client, SETTINGS).send({"bots": ["control", "os:abort"]}).errors
    Page(client, SETTINGS).send({"title": "Another"})
    assert (Study.objects.get().title, Study.objects.get().protocol.agents) == ("Another", ["lab.policy:Act"])


def test_only_the_operator_names_an_agent():
    game, other = made_up(), made_up(version=2)
    study = operators("", game)
    organiser = making.user("olga", study, "organiser")
    for deed in (
        lambda: lifecycle.create_study(file(AGENTS, game, "pasted"), organiser),
        lambda: copy_study(study, "copied"),
        lambda: lifecycle.change_settings(study, {"bots": ["os:abort"]}),
        lambda: lifecycle.change_settings(study, {"game": other}),
    ):
        with pytest.raises(InputError, match="only its operator"):
            deed()
    making.signed_in(organiser).post("/console/s/test/", {"do": "add_bot", "bot": "os:abort"})
    build = making.build(study, organiser, name="os:abort", game=game)
    assert (build.builtin, type(build.bot()).__name__) == ("", "Build")
    lifecycle.change_settings(study, {"title": "Another"})
    assert list(
        Study.objects.get().entrants.exclude(builtin="").values_list("builtin", flat=True).order_by("pk")
    ) == [
        "control",
        "lab.policy:Act",
    ]
    assert copy_study(study, "copied", operator=True).protocol.agents == ["lab.policy:Act"]
    with pytest.raises(InputError, match="unknown kitchen-v1 bot"):
        file(AGENTS, "kitchen-v1")
