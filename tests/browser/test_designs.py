"""Forced choices, ratings and conditions: each example from consent to its figures, and the ballots' own ways."""

import json
import re
import shlex
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.harness.site import Site, wait_for
from tests import making
from tests.browser.pages import PHONE, agree, fits_its_width, new_page, start_judging

EXAMPLES = Path(__file__).parents[2] / "examples"
SMALL_PHONE = PHONE | {"viewport": {"width": 320, "height": 568}}
KITCHEN = 'maps = ["cramped-room"]\nper_pair = 2\nmax_per_pair = 2'
MATCHES = {"forced-choice": KITCHEN, "ratings": KITCHEN, "conditions": "per_pair = 1\nmax_per_pair = 1"}
VIDEOS = 'clips = { seconds = 3, size = [128, 96], rate = 10, encoding = "quick" }\n'
OF_VIDEOS = {  # each with the seconds of its two videos
    "unequal": ('judging.question = "choice"\njudging.rating.text = "How good?"', 1, 3),
    "several": ('judging = { question = "rating", instrument = "own.toml" }', 1, 1),
}
IN_ONE_PROCESS = """import sys
from humanness_site.cli.main import app
sys.exit(any(app(["study", *words.split()], standalone_mode=False) for words in sys.argv[1:]))"""
INSTRUMENT = """format = 1
name = "own"
adapted_from = "A <b>paper</b>"
items = [
    { id = "a.b", text = "My opponent <i>moved</i> well", low = -2, high = 2, labels = ["No", "Yes"] },
    { id = "style", kind = "choice", text = "Which style?", options = ["Bold: very", "Careful"], from_match = 2 },
    { id = "words", kind = "text", text = "Anything else?", optional = true },
]
"""


def shortened(example):
    """Only its clips and its matches are shorter and fewer."""
    text = (EXAMPLES / f"{example}.toml").read_text()
    text = re.sub(r"(?m)^seconds = \d+$", 'seconds = 1\nencoding = "quick"', text)
    return f"{text}\n[standings]\nbatch = 1\n[matches]\nseconds = 3\n{MATCHES[example]}"


def study_commands(site, *commands):
    """Starting a process costs more than any of them."""
    Site(site.folder, (sys.executable, "-c", IN_ONE_PROCESS)).run(*commands)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Site(folder := tmp_path_factory.mktemp("designs"))
    for example in MATCHES:
        (folder / f"{example}.toml").write_text(shortened(example))
    (folder / "own.toml").write_text(INSTRUMENT)
    for slug, (settings, *lengths) in OF_VIDEOS.items():
        (folder / f"{slug}.toml").write_text(making.study_text(VIDEOS + settings, slug, "external"))
        for number, seconds in enumerate(lengths, 1):
            making.video(folder / f"{slug}{number}.mp4", 60 * number, seconds)
        rows = f"file,player1,player1_kind\n{slug}1.mp4,Ann,human\n{slug}2.mp4,rusher,bot"
        (folder / f"{slug}.csv").write_text(rows)
    study_commands(
        site,
        *(each for slug in (*MATCHES, *OF_VIDEOS) for each in (f"create {slug}.toml", f"open {slug}")),
        *(f"import-videos {slug} {slug}.csv" for slug in OF_VIDEOS),
    )
    site.start()
    waiting = (
        "SELECT 1 FROM clips_match WHERE state != 'done' UNION SELECT 1 FROM clips_clip WHERE NOT on_show"
    )
    wait_for(lambda: not site.rows(waiting), "the clips", 300)
    yield site
    site.stop()


@pytest.fixture
def visit(browser):
    pages = []

    def new(**options):
        pages.append(new_page(browser, **options))
        return pages[-1]

    yield new
    assert not [fault for page in pages for fault in page.faults]
    for page in pages:
        page.context.close()


def button(page, name):
    return page.get_by_role("button", name=name)


def heading(page, name):
    return page.get_by_role("heading", name=name)


