"""A visitor with a phone goes through `humanness demo`."""

import os

import pytest
from playwright.sync_api import expect

from benchmarks.harness.site import Site, wait_for
from tests.browser.pages import PHONE, agree, fits_its_width, new_page

SHOWN = """SELECT e.kind FROM judging_ballot b JOIN clips_appearance a ON a.clip_id IN (b.clip_id, b.second_id)
    JOIN studies_entrant e ON e.id = a.entrant_id WHERE b.verdict != ''"""


def hurry(site, page):
    """Clips play at eight times their speed, and the server's clock is moved to match."""
    page.evaluate(
        "() => document.querySelectorAll('video').forEach((each) => (each.defaultPlaybackRate = 8))"
    )

    def start(route):
        route.fetch()
        site.rows(
            "UPDATE judging_ballot SET started_at = datetime('now', '-1 minute') WHERE started_at AND verdict = ''"
        )
        route.fulfill(json={"wait": 0})

    page.route("**/start", start)


@pytest.mark.recordings
def test_ten_ballots_with_recorded_people_lead_to_provisional_standings(tmp_path, browser):
    site = Site(tmp_path, environment={"PIP_NO_INDEX": os.environ.get("PIP_NO_INDEX", "0")})
    try:
        site.start("demo")
        assert f"Humanness is at {site.url}/s/kitchen/" in site.log
        page = new_page(browser, **PHONE)
        for path in ("/", "/s/kitchen/"):
            page.goto(site.url + path)
            page.wait_for_function("() => document.querySelector('video').currentTime > 0.3")
            expect(page.locator("main :is(button, .button)")).to_have_text(["Start judging"])
            expect(page.get_by_text("recorded by Carroll")).to_be_visible()
            assert fits_its_width(page)
        page.get_by_role("link", name="Start judging").tap()
        agree(page)
        page.get_by_role("link", name="Show the first clip").tap()
        for number in range(1, 11):
            expect(page.get_by_role("heading", name=f"Clip {number} of 10")).to_be_visible()
            page.get_by_role("button", name="Both are human").tap()
            expect(page.locator("#score")).to_contain_text(f" of {2 * number}.")
            people = site.rows(SHOWN).count(("human",))
            expect(page.locator("#score")).to_have_text(
                f"So far you were right about {people} of {2 * number}."
            )
            if number == 1:
                hurry(site, page)
            page.get_by_role("button", name="Continue").tap()
        assert 0 < people < 20
        expect(page.get_by_text(f"You were right about {people} of 20 players")).to_be_visible()
        page.get_by_role("link", name="See the standings").tap()
        page.wait_for_url("**/standings/")
        wait_for(lambda: page.reload() and "10 votes from 1 judge" in page.content(), "the standings")
        expect(page.locator("#humanness")).to_contain_text("100.0%")
        expect(page.locator("#humanness")).to_contain_text("provisional", ignore_case=True)
        assert site.rows("SELECT COUNT(*) FROM judging_ballot WHERE verdict != ''") == [(10,)]
        assert site.rows("SELECT COUNT(*) FROM clips_match WHERE origin = 'imported'") == [(76,)]
        assert fits_its_width(page) and not page.faults
    finally:
        site.stop()
