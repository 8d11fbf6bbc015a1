"""Review's groups, and what the public is told of a bloc. Every judge and vote here is made up."""

import io
import json
import random
import zipfile
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from humanness_site.workflows.chores import refresh_standings
from humanness_site.workflows.lifecycle import close_study, open_study
from humanness_site.workflows.withdrawal import withdraw
from judging import publishing, results
from judging.ballots import recount
from judging.exclusions import exclude_judges
from judging.groups import findings
from judging.models import Findings, Standings
from studies import networks
from studies.models import Entrant, Participant, Study
from tests import making

pytestmark = pytest.mark.django_db
VERDICTS = {(1, 0): "player1", (0, 1): "player2", (1, 1): "both", (0, 0): "neither"}
RATES = {"casual": 0.2, "scripted": 0.5, "control": 0.1}


class Scene:
    """Judges arrive an hour apart and from no known network, unless `judges` is told otherwise."""

    def __init__(self, settings="", study=None):
        self.study, self.dice = study or making.study(settings), random.Random(1)
        pairs = [("casual", "scripted"), ("scripted", "control")] * 6
        self.clips = [(making.clip(self.study, *pair), pair) for pair in pairs]
        self.organiser = making.signed_in(making.user("olga", self.study, "organiser"))
        self.url = f"/console/s/{self.study.slug}/review/"

    def judges(self, count, favourite=None, address="", together=False, clips=12):
        made = [making.participant(self.study) for _ in range(count)]
        for judge in made:
            networks.note(judge, address)
            if not together:
                at = timezone.now() - timedelta(hours=judge.pk)
                Participant.objects.filter(pk=judge.pk).update(consented_at=at)
            for clip, pair in self.clips[:clips]:
                said = tuple(name == favourite or self.dice.random() < RATES[name] for name in pair)
                making.vote(clip, VERDICTS[said], judge)
        return made

    def work(self):
        recount(self.study)
        Standings.objects.update(rest_until=None)
        refresh_standings()
        return {bot["name"]: bot for bot in Standings.objects.get().results["entrants"]}

    def waiting(self):
        self.work()
        return self.organiser.get(self.url).context["groups"]["waiting"]

    def press(self, do, reason="A reason", **fields):
        page = self.organiser.post(self.url, {"do": f"{do}_group", "reason": reason, **fields}, follow=True)
        return str(list(page.context["messages"])[-1])

    def excluded(self):
        return dict(self.study.participants.exclude(exclusion="").values_list("pk", "exclusion"))


def with_a_bloc(settings=""):
    scene = Scene(settings)
    scene.judges(20)
    scene.before = scene.work()["casual"]["tpa"]["value"]
    scene.script = scene.judges(12, "casual", "192.0.2.7", together=True)
    return scene


@pytest.mark.parametrize("method", [1, 2])
def test_a_script_is_one_group_and_excluding_it_restores_the_score(method):
    scene = with_a_bloc(f"scoring.method = {method}")
    [group] = scene.waiting()
    moved = scene.work()["casual"]
    assert ("bloc" in moved["flags"]) == (method == 2)
    assert [sign["kind"] for sign in group["signs"]] == ["bloc", "network", "burst"]
    effect = ("casual", round(100 * moved["tpa"]["value"]), round(100 * scene.before))
    assert group["effects"][0][:3] == effect
    assert scene.excluded() == {}

    scene.press("exclude", "<b>A script</b>", group=group["ticket"])
    assert scene.excluded() == {judge.pk: "Group 1: <b>A script</b>" for judge in scene.script}
    assert scene.work()["casual"]["tpa"]["value"] == scene.before
    page = scene.organiser.get(scene.url)
    assert page.context["groups"]["waiting"] == []
    assert page.context["groups"]["decided"][0]["effects"][0][:3] == effect
    assert "&lt;b&gt;A script" in page.text and "<b>A script" not in page.text
    assert scene.script[0].network.digest not in page.text

    scene.press("undo", number=1)
    assert (scene.work()["casual"], len(scene.waiting())) == (moved, 1)


def test_a_final_round_shows_its_groups_without_their_scores_until_it_closes():
    scene = with_a_bloc()
    first = Study.objects.create(slug="first", settings=scene.study.settings)
    Study.objects.exclude(pk=first.pk).update(qualifier=first)
    [group] = scene.waiting()
    pages = [scene.organiser.get(scene.url).text]
    scene.press("keep", group=group["ticket"])
    scene.work()
    for page in (*pages, scene.organiser.get(scene.url).text):
        assert "A bloc." in page and "Scores are hidden" in page and "With them" not in page
    close_study(Study.named(scene.study.slug))
    scene.work()
    assert "With them" in scene.organiser.get(scene.url).text