def answer(page, names, key=None):
    """One ballot for each name of a button, by a press on it or else by its key."""
    for number, name in enumerate(names, 1):
        expect(heading(page, f" {number} of ")).to_be_visible()
        expect(wanted := button(page, name)).to_be_enabled()
        assert fits_its_width(page) and page.evaluate("() => scrollY") == 0
        expect(button(page, "Something is wrong")).to_be_in_viewport(ratio=1)
        page.keyboard.press(wanted.get_attribute("aria-keyshortcuts")) if key else wanted.click()


def published_and_printed(site, page, slug, *options):
    """The leaderboard's results, and what the command in the export's codebook prints. `page` is left on the former."""
    study_commands(site, f"publish {slug}", f"export {slug} {slug}")
    export = Site(site.folder / slug)
    [command] = re.findall(r"(?m)^    humanness (.*)", (export.folder / "codebook.md").read_text())
    printed = json.loads(export.run(*shlex.split(command), *options).stdout)
    page.goto(f"{site.url}/s/{slug}/leaderboard/1/")
    return page.request.get(f"{page.url}leaderboard.json").json(), printed


def test_the_forced_choice_example(site, visit):
    choices = ["Player 1 is more human", "Player 2 is more human", "They seem equally human"]
    for options, key in ((SMALL_PHONE, False), ({}, True)):
        start_judging(page := visit(**options), f"{site.url}/s/forced-choice/")
        answer(page, choices[key : key + 2], key)
        expect(page.get_by_text(re.compile("Pair 3 of|Your choices"))).to_be_visible()
    published, printed = published_and_printed(site, page, "forced-choice")
    assert (printed["choices"], printed["judges"], sum(map(sum, printed["ties"]))) == (4, 2, 2)
    assert published["ranking"] == printed
    for entrant in printed["entrants"]:
        row = page.locator("#strengths .board tr", has_text=entrant["name"])
        expect(row).to_contain_text(f"{abs(entrant['strength']):.2f}")


def test_the_rating_example(site, visit):
    for options, points in ((SMALL_PHONE, "2656"), ({}, "3714")):
        start_judging(page := visit(**options), f"{site.url}/s/ratings/")
        expect(page.locator("#status")).to_have_text("How natural is this movement?")
        answer(page, points, key=not options)
        expect(heading(page, "Clip 5 of")).to_be_visible()
        page.get_by_role("link", name="Stop here").click()
        expect(page.locator(".figures div", has_text="Clips rated")).to_contain_text("4")
    published, printed = published_and_printed(site, page, "ratings")
    [scale], [means] = published["ratings"]["scales"], printed["items"].values()
    assert sum(each["mean"] * each["n"] for each in scale["means"]) == pytest.approx(34, abs=0.01)
    for each in scale["means"]:
        assert {key: each[key] for key in means[each["name"]]} == pytest.approx(means[each["name"]], abs=1e-4)
        expect(page.locator("#ratings tr", has_text=each["name"])).to_contain_text(f"{each['mean']:.2f}")


def test_the_example_with_conditions(site, visit):
    told = []
    for _ in range(2):
        (page := visit()).goto(f"{site.url}/s/conditions/consent/")
        agree(page)
        expect(heading(page, "How it works")).to_be_visible()
        told.append(from_behind := "from behind Player 1" in page.content())
        page.get_by_role("link", name="Show the first clip").click()
        answer(page, ["Both are human" if from_behind else "Neither is human"] * 3)
        expect(page.get_by_text("This study has several versions")).to_be_visible()
    assert sorted(told) == [False, True]
    published, printed = published_and_printed(site, page, "conditions", "--by", "condition")

    def shares(results):
        return {each["name"]: each["tpa"] for each in results["entrants"]}

    assert shares(published) == shares(printed)
    by_condition = {
        group["name"]: {each["value"] for each in shares(group["results"]).values()}
        for group in printed["by"]["groups"]
    }
    assert by_condition == {"from behind": {1}, "own eyes": {0}}
    expect(page.locator("#humanness tr.bot", has_text="casual")).to_contain_text("50.0%")


