"""An organiser who writes no file."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness.site import Site
from tests.browser.organiser import (
    change_settings,
    close_and_publish,
    empty_console,
    fill,
    new_study,
    next_step,
)
from tests.browser.pages import PHONE, agree, confirm, fits_its_width, new_page, start_judging


@pytest.fixture(scope="module")
def page(browser, tmp_path_factory):
    """An organiser's phone, in a zone that is half an hour off the hour. Both tests share its site."""
    site = Site(tmp_path_factory.mktemp("site"))
    try:
        page = empty_console(site, browser, timezone_id="Asia/Kolkata", **PHONE)
        page.site = site.url
        yield page
    finally:
        site.stop()


def test_a_study_of_a_built_in_game_from_an_empty_console_to_a_leaderboard(page, browser):
    page.goto(f"{page.site}/console/")
    judge = new_page(browser)
    asked = {
        "title": "Two towers",
        "bots": ["control", "baseline"],
        "clips.seconds": 1,
        "live.enabled": False,
    }
    new_study(page, "Compare bots of a game", asked, game="towers-v1")
    quick = {
        "matches.seconds": 8,
        "matches.per_pair": 1,
        "matches.max_per_pair": 1,
        "clips.encoding": "quick",
    }
    change_settings(page, quick | {"texts.welcome": "Who moves these pieces?"})
    expect(page.locator("#seen")).to_contain_text("Who moves these pieces?")
    assert fits_its_width(page)
    next_step(page, "Record the bots' matches").get_by_role("button").click()
    next_step(page, "Try it as a participant").get_by_role("button").click()
    page.get_by_role("link", name="Start judging").click()
    agree(page)
    page.wait_for_url("**/instructions/")
    page.get_by_role("link", name="Back to the console").click()
    confirm(next_step(page, "Open the study"), "Open the study")

    start_judging(judge, page.locator("#link").inner_text())
    judge.get_by_role("button", name="Both are human").click()
    expect(page.locator(".figures div", has_text="Verdicts on clips")).to_contain_text("1")
    close_and_publish(page)
    expect(page.locator("#humanness tr.bot", has_text="baseline")).to_contain_text("100.0%")

    page.goto(f"{page.site}/console/s/two-towers/")
    expect(page.locator(".checklist > li:not(.done)")).to_have_count(0)
    page.get_by_role("link", name="See them").click()
    expect(page.get_by_text("frozen when the study opened")).to_be_visible()
    expect(page.get_by_label("Length of a match")).to_be_disabled()
    expect(page.get_by_label("Length of a match")).to_have_value("8")
    assert not page.faults + judge.faults


def test_what_was_typed_survives_an_error_a_reload_and_a_second_organiser(page):
    page.goto(f"{page.site}/console/")
    new_study(
        page, "Run a competition", {"title": "Cup", "entries.deadline": "2099-03-01T18:30"}, "towers-v1"
    )
    page.goto(address := f"{page.site}/console/s/cup/settings/")
    (other := page.context.new_page()).goto(address)
    expect(page.get_by_label("Deadline for entries")).to_have_value("2099-03-01T18:30")
    expect(page.get_by_label("Allow a tie")).to_be_hidden()

    page.get_by_role("button", name="Add a question").press("Enter")
    page.keyboard.type("Which do you play?")
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowDown")  # to "One of several answers"
    page.get_by_label("Answers", exact=True).fill("Chess\nGo")
    fill(page, {"texts.welcome": "Mine", "matches.max_per_pair": "many"})

    def is_all_there():
        expect(page.get_by_label("Answers", exact=True)).to_have_value("Chess\nGo")
        expect(page.get_by_label("Welcome")).to_have_value("Mine")
        expect(page.get_by_label("Most matches for each pair")).to_be_visible()
        assert fits_its_width(page)

    page.reload()
    is_all_there()
    page.get_by_label("Title", exact=True).press("Enter")
    expect(page.get_by_role("alert")).to_be_focused()
    page.get_by_role("alert").get_by_role("link", name="Most matches").press("Enter")
    page.keyboard.press("Tab")
    expect(page.locator(":focus")).to_have_accessible_description(re.compile("^Give a number"))
    page.keyboard.type("40")
    page.reload()
    is_all_there()

    change_settings(other, {"texts.welcome": "Theirs", "clips.seconds": 7})
    page.bring_to_front()
    expect(page.get_by_text("Someone else has saved these settings since")).to_be_visible()
    page.reload()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator('[id="at-texts.welcome"]')).to_contain_text("has just saved this as “Theirs”")
    expect(page.get_by_label("Welcome")).to_have_value("Mine")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("#seen")).to_contain_text("Which do you play?")

    page.goto(address)
    expect(page.get_by_text("This is what you had typed")).to_be_hidden()
    fill(page, {"title": "Second thoughts"})
    page.reload()
    page.get_by_role("button", name="Discard it").click()
    expect(page.get_by_label("Title", exact=True)).to_have_value("Cup")
    page.get_by_role("link", name="As a file").click()
    for line in (
        "deadline = 2099-03-01T18:30:00+05:30",
        "seconds = 7",
        "max_per_pair = 40",
        'welcome = "Mine"',
    ):
        expect(page.get_by_label("The study file")).to_have_value(re.compile(re.escape(line)))
    assert not page.faults
