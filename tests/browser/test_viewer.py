"""The replay viewer, as `match` and `replay` write it."""

import io
import json

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from typer.testing import CliRunner

from humanness.arena.games import get_game
from humanness.arena.plays import play_again, read_plays
from humanness_site.cli.main import app
from renderer.video.compose import label_height
from tests.browser.pages import PHONE, fits_its_width, new_page

MARKUP = "</script><img src=x onerror=alert(1)>$title"
BOT = f"""
import time

class Bot:
    def __init__(self, info):
        print("starting")

    def act(self, observation):
        tick = observation["tick"]
        if tick == 3:
            print({MARKUP!r})
        until = time.process_time() + 0.05 * (tick == 5)
        while time.process_time() < until:
            pass
        if tick == FAILS:
            raise KeyError({MARKUP!r})
        return {{"do": ["north", "east", "south", "west"][tick % 4]}}
"""


def invoke(*words):
    return CliRunner().invoke(app, [str(word) for word in words])


def match(folder, fails, *more):
    invoke("bot", "new", folder / "mine", "--game", "kitchen-v1")
    (folder / "mine/bot.py").write_text(f"FAILS = {fails}\n{BOT}")
    options = ["--seconds", 3, "--seed", 1, "--map", "cramped-room"]
    return invoke("match", "kitchen-v1", "control", folder / "mine", *options, *more)


def opened(browser, path, **options):
    page = new_page(browser, **options)
    page.on("request", lambda sent: sent.url.startswith("http") and page.faults.append(sent.url))
    page.goto(path.as_uri())
    expect(page.locator("#position")).to_contain_text("Tick")
    return page


def shown(page):
    page.wait_for_function("() => !video.seeking && video.readyState > 1")
    script = """() => {
        const canvas = new OffscreenCanvas(video.videoWidth, video.videoHeight);
        canvas.getContext("2d").drawImage(video, 0, 0);
        return canvas.convertToBlob().then(async (png) => [...new Uint8Array(await png.arrayBuffer())]);
    }"""
    return np.array(Image.open(io.BytesIO(bytes(page.evaluate(script)))).convert("RGB"), float)


def test_a_recorded_match_is_stepped_through_beside_what_its_bot_saw_did_and_printed(tmp_path, browser):
    plays, viewer = tmp_path / "plays.jsonl", tmp_path / "viewer.HTML"
    assert match(tmp_path, -1, "--plays", plays).exit_code == 0
    assert list(json.loads(plays.read_text())["journal"]) == ["1"]
    assert invoke("replay", plays, "--out", viewer).exit_code == 0
    page = opened(browser, viewer, **PHONE)
    expect(page.locator("#printed")).to_have_text("starting")

    for _ in range(3):
        page.keyboard.press("ArrowRight")
    expect(page.locator("#printed")).to_have_text(MARKUP)
    expect(page.locator("#did")).to_have_text('{do: "west"}')
    expect(page.locator("#observed")).to_contain_text("tick: 3")
    game = get_game("kitchen-v1")
    width = game.clip_size[0]
    picture = shown(page)[label_height(width) :, width:]
    near = game.frames(play_again(*read_plays(plays)), 1, game.views[0], [2, 3, 4])
    assert np.argmin([np.abs(picture - each).mean() for each in near]) == 1

    page.get_by_role("button", name="Slow, tick 5").click()
    assert float(page.locator("#took").inner_text().split()[0]) >= 45
    page.locator("#scrub").fill("17")
    expect(page.locator("#position")).to_contain_text("Tick 17 of 20")
    page.locator("#scrub").press("Space")
    expect(page.locator("#position")).to_contain_text("Tick 20 of 20")
    expect(page.locator("#play")).to_have_text("Play")

    page.keyboard.press("Home")
    page.get_by_label("Show").select_option("Player 1: control")
    expect(page.locator("#took")).to_have_text("This was not recorded.")
    assert (fits_its_width(page), page.faults) == (True, [])


@pytest.mark.parametrize("tick", [0, 7])
def test_a_failed_match_opens_at_its_failure(tmp_path, browser, tick):
    failed = match(tmp_path, tick, "--out", viewer := tmp_path / "viewer.html")
    assert (failed.exit_code, "up to the failure" in failed.stderr) == (1, True)
    page = opened(browser, viewer)
    expect(page.locator("#here")).to_contain_text(f"mine failed. The bot failed at tick {tick}")
    expect(page.locator("#here")).to_contain_text(MARKUP)
    expect(page.locator("#observed")).to_contain_text(f"tick: {tick}")
    expect(page.locator("#marks .failure")).to_have_count(1)
    assert (page.locator("#video").is_visible(), page.faults) == (tick > 0, [])


def test_a_match_too_long_for_the_viewer_is_refused_before_it_is_played(tmp_path):
    refused = invoke(
        "match", "kitchen-v1", "control", "control", "--seconds", 3600, "--out", tmp_path / "v.html"
    )
    assert (refused.exit_code, "at most 21,000 ticks" in refused.stderr) == (2, True)
