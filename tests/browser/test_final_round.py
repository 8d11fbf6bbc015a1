"""A competition, from an empty console to its result. The one judge is this script."""

import re

from playwright.sync_api import expect

from benchmarks.harness.site import wait_for
from tests.browser.organiser import change_settings, close_and_publish, empty_console, new_study, next_step
from tests.browser.pages import PHONE, confirm, fits_its_width, new_page, start_judging
from tests.making import build_zip

IDLE = "class Bot:\n    def __init__(self, info): ...\n    def act(self, observation): return {}"
SMALL = {
    "matches.seconds": 3,
    "matches.maps": ["cramped-room"],
    "matches.per_pair": 1,
    "matches.max_per_pair": 1,
    "clips.seconds": 1,
    "live.enabled": False,
}


def press(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()


def upload(page, url, name):
    page.goto(url)
    zipped = {"name": "bot.zip", "mimeType": "application/zip", "buffer": build_zip(name, "kitchen-v1", IDLE)}
    page.get_by_label("A zip").set_input_files(zipped)
    press(page, "Upload")
    expect(page.locator("#state")).to_have_text("accepted")


def test_a_competition_with_a_final_round(site, browser):
    organiser = empty_console(site, browser, timezone_id="Europe/Berlin")
    author = new_page(browser, timezone_id="Asia/Tokyo", locale="en-GB", **PHONE)
    judge = new_page(browser, **PHONE)
    asked = {"title": "Cup", "bots": ["control"], "entries.deadline": "2999-03-01T23:59"}
    new_study(organiser, "Run a competition", asked, game="kitchen-v1")
    change_settings(organiser, SMALL)
    confirm(organiser, "Open the study")
    expect(organiser.locator("#protocol")).to_be_attached()

    author.goto(organiser.locator("#invitation").text_content())
    expect(author.locator("#deadline")).to_contain_text(re.compile("2 March 2999.*07:59.*Japan"))
    author.get_by_label("Username").fill("ada")
    for field in author.locator("[type=password]").all():
        field.fill("a long enough phrase")
    press(author, "Make my account")
    press(author, "I have saved it")
    builds = f"{site.url}/console/s/cup/builds/"
    for name in ("steady", "newer"):
        upload(author, builds, name)
    author.goto(builds)
    expect(author.locator("#final-build b")).to_have_text("newer")
    author.get_by_label("Your final build").select_option(label="steady")
    author.get_by_role("button", name="Choose", exact=True).click()
    expect(author.locator("#final-build b")).to_have_text("steady")
    assert fits_its_width(author)

    press(author, "newer")
    author.wait_for_url("**/bots/*/")
    retiring = author.locator("summary", has_text="Retire this build")
    retiring.press("Enter")
    expect(author.get_by_text("This cannot be undone")).to_be_in_viewport()
    author.keyboard.press("Escape")
    expect(author.get_by_text("This cannot be undone")).to_be_hidden()
    expect(retiring).to_be_focused()
    for key in ("Enter", "Tab", "Tab", "Enter"):
        author.keyboard.press(key)
    expect(author.get_by_text("newer has been retired.")).to_be_visible()

    organiser.reload()
    next_step(organiser, "Wait for the deadline")
    author.goto(builds)
    site.rows(
        "UPDATE studies_study SET settings = replace(settings, '2999-', '2021-')"
    )  # in place of waiting
    author.get_by_label("A zip").set_input_files({"name": "late.zip", "mimeType": "", "buffer": b"late"})
    press(author, "Upload")
    expect(author.get_by_role("status")).to_contain_text("The deadline for entries passed")

    organiser.reload()
    organiser.set_viewport_size(PHONE["viewport"])
    expect(organiser.locator("#contest tr", has_text="ada")).to_contain_text("steady chosen")
    assert fits_its_width(organiser)
    next_step(organiser, "Draw up the final round")
    confirm(organiser, "Draw up the final round")
    expect(organiser.get_by_role("heading", level=1)).to_contain_text("Cup: final round")
    confirm(organiser, "Open the study")
    expect(organiser.locator("#protocol")).to_be_attached()

    judge.goto(f"{site.url}/s/cup/")
    press(judge, "Go to the final round")
    expect(judge.get_by_text("hidden until it closes")).to_be_visible()
    drawn = (
        "SELECT count(*) FROM clips_clip c JOIN studies_study s ON s.id = study_id WHERE on_show AND slug = ?"
    )
    wait_for(lambda: site.rows(drawn, "cup-final") == [(4,)], "the final round's clips", 300)
    start_judging(judge, judge.url)
    press(judge, "Both are human")
    expect(organiser.locator(".figures div", has_text="Verdicts on clips")).to_contain_text("1")
    assert author.goto(f"{site.url}/s/cup-final/standings/").status == 404

    close_and_publish(organiser)
    judge.goto(f"{site.url}/s/cup/")
    press(judge, "See the result")
    expect(judge.locator("#humanness tr.bot")).to_have_text(re.compile("steady.* 1 tried.*100.0%", re.S))
    assert fits_its_width(judge)
    assert not [fault for page in (organiser, author, judge) for fault in page.faults]

    # Without JavaScript, a step that cannot be undone still asks first.
    plain = new_page(browser, java_script_enabled=False, storage_state=organiser.context.storage_state())
    plain.goto(f"{site.url}/console/s/cup/")
    expect(plain.locator("#deadline")).to_contain_text("1 March 2021, 22:59 UTC")
    press(plain, "Make a copy")
    plain.locator("summary", has_text="Delete the study").click()
    press(plain, "No, go back")
    expect(plain.get_by_role("heading", level=1)).to_contain_text("Cup (copy)")
    confirm(plain, "Delete the study")
    expect(plain.get_by_role("status")).to_contain_text("cup-copy has been deleted")
