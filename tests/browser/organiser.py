"""What an organiser does in the console, without a study file."""

import re

from playwright.sync_api import expect

from tests.browser.pages import confirm, new_page


def empty_console(site, browser, name="olive", **options):
    """Starts the site, and gives the page of a new organiser who has just signed in."""
    link = re.search(r"/account/\S+", site.run("user", "add", name).stdout)[0]
    site.start()
    page = new_page(browser, **options)
    page.goto(site.url + link)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_text("Not now").click()
    return page


def fill(part, fields):
    """By the keys of the study file. A tick takes True or False, a list of ticks its values, and a menu its value."""
    for key, value in fields.items():
        setting = part.locator(f'[id="at-{key}"]')
        for fold in part.locator("details.rare:not([open])", has=setting).all():
            fold.locator("> summary").click()
        control = setting.locator("input, select, textarea").first
        if isinstance(value, list):
            for tick in setting.locator(f'[name="{key}"]').all():
                tick.set_checked(tick.get_attribute("value") in value)
        elif isinstance(value, bool):
            control.set_checked(value)
        elif setting.locator("select").count():
            control.select_option(value)
        else:
            control.fill(str(value))


def new_study(page, aim, fields, game=None):
    """From the list of studies to the new draft's overview."""
    page.get_by_role("link", name="New study").click()
    page.get_by_role("link", name=aim).click()
    if game:
        page.get_by_role("link", name=game).click()
    page.wait_for_url(re.compile("game=" if game else "template="))
    fill(page, fields)
    page.get_by_role("button", name="Create the draft").click()
    expect(page.locator(".notice.saved, [data-refused]")).to_contain_text("The draft is made")


def change_settings(page, fields):
    """From any tab to the overview."""
    page.get_by_role("link", name="Settings", exact=True).click()
    page.wait_for_url("**/settings/")
    fill(page, fields)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".notice.saved, [data-refused]")).to_contain_text("The settings are saved")


def next_step(page, title):
    """Waits until the checklist's one next step is this, and gives it."""
    step = page.locator(".checklist [aria-current]")
    expect(step.locator("b").first).to_have_text(title)
    return step


def close_and_publish(page):
    """From the overview of an open study to its first leaderboard."""
    confirm(next_step(page, "Collect votes, and close the study"), "Close the study")
    confirm(next_step(page, "Publish the leaderboard"), "Publish number 1")
    page.get_by_role("link", name="See the leaderboard").click(timeout=120_000)
    expect(page.get_by_role("heading", name="Leaderboard 1")).to_be_visible()
