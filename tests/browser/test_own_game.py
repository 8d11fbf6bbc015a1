"""The guide for one's own game, with fewer and shorter matches. The fingers and the verdict are a script's."""

import json
import re
import shlex
from itertools import groupby
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.harness.site import wait_for
from humanness.arena.replay import Replay
from tests.browser.pages import PHONE, agree, fits_its_width, new_page, start_judging
from tests.browser.test_touch import Fingers, key

pytestmark = pytest.mark.real_time
GUIDE = Path(__file__).parents[2] / "docs/researchers/own-game.md"
SMALLER = {
    "seconds = 20": "seconds = 6",
    "seconds = 10": "seconds = 2",
    "per_pair = 6": "per_pair = 1",
    "matches = 2": "matches = 1\nmax_latency_ms = 5000",
}


def play_on_a_phone(site, browser):
    page = new_page(browser, **PHONE)
    fingers = Fingers(page)
    page.goto(f"{site.url}/s/mountain/")
    page.get_by_role("link", name="Start playing").tap()
    agree(page)
    page.get_by_role("button", name="Yes, show my clips").tap()
    page.get_by_role("button", name="Start the practice").tap()
    expect(page.get_by_role("button", name="I am ready")).to_be_visible()
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#lessons li:visible")).to_contain_text("Push right")
    page.get_by_role("button", name="I am ready").tap()
    page.get_by_role("link", name="Continue").tap()
    page.get_by_role("button", name="Start the match").tap()
    expect(page.get_by_text("Get ready")).to_be_visible()
    fingers.put(1, key("ArrowRight"))
    expect(page.locator("#clock")).to_have_text(re.compile("0:0[0-5]"))
    fingers.put(1, key("ArrowLeft"))
    expect(page.locator(".overlay:visible")).to_have_text(re.compile(r"Your score\s+-\d+"))
    fingers.lift(1)
    page.get_by_role("link", name="Continue").tap()
    expect(page.get_by_role("heading", name="Your matches")).to_be_visible()
    assert fits_its_width(page) and not page.faults
    page.context.close()


def judge_a_clip(site, browser):
    start_judging(page := new_page(browser), f"{site.url}/s/mountain/")
    page.get_by_role("button", name=re.compile("human", re.IGNORECASE)).click()
    wait_for(lambda: site.rows("SELECT 1 FROM judging_ballot WHERE cast_at IS NOT NULL"), "the vote")
    page.context.close()


def test_the_guide(site, browser):
    def wait_for_clips(count):
        wait_for(lambda: len(site.rows("SELECT 1 FROM clips_clip WHERE on_show")) == count, "the clips")

    for language, text in re.findall(r"```(\w+)\n(.*?)```", GUIDE.read_text(), re.S):
        if language != "sh":
            for pair in SMALLER.items():
                text = text.replace(*pair)
            (site.folder / text.split()[1]).write_text(text)  # its first line names it
        for command in text.splitlines() if language == "sh" else ():
            if command == "humanness serve":
                site.start()
                wait_for_clips(2)
                play_on_a_phone(site, browser)
                wait_for_clips(3)
                judge_a_clip(site, browser)
            else:
                site.run(*shlex.split(command)[1:])

    published = json.loads((site.folder / "leaderboard/leaderboard.json").read_text())
    assert (published["number"], published["crowd"]["votes"]) == (1, 1)
    assert len(list(site.folder.glob("export/videos/*.mp4"))) == 3
    stored = "SELECT replay FROM clips_match WHERE origin = 'live' AND replay > ''"
    [(name,)] = wait_for(lambda: site.rows(stored), "the replay")
    replay = Replay.from_bytes((site.data / "files" / name).read_bytes())
    assert [action for action, _ in groupby(own["action"] for [own] in replay.actions if own)] == [2, 0]
