"""Real Chromium, on a real site with clips from its own worker."""

import pytest
from playwright.sync_api import expect

from benchmarks.harness.site import Site, wait_for
from tests.browser.pages import PHONE, fits_its_width, new_page, start_judging

STUDY = """game = "duel-v1"
bots = ["control", "scripted", "casual"]
matches = { seconds = 4, per_pair = 1, max_per_pair = 1 }
clips.seconds = 2
live.enabled = false
standings = { public = true, batch = 3 }
"""
ASK = 'judging.ask = ["confidence", "reason", "moment"]'


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("judging"))
    site.open_study("duel", STUDY)
    chase = STUDY.replace('"scripted", ', "").replace("clips.seconds = 2", "")
    site.open_study(
        "tells",
        chase + 'clips = { seconds = 2, view = "chase", players = 1 }\n' + ASK,
    )
    site.start()
    yield site
    site.stop()


def verdict(page, name):
    return page.get_by_role("button", name=name)


def test_from_consent_to_standings_by_keyboard(site, browser):
    page = new_page(browser)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    start_judging(page, f"{site.url}/s/duel/")
    for number in (1, 2, 3):
        expect(page.get_by_role("heading", name=f"Clip {number} of")).to_be_visible()
        expect(verdict(page, "Both are human")).to_be_enabled()
        assert page.evaluate("() => video.ended && video.videoWidth") == 1024
        page.keyboard.press("3")
    expect(page.get_by_role("heading", name="Your verdicts")).to_be_visible()
    page.get_by_role("link", name="See the standings").click()
    page.wait_for_url("**/standings/")
    wait_for(lambda: page.reload() and "3 votes from 1 judge" in page.content(), "the standings")
    expect(page.locator("#humanness tbody tr")).to_contain_text(["100.0%"] * 3)
    expect(page.locator("#humanness tbody circle")).to_have_count(3)
    expect(page.get_by_text("There is no human baseline to compare with")).to_be_visible()
    assert all(url.startswith((site.url, "blob:")) for url in requests)
    assert not page.faults


def test_on_a_phone_that_refuses_autoplay(site, browser):
    wait_for(lambda: len(site.rows("SELECT 1 FROM clips_clip WHERE on_show")) == 5, "the clips")
    page = new_page(browser, **PHONE)
    page.add_init_script("""
        const play = HTMLMediaElement.prototype.play;
        addEventListener("click", () => (HTMLMediaElement.prototype.play = play), true);
        HTMLMediaElement.prototype.play = () => Promise.reject(new DOMException("", "NotAllowedError"));""")
    start_judging(page, f"{site.url}/s/duel/")
    expect(verdict(page, "Neither")).to_be_disabled()
    page.get_by_role("button", name="▶ Play").tap()
    expect(verdict(page, "Neither")).to_be_enabled()
    assert page.evaluate("() => stacked.height > stacked.width")
    assert verdict(page, "Something is wrong").bounding_box()["y"] < PHONE["viewport"]["height"] - 30
    verdict(page, "Neither").dblclick()
    expect(page.get_by_role("heading", name="Clip 2 of")).to_be_visible()
    assert page.evaluate("() => video.src").startswith("blob:")  # it was loaded while the first one played
    assert site.rows("SELECT count(*) FROM judging_ballot WHERE verdict = 'neither'") == [(1,)]
    assert fits_its_width(page)
    page.goto(f"{site.url}/s/duel/standings/")
    assert fits_its_width(page)
    assert not page.faults


def test_two_tabs_a_reload_and_a_lost_answer_leave_one_vote(site, browser):
    first = new_page(browser)
    start_judging(first, f"{site.url}/s/duel/")
    expect(verdict(first, "Not sure")).to_be_enabled()
    first.reload()
    expect(verdict(first, "Not sure")).to_be_enabled()
    second = first.context.new_page()
    second.goto(first.url)
    expect(verdict(second, "Player 2 is human")).to_be_enabled()
    first.route("**/vote", lambda route: route.fetch() and route.abort(), times=1)
    verdict(first, "Not sure").click()
    expect(first.get_by_role("heading", name="Clip 2 of")).to_be_visible()
    verdict(second, "Player 2 is human").click()
    expect(second.get_by_role("heading", name="Clip 2 of")).to_be_visible()
    expect(first.get_by_role("alert")).to_be_hidden()  # its own verdict, which got through the first time
    assert site.rows("SELECT verdict FROM judging_ballot WHERE verdict IN ('unsure', 'player2')") == [
        ("unsure",)
    ]


def test_a_clip_that_does_not_play_can_be_reported(site, browser):
    page = new_page(browser)
    page.route("**/videos/*", lambda route: route.fulfill(status=404))
    start_judging(page, f"{site.url}/s/duel/")
    expect(verdict(page, "Something is wrong")).to_be_enabled()
    expect(verdict(page, "Both are human")).to_be_disabled()


def test_tells_on_one_player_in_the_chase_view(site, browser):
    page = new_page(browser)
    start_judging(page, f"{site.url}/s/tells/")
    verdict(page, "A bot").click()
    expect(page.get_by_role("group", name="How sure")).to_be_focused()
    page.keyboard.press("g")
    page.get_by_role("radio", name="Movement").check()
    page.get_by_role("textbox").fill("ran 2 laps")
    page.get_by_role("slider").fill("1.5")
    verdict(page, "Next").click()
    expect(page.get_by_role("heading", name="Your verdicts")).to_be_visible()
    told = "SELECT verdict, confidence, reason, words, moment FROM judging_tell"
    told += " JOIN judging_ballot b ON b.id = ballot_id"
    assert site.rows(told) == [("bot", 5, "movement", "ran 2 laps", 1.5)]
    assert not page.faults
