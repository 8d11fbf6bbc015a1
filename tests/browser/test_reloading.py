"""Pages that show a code or a key, reloaded and come back to."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness.site import Site
from tests.browser.pages import PHONE, agree, fits_its_width, new_page

STUDY = """game = "external"
recruitment.panel = "prolific"
recruitment.codes = { finished = "CDONE", no_consent = "CNO", failed_checks = "CFAIL", unsuitable_device = "CDEV" }
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("reloading"))
    site.open_study("paid", STUDY)
    site.start("serve", 0, "--no-worker")
    yield site
    site.stop()


def press(page, name):
    page.get_by_role("button", name=name).click()


def test_a_reload_makes_no_second_key_or_recovery_code(site, browser):
    page = new_page(browser)
    page.goto(site.url + re.search(r"/account/\S+", site.run("user", "add", "ada").stdout)[0])
    press(page, "Sign in")
    for field in ("[name=new_password1]", "[name=new_password2]"):
        page.fill(field, "a long enough phrase")
    press(page, "Save")
    code = page.locator(".code").inner_text()
    page.reload()
    expect(page.get_by_text("still works")).to_be_visible()

    page.goto(f"{site.url}/account/")
    page.get_by_label("What the key is for").fill("laptop")
    press(page, "Make a key")
    expect(page.locator("#key")).to_contain_text("hum_")
    page.reload()
    expect(page.locator("#key")).to_have_count(0)
    assert site.rows("SELECT name FROM accounts_apikey") == [("laptop",)]

    for _ in range(2):  # they leave before choosing a password
        page = new_page(browser)
        page.goto(f"{site.url}/account/reset/")
        page.get_by_label("Username").fill("ada")
        page.get_by_label("Recovery code").fill(code)
        press(page, "Continue")
        expect(page.get_by_role("heading", name="Choose a password")).to_be_visible()


def test_a_paid_judge_keeps_their_code_and_cannot_start_again(site, browser):
    link = f"{site.url}/s/paid/?PROLIFIC_PID=5f3a&STUDY_ID=s1"
    page, other = new_page(browser, **PHONE), new_page(browser)
    page.goto(link)
    page.get_by_role("link", name="Start judging").click()
    agree(page)
    page.wait_for_url(re.compile("playback|instructions"))
    site.rows("UPDATE studies_participant SET outcome = 'failed_checks'")
    other.goto(link)
    expect(other.locator(".code")).to_have_text("CFAIL")
    page.goto(f"{site.url}/s/paid/withdraw/")
    press(page, "Erase my data")
    for shown, again in ((page, lambda: None), (page, page.reload), (other, lambda: other.goto(link))):
        again()
        expect(shown.get_by_text("you cannot start again.").first).to_be_visible()
        expect(shown.locator(".code")).to_have_text("CFAIL")
    assert fits_its_width(page)
    assert site.rows("SELECT id FROM studies_participant") == []
