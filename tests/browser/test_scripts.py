"""A script with 80 cookies, on a site of its own. No person votes here: the fair judges are simulated too."""

import json
import random
import re
import time
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from benchmarks.harness.site import Visitor, wait_for
from tests.browser.pages import PHONE, fits_its_width, new_page
from tests.humanness_site.backends.crowd import study, wait_for_clips

COOKIES, FAVOURITE = 80, "casual"
VERDICTS = {(1, 0): "player1", (0, 1): "player2", (1, 1): "both", (0, 0): "neither"}


def simulated_votes():
    """Twenty judges, on six matches each, who call the favourite human about one time in five."""
    dice, rows = random.Random(17), ["judge,clip,player1,player1_kind,player2,player2_kind,verdict"]
    for judge in range(20):
        for match in range(6):
            verdict = VERDICTS[dice.random() < 0.2, dice.random() < 0.5]
            rows.append(f"simulated-{judge},match-{match},{FAVOURITE},bot,scripted,bot,{verdict}")
    return "\n".join(rows)


def push_the_favourite(site, places):
    """One cookie's votes, each sent without the proof and then with it. `places` is the favourite's, by video."""
    script = Visitor(site, "cup")
    state = json.loads(script.post("judge/deal"))
    while state.get("ballots"):
        ballot = state["ballots"][0]
        vote = f"judge/{ballot['code']}/vote"
        verdict = next((place for name, place in places.items() if ballot["video"].endswith(name)), "neither")
        time.sleep(json.loads(script.post(f"judge/{ballot['code']}/start"))["wait"])
        with pytest.raises(urllib.error.HTTPError) as refusal:
            script.post(vote, verdict=verdict)
        assert (refusal.value.code, json.load(refusal.value)["unproven"]) == (400, True)
        state = json.loads(script.post(vote, verdict=verdict, proof=script.proof(ballot)))
        assert state["saved"] == "now"  # so the refused one was not stored


def share_with(site, votes):
    """The favourite's public score, once the standings hold so many votes."""

    def standings():
        with urllib.request.urlopen(f"{site.url}/api/v1/studies/cup/standings", timeout=60) as answer:
            results = json.load(answer)
        return results["crowd"]["votes"] == votes and results

    entrants = wait_for(standings, f"standings of {votes} votes")["entrants"]
    return next(each["tpa"] for each in entrants if each["name"] == FAVOURITE)


def test_scripted_votes_need_the_proof_and_excluding_their_group_restores_the_score(site, browser):
    link = re.search(r"/account/\S+", site.run("user", "add", "olive").stdout)[0]
    site.open_study("cup", study(bots=3, match_seconds=2))
    site.rows(
        "INSERT INTO studies_member (study_id, user_id, role) "
        "SELECT s.id, u.id, 'organiser' FROM studies_study s, accounts_user u"
    )
    (table := site.folder / "simulated.csv").write_text(simulated_votes())
    site.run("study", "import-votes", "cup", table)
    site.start()
    wait_for_clips(site, "cup", 3)
    before = share_with(site, 120)

    shown = site.rows(
        "SELECT video, position FROM clips_appearance a JOIN clips_clip c ON c.id = clip_id "
        "JOIN studies_entrant e ON e.id = entrant_id WHERE e.name = ?",
        FAVOURITE,
    )
    places = {video.rpartition("/")[2]: f"player{position}" for video, position in shown}
    with ThreadPoolExecutor(COOKIES) as threads:
        list(threads.map(lambda _: push_the_favourite(site, places), range(COOKIES)))
    pushed = share_with(site, 120 + 3 * COOKIES)
    assert pushed["value"] > before["value"] + 0.4

    page = new_page(browser)
    page.goto(site.url + link)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_text("Not now").click()
    figures = [f"{share['value']:.0%}" for share in (pushed, before)]
    row = page.locator(".group tr", has_text=FAVOURITE).filter(has_text=re.compile(r"\s*".join(figures)))
    wait_for(lambda: page.goto(f"{site.url}/console/s/cup/review/") and row.count(), "the group")
    group = page.locator(".group", has_text=f"{COOKIES} joined from the same network")
    expect(group).to_contain_text(f"{COOKIES} joined within")
    page.set_viewport_size(PHONE["viewport"])
    assert fits_its_width(page)
    group.get_by_label("Reason").fill("One script")
    group.get_by_role("button", name=f"Exclude all {COOKIES}").click()
    expect(page.locator(".group", has_text="Group 1")).to_contain_text("One script")
    assert share_with(site, 120) == before
    assert site.rows("SELECT COUNT(*) FROM judging_ballot WHERE cast_at IS NOT NULL") == [(3 * COOKIES,)]
