"""A reload, a second tab or a dead network, at each step of live play. The players are scripts."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from benchmarks.harness.site import Site, wait_for
from humanness.arena.planets.rules import FACTIONS
from humanness.arena.planets.sprites import COLOURS
from tests.browser.network import Network
from tests.browser.pages import agree, new_page

pytestmark = pytest.mark.real_time
KITCHEN = """game = "kitchen-v1"
bots = ["control"]
matches = {{ seconds = {seconds}, per_pair = 0 }}
clips.seconds = 1
clips.encoding = "quick"
live = {{ matches = 1, human_share = {share}, min_wait = {wait}, max_wait = {wait}, max_latency_ms = 5000 }}
"""
FORMS = """game = "planets-v1"
bots = ["control", "rules-simple"]
instruments = ["own.toml"]
matches = { seconds = 2, per_pair = 0 }
clips.seconds = 1
clips.encoding = "quick"
live = { matches = 2, human_share = 0, min_wait = 0, max_wait = 0, pick = { matches = 1, opponents = 3 } }
"""
INSTRUMENT = """format = 1
name = "own"
version = 1
items = [
  { id = "hours", text = "Hours?", when = "intake", low = 0, high = 3 },
  { id = "job", kind = "text", text = "Job?", when = "intake" },
  { id = "why", kind = "text", text = "Why?", optional = true },
  { id = "rank", kind = "order", text = "Order them" },
]
"""
# Gives each frame back only once it has been handed the next two, as some hardware does.
HOLDING_DECODER = """window.VideoDecoder = class extends VideoDecoder {
    constructor({ output, error }) {
        const held = [];
        super({ error, output: (frame) => held.push(frame) > 2 && output(held.shift()) });
    }
}"""
HIDE = """(hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("mishaps"))
    (site.folder / "own.toml").write_text(INSTRUMENT)
    site.open_study("people", KITCHEN.format(seconds=10, share=1, wait=6))
    site.open_study("bots", KITCHEN.format(seconds=60, share=0, wait=6))
    site.open_study("forms", FORMS)
    site.start()
    yield site
    site.stop()
    assert "Traceback" not in site.log


@pytest.fixture
def visit(browser):
    """Brings a new visitor past consent."""
    pages = []

    def arrive(url, slug):
        pages.append(page := new_page(browser))
        page.goto(f"{url}/s/{slug}/consent/?to=play")
        agree(page)
        return page

    yield arrive
    for page in pages:
        page.context.close()
    assert not [fault for page in pages for fault in page.faults]


def press(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).click()


def shows(page, text):
    expect(page.get_by_text(text)).to_be_visible()


def is_playing(page):
    expect(page.locator("#clock")).to_contain_text(":")
    expect(page.locator(".overlay:visible")).to_have_count(0)


def skip_practice(site, page, share="Yes, show my clips"):
    press(page, share)
    expect(page.get_by_role("heading", name="Practice round")).to_be_visible()
    site.rows("UPDATE live_trial SET state = 'played' WHERE number = 0")
    page.reload()


def last_trial(site):
    return site.rows("SELECT state, seat_id FROM live_trial ORDER BY id DESC LIMIT 1")[0]


def another_tab(page):
    tab = page.context.new_page()
    tab.on("pageerror", lambda error: page.faults.append(str(error)))
    tab.goto(page.url)
    return tab


def stopping_asks_first(page):
    press(page, "Stop playing")
    expect(page.get_by_role("alertdialog", name="Do you want to stop?")).to_be_in_viewport(ratio=1)
    press(page, "Keep playing")
    expect(page.get_by_role("alertdialog")).to_be_hidden()


