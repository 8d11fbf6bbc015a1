"""One browser plays a bot, two play each other, and another judges. Their input is scripted, and thrown away."""

import pytest
from playwright.sync_api import expect

from benchmarks.harness.site import wait_for
from tests.browser.pages import agree, new_page, start_judging

pytestmark = pytest.mark.real_time
# A generous limit on latency: three browsers and their engines share this machine.
STUDY = """game = "duel-v1"
bots = ["casual"]
instruments = ["olofsson-andersson"]
matches = { seconds = 5, per_pair = 0 }
clips.seconds = 2
clips.encoding = "quick"
live = { matches = 1, human_share = 1, min_wait = 3, max_wait = 3, max_latency_ms = 2000 }
standings = { public = true, batch = 1 }
"""
SMALL = {"viewport": {"width": 500, "height": 700}}


def answer_all(page):
    for question in page.locator("fieldset:has([name^=q0-][type=radio])").all():
        question.get_by_role("radio").nth(3).check()
    page.get_by_role("button", name="Continue").click()


def arrive(page, url):
    page.goto(url)
    page.get_by_role("link", name="Start playing").click()
    agree(page)
    answer_all(page)
    page.get_by_role("button", name="Yes, show my clips").click()
    page.get_by_role("button", name="Start the practice").click()


def end_practice(page):
    expect(page.get_by_role("button", name="I am ready")).to_be_visible()
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Continue").click()


def fight(page, tag):
    expect(page.locator("#clock")).to_contain_text("0:0")
    page.keyboard.down("w")
    page.keyboard.down("ArrowLeft")
    page.keyboard.press(tag)


def give_verdict(page, tagged):
    page.get_by_role("link", name="Continue").click()
    expect(page.get_by_label(tagged)).to_be_checked()
    page.get_by_role("radio", name="5 Certain").check()
    answer_all(page)
    expect(page.get_by_role("heading", name="Whom you played")).to_be_visible()


def turning_shows_before_the_server_answers(page):
    return page.evaluate("""async () => {
        const draw = CanvasRenderingContext2D.prototype.drawImage, lefts = [];
        CanvasRenderingContext2D.prototype.drawImage = function (...given) {
            if (given.length === 5) lefts.push(given[1]);
            draw.apply(this, given);
        };
        const settled = () => new Promise((done) => setInterval(() => lefts.at(-1) === 0 && done(), 20));
        await settled();  // the click that took the pointer may have turned a little
        dispatchEvent(new MouseEvent("mousemove", { movementX: 100 }));
        const atOnce = lefts.at(-1);
        await settled();
        return atOnce;
    }""")


def a_line_that_dies_in_the_countdown_is_made_again(page, url):
    answers = ['{"type": "void"}', '{"type": "match", "countdown": 0.1, "seconds": 5}']
    page.route_web_socket("**/socket?trial=0&*", lambda socket: socket.send(answers.pop()))
    page.goto(f"{url}play/")
    page.get_by_role("button", name="No, keep them private").click()
    page.get_by_role("button", name="Start the practice").click()
    expect(page.get_by_text("This match was interrupted")).to_be_visible()


def test_live_play_to_humanness(site, browser):
    site.open_study("live", STUDY)
    site.start("serve", 0, "--no-worker")  # which would draw the first match while the second is played
    url = f"{site.url}/s/live/"
    alone, first, second = pages = [new_page(browser, **SMALL) for _ in range(3)]
    second.add_init_script("delete window.VideoDecoder")
    codecs = [set() for _ in pages]
    for page, used in zip(pages, codecs, strict=True):
        page.on("websocket", lambda socket, used=used: used.add(socket.url.rpartition("=")[2]))
        arrive(page, url)
    expect(alone.get_by_role("button", name="I am ready")).to_be_visible()
    alone.locator("#view").click()
    alone.wait_for_function("() => document.pointerLockElement")
    # 15° to the right, with a focal length of 240. Less than a pixel may be left of an earlier turn.
    assert turning_shows_before_the_server_answers(alone) in (-64, -65)
    for page in pages:
        end_practice(page)
    assert codecs == [{"h264"}, {"h264"}, {"jpeg"}]

    alone.get_by_role("button", name="Find an opponent").click()
    fight(alone, "e")
    give_verdict(alone, "A human")
    expect(alone.get_by_text("The bot “casual”")).to_be_visible()

    for page in (first, second):
        page.get_by_role("button", name="Find an opponent").click()
    fight(first, "e")
    fight(second, "q")
    give_verdict(first, "A human")
    give_verdict(second, "A bot")
    expect(first.get_by_role("cell", name="A person")).to_be_visible()

    assert site.rows("SELECT no_clip FROM clips_match") == [("",), ("",)]
    site.stop()
    site.start("serve", int(site.url.rpartition(":")[2]))
    wait_for(lambda: len(site.rows("SELECT 1 FROM clips_clip WHERE on_show")) == 2, "the clips")
    judge = new_page(browser)
    start_judging(judge, url, intake=answer_all)
    for number in (1, 2):
        expect(judge.get_by_role("heading", name=f"Clip {number} of")).to_be_visible()
        watching = "SELECT kind FROM clips_clip c, judging_ballot b WHERE c.id = clip_id AND verdict = '' ORDER BY b.id"
        is_people = site.rows(watching)[0] == ("person_person",)
        judge.get_by_role("button", name="Both are human" if is_people else "Neither is human").click()
    judge.get_by_role("link", name="See the standings").click()
    judge.wait_for_url("**/standings/")
    wait_for(lambda: judge.reload() and "5 votes" in judge.content(), "the standings")

    # The bot: FPA 1/1 and TPA 0/1. People: FPA 1/2 and TPA 2/3.
    expect(judge.locator("#humanness tbody .number b")).to_have_text(["50.0%", "58.3%"])
    expect(judge.locator("#humanness").get_by_role("link", name="Empty lobby")).to_be_visible()
    expect(judge.locator("#scales")).to_contain_text("casual")
    a_line_that_dies_in_the_countdown_is_made_again(judge, url)
    assert not [fault for page in (*pages, judge) for fault in page.faults]