def test_the_page_computes_nothing_and_a_closed_study_is_looked_at_once(monkeypatch):
    scene = with_a_bloc()
    close_study(scene.study)
    assert "A worker will look again" in scene.organiser.get(scene.url).text
    assert len(scene.waiting()) == 1
    monkeypatch.setattr(findings, "WhatIf", None)
    assert len(scene.waiting()) == 1
    assert "A worker will look again" not in scene.organiser.get(scene.url).text


def test_exclusion_takes_those_who_were_shown_and_no_form_acts_twice():
    scene = Scene()
    shown = scene.judges(11, address="192.0.2.7", clips=2)
    ticket = scene.waiting()[0]["ticket"]
    scene.judges(1, address="192.0.2.7", clips=2)
    other_tab = scene.waiting()[0]["ticket"]
    withdraw(shown.pop())
    assert "Give a reason" in scene.press("exclude", " ", group=ticket)
    assert "not a group of this study" in scene.press("exclude", group=ticket[1:])
    assert scene.press("exclude", group=ticket) == scene.press("exclude", group=ticket)
    assert "already decided" in scene.press("keep", group=ticket)
    assert (set(scene.excluded()), scene.study.decisions.count()) == ({judge.pk for judge in shown}, 1)
    assert scene.press("undo", number=1) == scene.press("undo", number=1)
    assert "already decided" in scene.press("exclude", group=ticket)
    assert scene.excluded() == {}
    scene.press("exclude", group=other_tab)
    scene.press("undo", number=1)
    assert len(scene.excluded()) == 11
    assert "no group 9" in scene.press("undo", number=9)


def test_restoring_leaves_out_those_with_another_reason_and_pay_is_untouched():
    scene = Scene("quality.min_verdicts = 2")
    both = scene.judges(10, address="192.0.2.7", together=True, clips=2)
    before, after, *_ = scene.judges(5, address="192.0.2.7", clips=2)
    [hasty] = scene.judges(1, address="192.0.2.7", clips=1)
    scene.study.participants.update(outcome="finished")
    network, burst = scene.waiting()
    exclude_judges(scene.study, Participant.objects.filter(pk=before.pk), "Before")
    scene.press("exclude", "Network", group=network["ticket"])
    assert "Nobody in that group" in scene.press("exclude", "Burst", group=burst["ticket"])
    exclude_judges(scene.study, Participant.objects.filter(pk=both[0].pk), "")
    scene.press("exclude", "Burst", group=burst["ticket"])
    exclude_judges(scene.study, Participant.objects.filter(pk=after.pk), "After")
    close_study(scene.study)
    scene.press("undo", number=1)
    assert scene.excluded() == {
        before.pk: "Before",
        after.pk: "After",
        hasty.pk: "Gave fewer than 2 verdicts",
        **{judge.pk: "Group 2: Burst" for judge in both},
    }
    assert set(scene.study.participants.values_list("outcome", flat=True)) == {"finished"}


def test_restoring_does_not_bring_a_pilot_into_the_study():
    study = making.draft()
    Study.objects.update(state="pilot")
    Standings.objects.get_or_create(study=study)
    scene = Scene(study=Study.objects.get())
    scene.judges(10, together=True, clips=1)
    study.participants.update(pilot=True)
    scene.press("exclude", group=scene.waiting()[0]["ticket"])
    open_study(study)
    scene.press("undo", number=1)
    assert len(scene.excluded()) == 10


def test_one_more_verdict_changes_nothing_and_a_small_group_has_no_scores():
    scene = Scene("standings.batch = 20")
    scene.judges(5, clips=10)
    members = scene.judges(10, address="192.0.2.7", clips=1)
    assert scene.waiting()[0]["effects"] == []
    for judge in members:
        for clip, _ in scene.clips[1:3]:
            making.vote(clip, "both", judge)
    effects = scene.waiting()[0]["effects"]
    making.vote(scene.clips[4][0], "player1", members[0])
    findings.find_groups(scene.study)
    assert scene.waiting()[0]["effects"] == effects != []


def test_groups_are_capped_and_the_rest_come_up_in_turn(monkeypatch):
    monkeypatch.setattr(findings, "MOST_GROUPS", 1)
    scene = Scene()
    scene.judges(10, address="192.0.2.7", clips=1)
    scene.judges(11, address="198.51.100.7", clips=1)
    [larger] = scene.waiting()
    assert (larger["size"], Findings.objects.get().unlisted) == (11, 1)
    assert "The other 1 will appear" in scene.organiser.get(scene.url).text
    scene.press("keep", group=larger["ticket"])
    assert ([each["size"] for each in scene.waiting()], scene.excluded()) == ([10], {})


