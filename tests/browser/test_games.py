"""Each game that does not lock the pointer, in a browser, by a script: its tutorial, a match, and the clip."""

from importlib import import_module

import pytest
from playwright.sync_api import expect

from benchmarks.harness.site import Site, wait_for
from humanness.arena.games import GAMES
from tests.browser.pages import PHONE, agree, fits_its_width, new_page, start_judging

pytestmark = pytest.mark.real_time
POINTED = [game for game in GAMES.values() if not game.field_of_view]
STUDY = """game = "{game.id}"
bots = ["control"]
matches = {{ seconds = 4, per_pair = 0, maps = ["{game.maps[0]}"] }}
clips = {{ seconds = 2, speed = 2, paired = false }}
live = {{ matches = 1, human_share = 0, min_wait = 0, max_wait = 0, max_latency_ms = 5000 }}
"""
PICKS = """game = "planets-v1"
matches = { seconds = 3, per_pair = 0 }
clips.seconds = 2
live = { matches = 0, human_share = 0, min_wait = 0, max_wait = 0, pick = { matches = 1, opponents = 3 } }
standings.public = true
"""
BUTTONS = {"Mouse0": "left", "Mouse1": "middle", "Mouse2": "right"}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("games"))
    for game in POINTED:
        site.open_study(game.folder, STUDY.format(game=game))
    site.open_study("picks", PICKS)
    site.start()
    yield site
    site.stop()


def arrive(browser, url):
    page = new_page(browser, viewport={"width": 1100, "height": 900})
    page.goto(url)
    page.get_by_role("link", name="Start playing").click()
    agree(page)
    return page


def fills_the_screen(page):
    """Whether the clip, without any black bars, is wholly in view and reaches two of the screen's edges."""
    return page.evaluate("""() => {
        const shown = stacked.offsetParent ? stacked : video, box = shown.getBoundingClientRect();
        const ratio = shown === video ? video.videoWidth / video.videoHeight : stacked.width / stacked.height;
        const width = Math.min(box.width, box.height * ratio);
        return box.top > -1 && box.bottom < innerHeight + 1 && width > Math.min(innerWidth, innerHeight * ratio) - 1;
    }""")


def perform(page, game, gestures):
    page.locator("#view").scroll_into_view_if_needed()
    box, (width, height) = page.locator("#view").bounding_box(), game.screen_size
    scale = min(box["width"] / width, box["height"] / height)
    for name, *values in gestures:
        if name == "wait":
            page.wait_for_timeout(1000 * values[0])
        elif name == "point":
            page.mouse.move(
                box["x"] + box["width"] / 2 + (values[0] - width / 2) * scale,
                box["y"] + box["height"] / 2 + (values[1] - height / 2) * scale,
            )
        elif values[0] in BUTTONS:
            (page.mouse.down if values[1] else page.mouse.up)(button=BUTTONS[values[0]])
        else:
            (page.keyboard.down if values[1] else page.keyboard.up)(values[0])


@pytest.mark.parametrize("game", POINTED, ids=lambda game: game.id)
def test_a_newcomer_learns_the_game_plays_it_and_is_judged(site, browser, game):
    url = f"{site.url}/s/{game.folder}/"
    page = arrive(browser, url)
    page.get_by_role("button", name="Yes, show my clips").click()
    expect(page.get_by_text(game.briefing[0]).first).to_be_visible()
    page.get_by_role("button", name="Start the practice").click()
    expect(page.get_by_role("button", name="I am ready")).to_be_visible()
    gestures = import_module(f"tests.humanness.arena.{game.folder}.gestures").GESTURES
    perform(page, game, gestures)
    expect(page.locator("#lessons .done")).to_have_count(len(game.lessons))
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Continue").click()

    page.get_by_role("button", name="Find a").click()  # partner, or "an opponent"
    expect(page.get_by_text("Get ready")).to_be_visible()
    expect(page.get_by_text("Get ready")).to_be_hidden()
    onward = page.get_by_role("link", name="Continue")
    while game.turn_seconds and not onward.is_visible():  # it waits for our moves
        for step in range(len(gestures)):
            perform(page, game, [] if onward.is_visible() else gestures[step : step + 1])
    onward.click()
    page.get_by_label("A bot").check()
    page.get_by_role("radio", name="5 Certain").check()
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_text("The bot “control”")).to_be_visible()

    shown = "SELECT c.seconds FROM clips_clip c, clips_match m WHERE m.id = match_id AND on_show AND game = ?"
    assert wait_for(lambda: site.rows(shown, game.id), "the clip") == [(2,)]
    judge = new_page(browser, **PHONE)
    start_judging(judge, url)
    for width, height in (360, 640), (640, 360), (390, 844):
        judge.set_viewport_size({"width": width, "height": height})
        expect(judge.get_by_role("button", name="Watch again")).to_be_enabled()
        judge.evaluate("() => { video.playbackRate = 0.1 }")
        judge.get_by_role("button", name="Watch again").click()
        wait_for(lambda: fills_the_screen(judge), f"the clip to fill {width} by {height}", 15)
        assert fits_its_width(judge)
        judge.evaluate("() => { video.playbackRate = 4 }")
        expect(judge.locator("#screen")).not_to_contain_class("showing")
        expect(judge.get_by_role("button", name="Something is wrong")).to_be_in_viewport(ratio=1)
    judge.get_by_role("button", name="Both are human").click()
    expect(judge.get_by_role("heading", name="Your verdicts")).to_be_visible()
    assert fits_its_width(judge) and not page.faults + judge.faults


def test_a_player_picks_the_human_among_three(site, browser):
    page = arrive(browser, f"{site.url}/s/picks/")
    expect(page.get_by_role("heading", name="Practice round")).to_be_visible()
    site.rows("UPDATE live_trial SET state = 'played' WHERE number = 0")
    page.reload()
    page.get_by_role("button", name="Find opponents").click()
    page.get_by_role("link", name="Continue").click()
    expect(page.locator("[name=seat]")).to_have_count(3)
    page.locator("[name=seat]").first.check()
    page.get_by_role("radio", name="5 Certain").check()
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_text("Nobody else in this study was human")).to_be_visible()
    page.get_by_role("link", name="See the standings").click()
    wait_for(lambda: page.reload() and "1 of 1; chance 33.3%" in page.content(), "the standings")
    assert not page.faults
