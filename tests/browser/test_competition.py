"""From sign-in, through an upload and its sandboxed matches, to a published leaderboard."""

import json
import re
import shutil

from playwright.sync_api import expect

from tests.browser.pages import PHONE, confirm, fits_its_width, new_page, start_judging

STUDY = """format = 1
slug = "cup"
title = "The cup"
game = "duel-v1"
bots = ["control"]
matches = { seconds = 4, per_pair = 1, max_per_pair = 1 }
clips.seconds = 2
clips.encoding = "quick"
live.enabled = false
"""


def press(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).click()


def test_sign_in_upload_judge_publish(site, browser):
    link = re.search(r"/account/\S+", site.run("user", "add", "olive").stdout)[0]
    site.start()
    organiser, researcher, judge = pages = [new_page(browser) for _ in range(3)]
    organiser.goto(site.url + link)
    for name in ("Sign in", "Not now", "New study", "paste or upload it"):
        press(organiser, name)
    organiser.get_by_label("The study file").fill(STUDY)
    press(organiser, "Create the draft")
    expect(organiser.get_by_text("No people:")).to_be_visible()
    confirm(organiser, "Open the study")
    expect(organiser.locator("#protocol")).to_have_text(re.compile("[0-9a-f]{64}"))

    researcher.goto(organiser.locator("#invitation").inner_text())
    researcher.get_by_label("Username").fill("ada")
    for field in researcher.locator("[type=password]").all():
        field.fill("a long enough phrase")
    press(researcher, "Make my account")
    press(researcher, "I have saved it")
    site.run("bot", "new", "rookie", "--game", "duel-v1")
    manifest = site.folder / "rookie/bot.toml"
    manifest.write_text(manifest.read_text().replace('"rookie"', f'"rookie{"_unbroken" * 6}"'))
    researcher.get_by_label("A zip").set_input_files(
        shutil.make_archive(site.folder / "b", "zip", site.folder, "rookie")
    )
    press(researcher, "Upload")
    expect(researcher.locator("#state")).to_have_text("accepted")
    expect(researcher.get_by_role("heading", name="Practice clip")).to_be_visible()
    press(researcher, "Step through it")
    press(researcher, "Open the replay viewer")
    expect(researcher.locator("#observed")).to_contain_text("health: 100")
    press(researcher, "Play")
    expect(researcher.locator("#observed")).not_to_contain_text("tick: 0\n")
    assert organiser.request.get(researcher.url).status == 404

    researcher.goto(f"{site.url}/account/")
    researcher.get_by_label("What the key is for").fill("laptop")
    press(researcher, "Make a key")
    (site.folder / "rookie/bot.py").write_text("import torch")
    key = researcher.locator("#key").inner_text()
    sent = site.run(
        "bot", "upload", "rookie", "--study", "cup", "--url", site.url, "--key", key, "--json", check=False
    )
    assert (sent.returncode, json.loads(sent.stdout)["state"], "torch" in sent.stdout) == (
        1,
        "rejected",
        True,
    )

    start_judging(judge, f"{site.url}/s/cup/")
    press(judge, "Both are human")
    expect(organiser.locator(".figures div", has_text="Verdicts on clips")).to_contain_text("1")
    confirm(organiser, "Close the study")
    confirm(organiser, "Publish number 1")
    organiser.get_by_role("link", name="See the leaderboard").click(timeout=120_000)
    expect(organiser.get_by_role("heading", name="Leaderboard 1")).to_be_visible()

    judge.goto(f"{site.url}/s/cup/leaderboard/1/")
    expect(judge.locator("#humanness tr.bot", has_text="rookie")).to_contain_text("100.0%")
    assert judge.get_by_alt_text("The badge of rookie").evaluate("badge => badge.naturalWidth") > 100
    researcher.goto(f"{site.url}/console/s/cup/builds/")
    researcher.get_by_role("link", name="rookie").last.click()
    expect(researcher.get_by_role("heading", name="What gave it away")).to_be_visible()
    for page in (judge, researcher):
        for size in ({"width": 900, "height": 700}, PHONE["viewport"]):
            page.set_viewport_size(size)
            assert fits_its_width(page), (page.url, size)
    assert not [fault for page in pages for fault in page.faults]