def stored(site):
    """Of the latest judge."""
    return site.rows(
        """SELECT verdict, position, item, value FROM judging_ballot b LEFT JOIN judging_rating r ON ballot_id = b.id
        WHERE verdict != '' AND participant_id = (SELECT MAX(id) FROM studies_participant) ORDER BY b.id, r.id"""
    )


def test_a_choice_waits_for_the_longer_clip_even_after_a_reload_and_then_both_are_rated(site, visit):
    start_judging(page := visit(), f"{site.url}/s/unequal/")
    # Noted by the page itself, since the moment may have passed before a busy machine could ask.
    mid_way = """() => {
        const ended = document.querySelectorAll(".ended video");
        const isOpen = Boolean(document.querySelector(".verdicts button:enabled"));
        return ended.length && [ended.length, ended[0].duration, isOpen];
    }"""
    for _ in range(2):
        assert page.wait_for_function(mid_way).json_value() == [1, pytest.approx(1, abs=0.2), False]
        page.evaluate("() => document.querySelectorAll('video').forEach((each) => each.pause())")
        page.reload()
    expect(heading(page, "Pair 1 of 1")).to_be_visible()
    expect(button(page, "Player 2 is more human")).to_be_enabled()
    assert page.evaluate("() => video.ended && second.ended && !document.querySelector('.ended')")
    assert not button(page, "equally").count()
    for key in ("2", "7", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("group", name="Player 2: How good?")).to_contain_text("Please answer")
    for key in ("1", "Enter"):
        page.keyboard.press(key)
    expect(heading(page, "Your choices")).to_be_visible()
    assert stored(site) == [("second", 1, "rating", "7"), ("second", 2, "rating", "1")]
    [(stalls,)] = site.rows(
        "SELECT stalls FROM judging_ballot WHERE verdict = 'second' ORDER BY id DESC LIMIT 1"
    )
    assert stalls < 2  # a busy machine may cause one, but the reloads none


def test_half_given_ratings_are_kept_and_pointed_out_but_never_sent(site, visit):
    start_judging(page := visit(**PHONE), f"{site.url}/s/several/")
    page.get_by_role("group", name="My opponent <i>moved</i> well").get_by_role("radio", name="−1").check()
    for words in ("it means the player in the clip", "adapted from A <b>paper</b>"):
        expect(page.get_by_text(words)).to_be_visible()
    page.get_by_role("textbox").press_sequentially("2 br")
    page.reload()
    button(page, "Next").click()
    expect(page.get_by_role("group", name="Which style?")).to_contain_text("Please answer this question.")
    asked = []
    page.on("dialog", lambda box: (asked.append(box.message), box.accept() if asked[1:] else box.dismiss()))
    page.get_by_role("link", name="Stop here").click()
    expect(heading(page, "Clip 1 of 2")).to_be_visible()
    page.get_by_role("link", name="Stop here").click()
    expect(page.get_by_text("You have not rated a clip yet")).to_be_visible()
    assert "still need an answer" in asked[1] and stored(site) == []

    page.go_back()
    expect(page.get_by_role("textbox")).to_have_value("2 br")
    (other := page.context.new_page()).goto(page.url)
    other.get_by_role("radio", name="Bold: very").check()
    other.get_by_role("link", name="Stop here").click()
    expect(heading(other, "Your ratings")).to_be_visible()
    page.bring_to_front()
    page.get_by_role("radio", name="Careful").check()
    button(page, "Next").click()
    expect(page.get_by_text("Your first answer stands")).to_be_visible()

    expect(page.get_by_role("textbox")).to_have_value("")
    for is_reported in (True, False, True):
        page.keyboard.press("b")
        expect(page.get_by_role("textbox")).to_be_visible(visible=not is_reported)
    page.keyboard.press("Enter")
    expect(heading(page, "Your ratings")).to_be_visible()
    given = [("a.b", "-1"), ("style", "Bold: very"), ("words", "2 br")]
    assert stored(site) == [*(("rated", 1, *each) for each in given), ("broken", None, None, None)]