def test_a_reload_at_each_step_of_a_match_costs_neither_player_anything(site, visit):
    reloads, stays = pages = [visit(site.url, "people") for _ in range(2)]
    for page in pages:
        skip_practice(site, page)
    for page in pages:
        press(page, "Find a partner")
    wait_for(lambda: site.rows("SELECT 1 FROM live_trial WHERE partner_id > 0"), "the pair")
    reloads.reload()
    shows(reloads, "Get ready")
    reloads.reload()
    is_playing(reloads)
    reloads.keyboard.press("e")
    shows(reloads, "Tagged: human")
    reloads.reload()
    shows(reloads, "The match is over")
    reloads.reload()
    shows(reloads, "Soups served")
    expect(reloads.get_by_label("A human")).to_be_checked()
    press(stays, "Continue")
    stays.get_by_label("A human").check()
    for page in pages:
        page.get_by_role("radio", name="5 Certain").check()
        press(page, "Continue")
        expect(page.get_by_role("cell", name="A person")).to_be_visible()
    assert not site.rows("SELECT 1 FROM live_cutoff")


def test_a_network_that_dies_in_the_lobby_or_in_a_match_costs_no_trial(site, visit):
    with closing(Network(site)) as network:
        page = visit(network.url, "bots")
        skip_practice(site, page)
        press(page, "Find a partner")
        wait_for(lambda: last_trial(site)[0] == "waiting", "the lobby")
        page.wait_for_timeout(1000)
        network.die()
        shows(page, "Reconnecting")
        page.wait_for_timeout(3500)  # until the match would have begun
        assert last_trial(site) == ("waiting", None)
        network.come_back()
        shows(page, "Finding a partner")
        site.rows("UPDATE live_trial SET due_at = joined_at WHERE state = 'waiting'")
        is_playing(page)

        network.die()
        shows(page, "We cannot reach the server. Your earlier")
        network.come_back()
        press(page, "Try again")
        shows(page, "It costs you nothing")
        press(page, "Continue")
        expect(page.get_by_role("heading", name="Match 1 of 1")).to_be_visible()
        press(page, "Find a partner")
        wait_for(lambda: last_trial(site)[0] == "waiting", "the lobby")
        site.rows("UPDATE live_trial SET due_at = joined_at WHERE state = 'waiting'")
        is_playing(page)
        stopping_asks_first(page)
        is_playing(page)
        press(page, "Stop playing")
        press(page, "Yes, stop")
        expect(page.locator("td[colspan]")).to_have_text(
            [
                "This match did not count, because your connection was lost.",
                "This match did not count, because you stopped before giving your answer.",
            ]
        )


def test_the_tab_that_is_looked_at_plays_and_another_takes_over_when_it_closes(site, visit):
    first = visit(site.url, "bots")
    skip_practice(site, first)
    press(first, "Find a partner")
    wait_for(lambda: last_trial(site)[0] == "waiting", "the lobby")
    first.evaluate(HIDE, True)
    first.wait_for_timeout(7000)
    assert last_trial(site) == ("waiting", None)
    first.evaluate(HIDE, False)
    second = another_tab(first)
    shows(first, "moved to another tab")
    is_playing(second)
    playing = last_trial(site)
    shows(first, "moved to another tab")
    press(first, "Play it here")
    is_playing(first)
    shows(second, "moved to another tab")
    first.close()
    is_playing(second)
    assert last_trial(site) == playing


def survives(page, filled):
    """The answers so far are there after a reload, in a second tab, and after sending them without a network."""
    stopping_asks_first(page)
    page.reload()
    filled(page)
    with closing(another_tab(page)) as tab:
        filled(tab)
    page.context.set_offline(True)
    press(page, "Continue")
    shows(page, "Your answers are kept here")
    page.context.set_offline(False)
    page.reload()
    filled(page)


