"""What people do on the pages."""

import re

from playwright.sync_api import expect

expect.set_options(timeout=90_000)
PHONE = {"viewport": {"width": 390, "height": 720}, "is_mobile": True, "has_touch": True}


def new_page(browser, **options):
    """A page of its own visitor, on which a script's error or a request to another site fails the test."""
    page = browser.new_context(**options).new_page()
    page.set_default_timeout(90_000)
    page.faults = []
    page.on("pageerror", lambda error: page.faults.append(str(error)))
    page.on("console", lambda line: "Content Security Policy" in line.text and page.faults.append(line.text))
    return page


def agree(page):
    page.get_by_label("I am 18 or older").check()
    page.get_by_role("button", name="I agree").click()


def start_judging(page, url, intake=lambda page: None):
    page.goto(url)
    page.get_by_role("link", name=re.compile("Start (judging|rating)")).click()
    agree(page)
    intake(page)
    page.get_by_role("link", name="Show the first clip").click()


def fits_its_width(page):
    return page.evaluate("() => document.documentElement.scrollWidth <= document.documentElement.clientWidth")


def confirm(page, label):
    """Take a step that cannot be undone. `page` may be a part of one."""
    page.locator(".confirm summary", has_text=label).click()
    page.locator(".confirm[open]").get_by_role("button", name="Yes, ").click()
