"""What is stored is what the judge meant, whatever they press and whatever befalls the page."""

import hashlib
import json

import pytest
from playwright.sync_api import expect

from benchmarks.harness.site import Site, wait_for
from tests.browser.pages import PHONE, fits_its_width, new_page, start_judging

STUDY = """game = "kitchen-v1"
bots = ["control"]
matches = { seconds = 3, maps = ["cramped-room"], per_pair = 4, max_per_pair = 4 }
clips.seconds = 2
clips.encoding = "quick"
live.enabled = false
judging.ask = ["confidence", "reason", "moment"]
"""
# Whether a control is wholly in the window, and is what a click on its middle would reach.
IN_SIGHT = """(control) => {
    const box = control.getBoundingClientRect();
    const top = document.elementFromPoint(box.x + box.width / 2, box.y + 2);
    return box.top >= 0 && box.bottom <= innerHeight + 1 && Boolean(top)
        && !top.closest("#screen, .next:not(:focus-within)");
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("verdicts"))
    site.open_study("pairs", STUDY)
    site.open_study("whole", STUDY.replace("per_pair = 4", "per_pair = 1") + "clips.paired = false")
    site.start()
    wait_for(lambda: len(site.rows("SELECT 1 FROM clips_clip WHERE on_show")) == 9, "the clips", 300)
    yield site
    site.stop()


def button(page, name):
    return page.get_by_role("button", name=name)


def watch(site, browser, slug="pairs", **options):
    page = new_page(browser, **options)
    start_judging(page, f"{site.url}/s/{slug}/")
    expect(button(page, "Neither")).to_be_enabled()
    return page


@pytest.fixture
def page(site, browser):
    page = watch(site, browser)
    yield page
    assert not page.faults
    page.context.close()


def stored(site):
    """Of the latest judge."""
    return site.rows(
        """SELECT verdict, confidence, position, reason, words, moment FROM judging_ballot b
        LEFT JOIN judging_tell ON ballot_id = b.id
        WHERE verdict != '' AND participant_id = (SELECT MAX(id) FROM studies_participant)"""
    )


def on_clip(page, number):
    expect(page.get_by_role("heading", name=f"Clip {number} of")).to_be_visible()


def test_each_key_keeps_the_meaning_that_is_written_on_it(site, page):
    assert page.evaluate("() => video.ended && second.ended")
    for key in ("1", "r", "f", "5", "2"):  # 5 is "Not sure", which a slip must not send
        page.keyboard.press(key)
    expect(button(page, "Player 2 is human")).to_have_attribute("aria-pressed", "true")
    keys = page.locator(
        "[aria-keyshortcuts]"
    ).evaluate_all("""(controls) => controls
        .filter((each) => !each.closest("[hidden]"))
        .map((each) => [each.ariaKeyShortcuts, each.closest("label, button").querySelector("kbd").innerText])""")
    assert keys == [[key, key] for key in (*"R123456ASDFG", "Enter")]
    page.keyboard.press("Enter")
    on_clip(page, 2)
    assert stored(site) == [("player2", 4, None, None, None, None)]


def test_every_optional_answer_can_be_taken_back(site, page):
    button(page, "Player 1 is human").click()
    for name in ("Movement", "Reactions", "Reactions", "Certain", "Certain"):
        page.get_by_role("radio", name=name).click()
    page.get_by_role("radio", name="Decisions").focus()
    page.keyboard.press("Space")
    expect(page.get_by_role("radio", name="Decisions")).to_be_checked()
    page.keyboard.press("Space")
    page.get_by_role("slider").fill("1")
    button(page, "Clear").click()
    button(page, "Next").click()
    on_clip(page, 2)
    assert stored(site) == [("player1", None, None, None, None, None)]


def answer(page):
    button(page, "Player 1 is human").click()
    page.get_by_role("radio", name="Certain").check()
    page.get_by_role("radio", name="Movement").check()
    page.get_by_role("textbox").fill("spun 3 times")
    page.get_by_role("slider").fill("1.5")
    return [("player1", 5, 2, "movement", "spun 3 times", 1.5)]


def test_a_chosen_verdict_survives_a_reload_and_a_closed_tab(site, page):
    given = answer(page)
    page.reload()
    expect(page.get_by_role("textbox")).to_have_value("spun 3 times")
    again = page.context.new_page()
    address = page.url
    page.close()
    again.goto(address)
    button(again, "Next").click()
    on_clip(again, 2)
    assert stored(site) == given


def test_a_reload_does_not_send_a_slip(site, page):
    for key in "15":
        page.keyboard.press(key)
    page.reload()
    expect(button(page, "Not sure")).to_have_attribute("aria-pressed", "true")
    expect(button(page, "Both are human")).to_be_enabled()
    assert stored(site) == []


def test_stop_stores_a_chosen_verdict(site, page):
    given = answer(page)
    page.get_by_role("link", name="Stop here").click()
    expect(page.get_by_role("heading", name="Your verdicts")).to_be_visible()
    assert stored(site) == given


def test_a_verdict_that_cannot_be_sent_asks_before_stop_and_is_sent_after_a_reload(site, page):
    page.route("**/vote", lambda route: route.abort())
    button(page, "Not sure").click()
    expect(page.get_by_text("Your verdict is not saved yet")).to_be_visible()
    asked = []
    page.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    page.get_by_role("link", name="Stop here").click()
    assert "has not reached us" in asked[0] and page.url.endswith("/judge/")
    page.goto("about:blank")
    page.unroute("**/vote")
    page.goto(f"{site.url}/s/pairs/judge/")
    on_clip(page, 2)
    assert [row[0] for row in stored(site)] == ["unsure"]


def test_a_tab_whose_token_has_expired_still_stores_its_verdict(site, page):
    given = answer(page)
    page.context.clear_cookies(name="humanness_csrf")
    button(page, "Next").click()
    on_clip(page, 2)
    assert stored(site) == given


def test_a_stale_tab_says_that_the_first_verdict_stands(site, page):
    other = page.context.new_page()
    other.goto(page.url)
    button(other, "Not sure").click()
    on_clip(other, 2)
    answer(page)
    button(page, "Next").click()
    expect(page.get_by_role("alert")).to_contain_text("Your first verdict stands")
    assert [row[0] for row in stored(site)] == ["unsure"]


def test_a_verdict_survives_a_clock_that_is_set_back(site, page):
    given = answer(page)
    site.rows(
        "UPDATE judging_ballot SET started_at = datetime('now', '+1 hour') WHERE started_at AND verdict = ''"
    )
    button(page, "Next").click()
    on_clip(page, 2)
    assert stored(site) == given


def test_a_video_that_comes_late_needs_no_start_and_its_delay_is_reported(site, page):
    late = json.loads(page.locator("#state").text_content())["ballots"][1]
    names = [late[key].partition("?")[0] for key in ("video", "second")]
    held, posts = [], []
    page.route(lambda url: any(name in url for name in names), lambda route: held.append(route))
    page.reload()
    expect(button(page, "Neither")).to_be_enabled()
    page.on("request", lambda request: request.method == "POST" and posts.append(request))
    button(page, "Neither").click()
    button(page, "Next").click()
    on_clip(page, 2)
    page.wait_for_timeout(1000)
    names.clear()
    for route in held:
        route.continue_()
    button(page, "Neither").click()
    button(page, "Next").click()
    page.wait_for_url("**/debrief/")
    assert [request.url.rsplit("/", 1)[1] for request in posts] == ["vote", "vote"]
    assert float(posts[1].post_data_json["delay"]) >= 1
    assert len(stored(site)) == 2


@pytest.mark.parametrize("reloads", [False, True])
def test_a_verdict_that_comes_after_the_close_is_not_dropped_in_silence(site, page, reloads):
    answer(page)
    site.rows("UPDATE studies_study SET state = 'closed'")
    try:
        page.reload() if reloads else button(page, "Next").click()
        expect(page.get_by_role("alert")).to_contain_text("could not be stored")
        if not reloads:
            button(page, "Continue").click()
        expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
    finally:
        site.rows("UPDATE studies_study SET state = 'open'")


def test_the_word_that_a_clip_does_not_play_goes_once_it_plays(site, browser):
    page = new_page(browser)
    page.route("**/videos/*", lambda route: route.fulfill(status=404), times=1)  # one of the two
    start_judging(page, f"{site.url}/s/pairs/")
    expect(button(page, "Something is wrong")).to_be_enabled()
    expect(page.locator("#status")).to_contain_text("does not play")
    expect(button(page, "Neither")).to_be_disabled()
    button(page, "Watch again").click()
    expect(page.locator("#status")).to_have_text("Watch to the end first.")
    expect(page.locator("#status")).to_have_text("Who is human?")
    page.context.close()


@pytest.mark.parametrize("slug", ["pairs", "whole"])
def test_the_clip_never_covers_the_question(site, browser, slug):
    page = watch(site, browser, slug)
    for width, height in ((1366, 657), (1536, 730), (1920, 950), (900, 600), (360, 640), (640, 360)):
        page.set_viewport_size({"width": width, "height": height})
        page.keyboard.press("4")
        assert page.locator("#tells legend").first.evaluate(IN_SIGHT), (width, height)
        assert height < 480 or button(page, "Next").bounding_box()["y"] < height - 44
        for key in ["Tab"] * 7 + ["Shift+Tab"] * 7:
            page.keyboard.press(key)
            assert page.locator(":focus").evaluate(IN_SIGHT), (width, height, key)
        assert fits_its_width(page)
    page.context.close()


def test_a_phone_shows_both_clips_whole_and_then_the_verdicts(site, browser):
    page = watch(site, browser, **PHONE)
    assert button(page, "Something is wrong").evaluate(IN_SIGHT)
    button(page, "Watch again").tap()
    first, second = (page.locator(name).bounding_box() for name in ("#video", "#second"))
    assert first["width"] == second["width"] == PHONE["viewport"]["width"]
    assert 0 <= first["y"] < second["y"] <= PHONE["viewport"]["height"] - second["height"]
    page.context.close()


def proofs(site):
    return site.rows(
        """SELECT verdict, proven FROM judging_ballot
        WHERE verdict != '' AND participant_id = (SELECT MAX(id) FROM studies_participant) ORDER BY id"""
    )


def test_the_page_hashes_as_the_server_does_whatever_the_length_and_the_pieces(page):
    lengths = [*range(130), 100_003]
    hashed = page.evaluate(
        """async (lengths) => {
            const { Sha256 } = await import(new URL("sha256.js", document.querySelector("[src*=judge]").src));
            return lengths.map((length) => {
                const bytes = Uint8Array.from({ length }, (_, n) => n * 7 % 251);
                return new Sha256().add(bytes.subarray(0, length / 3)).add(bytes.subarray(length / 3)).finish();
            });
        }""",
        lengths,
    )
    assert hashed == [hashlib.sha256(bytes(n * 7 % 251 for n in range(each))).hexdigest() for each in lengths]


def test_the_first_attempt_has_its_proof_without_the_browsers_own_hashing(site, browser):
    page = new_page(browser)
    page.add_init_script("delete Crypto.prototype.subtle")
    start_judging(page, f"{site.url}/s/pairs/")
    for heading in ("Clip 2 of", "Your verdicts"):  # after a streamed clip, then one that was fetched ahead
        expect(button(page, "Not sure")).to_be_enabled()
        with page.expect_request(lambda request: request.url.endswith("/vote")) as first:
            button(page, "Not sure").click()
        assert len(first.value.post_data_json["proof"]) == 64
        expect(page.get_by_role("heading", name=heading)).to_be_visible()
    assert proofs(site) == [("unsure", True)] * 2 and not page.faults
    page.context.close()


@pytest.mark.parametrize("fault", [{"status": 503}, {"body": "other bytes"}])
def test_a_verdict_is_kept_while_its_proof_cannot_be_made(site, browser, fault):
    page = new_page(browser)
    page.route(
        "**/videos/*",
        lambda route: route.fulfill(**fault) if route.request.resource_type == "fetch" else route.continue_(),
    )
    start_judging(page, f"{site.url}/s/pairs/")
    button(page, "Not sure").click()
    expect(page.get_by_role("alert")).to_contain_text("Reload this page")
    assert proofs(site) == []
    page.unroute("**/videos/*")
    page.reload()
    button(page, "Next").click()
    on_clip(page, 2)
    assert proofs(site) == [("unsure", True)]
    page.context.close()


def test_a_video_that_never_arrives_is_reported_without_a_proof(site, browser):
    page = new_page(browser)
    page.route("**/videos/*", lambda route: route.abort())
    start_judging(page, f"{site.url}/s/pairs/")
    button(page, "Something is wrong").click()
    on_clip(page, 2)
    assert proofs(site) == [("broken", False)]
    page.context.close()


def test_a_tab_from_before_the_proof_reloads_and_keeps_its_verdict(site, page):
    given = answer(page)
    with page.expect_navigation():  # by what release 0.1.0's script does, which keeps nothing in the browser
        page.evaluate("""async () => {
            const { code } = JSON.parse(state.textContent).ballots[0];
            const body = new URLSearchParams(new FormData(document.forms.ballot));
            const more = { verdict: "player1", next: "", replays: 3 };
            for (const [name, value] of Object.entries(more)) body.set(name, value);
            const { go } = await (await fetch(`${code}/vote`, { method: "POST", body })).json();
            localStorage.clear();
            setTimeout(() => location.assign(go));
        }""")
    on_clip(page, 2)
    assert stored(site) == given and proofs(site) == [("player1", True)] and page.url.endswith("/judge/")
    assert site.rows("SELECT COUNT(*) FROM judging_ballot WHERE replays = 3") == [(1,)]