def test_no_form_loses_its_answers(site, visit):
    page = visit(site.url, "forms")
    page.get_by_role("textbox", name="Job?").fill("Baker <b>")
    page.reload()  # half answered
    page.get_by_role("radio", name="2").check()
    survives(page, lambda tab: expect(tab.get_by_role("textbox")).to_have_value("Baker <b>"))
    press(page, "Continue")
    expect(page.get_by_role("heading", name="May others judge")).to_be_visible()
    stopping_asks_first(page)
    skip_practice(site, page)

    press(page, "Find an opponent")
    expect(page.locator("[data-phase=result]")).to_contain_text("Planets held")
    shows(page, "The match is over")
    stopping_asks_first(page)
    press(page, "Continue")
    page.get_by_label("A bot").check()
    page.get_by_role("radio", name="5 Certain").check()
    page.get_by_role("textbox").fill("It stood still")
    survives(page, lambda tab: expect(tab.get_by_label("A bot")).to_be_checked())
    stale = another_tab(page)
    press(page, "Continue")
    shows(page, "Match 2 of 3")
    stale.get_by_label("A human").check()
    press(stale, "Continue")
    shows(stale, "your first answers stand")

    press(page, "Find an opponent")
    press(page, "Continue")
    expect(page.get_by_role("textbox")).to_be_empty()
    page.get_by_label("Not sure").check()
    page.get_by_role("radio", name="1 A guess").check()
    press(page, "Continue")

    press(page, "Find opponents")
    press(page, "Continue")
    expect(page.locator("[name=seat]")).to_have_count(3)
    for choice in page.locator("label:has([name=seat])").all():
        colour = COLOURS[FACTIONS.index(choice.locator("b").inner_text())]
        expect(choice.locator("rect")).to_have_css("fill", f"rgb{colour}")
    page.locator("[name=seat]").last.check()
    page.get_by_role("radio", name="5 Certain").check()
    survives(page, lambda tab: expect(tab.locator("[name=seat]").last).to_be_checked())
    press(page, "Continue")

    page.get_by_label("Place 1").select_option("Birch (2)")
    page.get_by_label("Place 2").select_option("Birch (2)")
    survives(page, lambda tab: expect(tab.get_by_label("Place 1")).to_have_value("Birch (2)"))
    press(page, "Continue")
    shows(page, "Some answers need another look")
    page.get_by_label("Place 2").select_option("Amber (1)")
    press(page, "Continue")
    shows(page, "Whom you played")
    page.wait_for_function("() => localStorage.length === 0")
    answers = site.rows("SELECT value FROM surveys_answer WHERE item != 'rank' ORDER BY id")
    assert answers == [("2",), ("Baker <b>",), ("It stood still",)]
    assert site.rows("SELECT verdict FROM live_guess ORDER BY id")[-2:] == [("bot",), ("unsure",)]


def test_the_latest_answer_about_being_shown_holds(site, visit):
    def shares():
        return site.rows("SELECT shares_play FROM studies_participant ORDER BY id DESC LIMIT 1")[0][0]

    page = visit(site.url, "bots")
    expect(page.get_by_role("heading", name="May others judge")).to_be_visible()
    earlier = another_tab(page)
    press(page, "Yes, show my clips")
    shows(page, "Clips of your play may be shown")
    press(earlier, "No, keep them private")
    shows(earlier, "Your play is not shown")
    assert not shares()
    press(earlier, "Change that")
    shows(earlier, "You last said no")
    press(earlier, "Yes, show my clips")
    shows(earlier, "Clips of your play may be shown")
    assert shares()


def test_a_decoder_that_holds_frames_back_gives_way_to_jpeg(site, visit):
    page, codecs = visit(site.url, "bots"), []
    page.add_init_script(HOLDING_DECODER)
    page.on("websocket", lambda socket: codecs.append(socket.url.rpartition("=")[2]))
    press(page, "No, keep them private")
    press(page, "Start the practice")
    is_playing(page)
    page.keyboard.press("ArrowUp")
    expect(page.locator("#lessons .done")).to_have_count(1)
    page.reload()
    is_playing(page)
    expect(page.locator("#lessons .done")).to_have_count(1)  # a lesson that is done stays done
    assert codecs[0] == "h264" and set(codecs[1:]) == {"jpeg"}