def public_texts(scene, number):
    board, visitor = f"/s/test/leaderboard/{number}/", Client()
    paths = [
        "/s/test/standings/",
        "/api/v1/studies/test/standings",
        "/api/v1/studies/test/leaderboard",
        board,
    ]
    paths += [board + name for name in ("leaderboard.json", "leaderboard.csv", "badges/casual.svg")]
    texts = {path: visitor.get(path).text for path in paths}
    texts["author"] = scene.author.get(Entrant.objects.get(name="casual").get_absolute_url()).text
    texts["zip"] = zipfile.ZipFile(io.BytesIO(visitor.get(f"{board}site.zip").getvalue())).read(
        f"test-leaderboard-{number}/index.html"
    )
    return {path: str(text).lower() for path, text in texts.items()}


def saying(texts, *words):
    return {path for path, text in texts.items() if any(word in text for word in words)}


def with_an_author():
    scene = with_a_bloc()
    author = making.user("ada", scene.study)
    Entrant.objects.filter(name="casual").update(author=author)
    scene.author = making.signed_in(author)
    return scene


def test_the_public_is_told_of_a_review_until_the_organiser_keeps_the_group():
    scene = with_an_author()
    [group] = scene.waiting()
    texts = public_texts(scene, publishing.publish(scene.study).number)
    assert saying(texts, '"bloc"', "bloc ", ">bloc", "favour") == set()
    assert saying(texts, "awaiting review", "awaiting_review") == set(texts)
    assert '"bloc"' in scene.organiser.get("/api/v1/studies/test/standings").text

    scene.press("keep", "A fan club, and real", group=group["ticket"])
    assert scene.waiting() == []
    texts = public_texts(scene, publishing.publish(scene.study).number)
    assert saying(texts, '"bloc"', "bloc ", ">bloc", "favour", "awaiting") == set()
    assert "kept their votes" in texts["/s/test/standings/"]

    scene.judges(10, "casual")
    assert len(scene.waiting()) == 1
    assert "awaiting_review" in Client().get("/api/v1/studies/test/standings").text


@pytest.mark.parametrize(("method", "do"), [(2, "keep"), (2, "exclude"), (1, "keep")])
def test_a_bloc_that_only_review_finds_is_awaiting_review_too(method, do):
    def published():
        board = publishing.publish(scene.study).results
        waiting = [bot["name"] for bot in board["entrants"] if "awaiting_review" in bot["flags"]]
        return waiting, any("kept their votes" in note for note in board["notes"])

    scene = Scene(f"scoring.method = {method}")
    scene.judges(20)
    alone = [making.clip(scene.study, "casual", "person") for _ in range(6)]  # which only the script judges
    for judge in scene.judges(12, clips=0):
        for clip in alone:
            making.vote(clip, "player1", judge)
    assert "bloc" not in scene.work()["casual"]["flags"]
    group = scene.waiting()[0]
    assert "casual" in {sign.get("bot") for sign in group["signs"]}
    assert ("awaiting_review" in Client().get("/api/v1/studies/test/standings").text) == (method == 2)
    assert published() == (["casual"] * (method == 2), False)

    scene.press(do, group=group["ticket"])
    assert published() == ([], (method, do) == (2, "keep"))


def test_a_leaderboard_is_not_cleared_by_a_search_that_is_out_of_date():
    scene = with_a_bloc()
    scene.press("keep", group=scene.waiting()[0]["ticket"])
    scene.work()
    scene.judges(40, "casual", "198.51.100.1", together=True)
    recount(scene.study)
    board = publishing.publish(close_study(scene.study)).results
    assert [bot["name"] for bot in board["entrants"] if "awaiting_review" in bot["flags"]] == ["casual"]


def test_a_document_that_was_published_with_the_flag_keeps_it_only_in_its_data():
    scene = with_an_author()
    scene.work()
    document = json.loads(publishing.publish(scene.study).document) | results.compute(scene.study)
    board = scene.study.leaderboards.create(number=2, document=json.dumps(document | {"number": 2}))
    frozen = {"/s/test/leaderboard/2/leaderboard.json", "/api/v1/studies/test/leaderboard"}
    texts = public_texts(scene, 2)
    assert saying(texts, '"bloc"', "bloc ", ">bloc", "favour") == frozen
    assert ",bloc," in texts[table := "/s/test/leaderboard/2/leaderboard.csv"]
    assert {texts[path] for path in frozen} == {board.document.lower()}
    assert saying(texts, "awaiting review", "awaiting_review") == set(texts) - frozen - {table}
