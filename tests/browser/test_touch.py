"""The kitchen on a phone, from the front page to the debrief. The fingers are a script's."""

import re
from itertools import groupby

import pytest
from playwright.sync_api import expect

from benchmarks.harness.site import wait_for
from humanness.arena.kitchen.game import GAME
from humanness.arena.replay import Replay
from humanness.arena.simulation import replayed
from tests.browser.pages import PHONE, agree, fits_its_width, new_page
from tests.humanness.arena.kitchen.gestures import GESTURES

pytestmark = pytest.mark.real_time
# Nobody can cook alone on this map, so the practice must be on another.
STUDY = """game = "kitchen-v1"
bots = ["control"]
matches = { seconds = 8, per_pair = 0, maps = ["forced-coordination"] }
clips.seconds = 2
live = { matches = 1, human_share = 0, min_wait = 0, max_wait = 0, max_latency_ms = 5000 }
"""
UPRIGHT, SIDEWAYS = {"width": 360, "height": 640}, {"width": 640, "height": 360}
RIVALRY = re.compile(r"opponent|\bwin|\bwon\b|against|keyboard and a mouse", re.IGNORECASE)


class Fingers:
    """Real touches, several at a time, which Playwright's own `tap` cannot give."""

    def __init__(self, page):
        self._page, self._browser, self._down = page, page.context.new_cdp_session(page), {}

    def _send(self, kind, points):
        self._browser.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": list(points)})

    def put(self, finger, selector):
        """A finger that is down slides there."""
        box, kind = (
            self._page.locator(selector).bounding_box(),
            "touchMove" if finger in self._down else "touchStart",
        )
        self._down[finger] = {
            "id": finger,
            "x": box["x"] + box["width"] / 2,
            "y": box["y"] + box["height"] / 2,
        }
        self._send(kind, self._down.values())

    def lift(self, finger):
        self._send("touchEnd", [self._down.pop(finger)])

    def tap(self, selector):
        self.put(9, selector)
        self.lift(9)


def key(code):
    return f"[data-key={code}]"


def speaks_of_partners(page):
    assert not RIVALRY.findall(page.locator("body").text_content())
    assert fits_its_width(page)


def is_all_on_screen(page):
    parts = page.locator("#view, #lessons li:visible, .pad button, #enough, #stop, #clock").all()
    assert len(parts) == 12
    for part in parts:
        expect(part).to_be_in_viewport(ratio=0.99)
    boxes = [part.bounding_box() for part in parts]
    for index, one in enumerate(boxes):
        for other in boxes[:index]:
            sides = (("x", "width"), ("y", "height"))
            assert any(
                one[at] + one[size] <= other[at] + 1 or other[at] + other[size] <= one[at] + 1
                for at, size in sides
            )
    for button in page.locator(".pad button").all():
        assert min(button.bounding_box()[size] for size in ("width", "height")) >= 44
    assert page.locator("#view").bounding_box()["width"] >= 300


def test_a_visitor_learns_and_plays_the_kitchen_by_touch(site, browser):
    site.open_study("kitchen", STUDY)
    site.rows(
        "UPDATE studies_study SET credits = ?", '["A credit, which stands under every page of its study."]'
    )
    site.start()
    page = new_page(browser, **PHONE | {"viewport": UPRIGHT})
    fingers = Fingers(page)
    page.goto(f"{site.url}/s/kitchen/")
    page.get_by_role("link", name="Start playing").tap()
    agree(page)
    page.get_by_role("button", name="Yes, show my clips").tap()
    expect(page.get_by_role("heading", name="Practice round")).to_be_visible()
    speaks_of_partners(page)
    page.get_by_role("button", name="Start the practice").tap()
    expect(page.get_by_role("button", name="I am ready")).to_be_visible()
    for size in (SIDEWAYS, UPRIGHT):
        page.set_viewport_size(size)
        is_all_on_screen(page)
    lesson = page.locator("#lessons li:visible")
    expect(lesson).to_contain_text(GAME.lessons[0].does)
    for name, *values in GESTURES:
        if name == "wait":
            page.wait_for_timeout(1000 * values[0])
        elif values[1]:
            fingers.tap(key(values[0]))
    expect(lesson).to_contain_text("Human or Bot")
    fingers.tap("[data-tag=human]")
    expect(lesson).to_contain_text("That is all")
    page.get_by_role("button", name="I am ready").tap()
    page.get_by_role("link", name="Continue").tap()

    expect(page.get_by_role("button", name="Find a partner")).to_be_visible()
    speaks_of_partners(page)
    page.get_by_role("button", name="Find a partner").tap()
    expect(page.get_by_text("Get ready")).to_be_visible()
    fingers.put(1, key("ArrowDown"))  # held from before the start
    expect(page.locator("#clock")).to_contain_text("0:0")
    page.wait_for_timeout(600)
    fingers.tap(key("Space"))
    fingers.tap("[data-tag=bot]")
    page.wait_for_timeout(600)
    fingers.put(1, key("ArrowUp"))
    page.wait_for_timeout(600)
    fingers.lift(1)
    fingers.put(1, "#view")  # a pinch, and a drag
    fingers.put(2, "#lessons")
    fingers.put(1, "h1")
    fingers.put(2, "#arrows")
    fingers.lift(1)
    fingers.lift(2)
    assert page.evaluate("() => [visualViewport.scale, scrollY]") == [1, 0]

    expect(page.locator(".overlay:visible")).to_have_text(re.compile(r"Your team\s+0\s+Soups served"))
    page.get_by_role("link", name="Continue").tap()
    expect(page.get_by_label("A bot")).to_be_checked()
    speaks_of_partners(page)
    page.get_by_role("radio", name="5 Certain").tap()
    page.get_by_role("button", name="Continue").tap()
    expect(page.get_by_text("The bot “control”")).to_be_visible()
    speaks_of_partners(page)
    assert not page.faults

    [(name,)] = wait_for(lambda: site.rows("SELECT replay FROM clips_match WHERE replay > ''"), "the replay")
    [(seat,)] = site.rows('SELECT "index" FROM clips_seat s, live_trial t WHERE s.id = t.seat_id')
    replay = Replay.from_bytes(next(site.data.rglob(name.rpartition("/")[2])).read_bytes())
    deeds = [deed for actions in replay.actions if (deed := actions[seat].get("do"))]
    assert [deed for deed, _ in groupby(deeds)] == ["south", "use", "south", "north"]
    rows = [play.kitchen.cooks[seat].cell[1] for play in replayed(GAME, replay)]
    assert (max(rows), rows[-1]) == (3, 1)  # down its passage, and up again
    assert site.rows("SELECT idle FROM clips_seat WHERE idle IS NOT NULL") == [(0,)]
