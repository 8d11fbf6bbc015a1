"""The pages of results in a real browser. Their votes are made up."""

from contextlib import contextmanager

import pytest
from django.contrib.staticfiles import finders
from playwright.sync_api import expect

from benchmarks.harness.site import chromium, find_chromium
from judging.publishing import as_folder
from surveys.models import Answer, Response
from tests import jobs, making
from tests.browser.pages import fits_its_width, new_page
from tests.conftest import need
from tests.judging.outcomes import LONG, every_choice, every_rating, everything, one_visitor, store

pytestmark = [pytest.mark.django_db, pytest.mark.sqlite_only]
SMALL_PHONE = {"width": 360, "height": 640}
# Tables that stick out of their box, and cells whose text sticks out of them.
MISFITS = """() => [...document.querySelectorAll("table, th, td")]
  .filter(each => each.checkVisibility() && !each.matches(".chart"))
  .filter(each => each.scrollWidth > each.clientWidth + 1
    || each.matches("table") && each.offsetWidth > each.parentElement.clientWidth)
  .map(each => `${each.scrollWidth} px in ${each.parentElement.clientWidth}: ${each.innerText.slice(0, 60)}`)"""


@contextmanager
def showing(client, paths):
    """A phone's page that can open these paths. They are fetched first: Django cannot run inside Playwright."""
    need(find_chromium(), "Chromium is not on PATH")
    responses = {path: jobs.done(client, client.get(path)) for path in paths}
    assert {response.status_code for response in responses.values()} == {200}

    def serve(route):
        path = route.request.url.removeprefix("http://localhost")
        if response := responses.get(path):
            route.fulfill(body=response.content, headers=dict(response.headers))
        elif path.startswith("/static/"):
            route.fulfill(path=finders.find(path.removeprefix("/static/")))
        else:
            route.fulfill(status=404)

    with chromium() as browser:
        page = new_page(browser, viewport=SMALL_PHONE, base_url="http://localhost")
        page.route("http://localhost/**", serve)
        yield page
        assert not page.faults


def test_a_visitors_ten_votes_show_as_provisional_figures(client):
    store(making.study(), one_visitor())
    with showing(client, ["/s/test/standings/"]) as page:
        page.goto("/s/test/standings/")
        expect(page.get_by_text("Too little evidence to say.")).to_be_in_viewport(ratio=1)
        expect(page.get_by_text("These results cannot say.")).to_be_in_viewport(ratio=1)
        expect(page.locator("table:visible")).to_have_count(1)
        row = page.locator("tr.provisional", has_text="ace")
        expect(row).to_contain_text("60.0%")
        row.get_by_role("link", name="Provisional").click()
        expect(page.locator(":target")).to_contain_text("fewer than five judges")
        expect(page.locator(":target")).to_be_in_viewport(ratio=1)


def a_full_study():
    study = making.study('instruments = ["van-ham"]')
    organiser = making.user("o" * 40, study, "organiser")
    making.user("r" * 40, study)
    build = making.build(study, organiser, name=LONG[:60])
    for n in range(6):
        player = making.participant(study, exclusion=LONG if n == 5 else "")
        for bot in ("casual", build.name):
            trial = making.trial(player, bot, "human")
            asked = study.questionnaires[0]
            response = Response.objects.create(
                participant=player,
                trial=trial.number,
                instrument=asked.name,
                version=asked.version,
                moment="match",
            )
            for item in asked.scales[0].items:
                Answer.objects.create(response=response, item=item, value=1 + (n + len(bot + item)) % 4)
    made = everything()
    made["entrants"][1]["name"] = build.name
    return making.signed_in(organiser), build, store(study, made)


def test_every_table_fits_and_every_tag_is_explained(tmp_path):
    client, build, board = a_full_study()
    for name, text in as_folder(board).items():
        (file := tmp_path / "copy" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")
    public = ["/s/test/standings/", "/s/test/leaderboard/1/"]
    console = [f"/console/s/test/{tab}" for tab in ("", "review/", "analysis/", "builds/")]
    console.append(build.get_absolute_url())
    with showing(client, [*public, *console, "/console/s/test/?activity"]) as page:
        for address in [*console, *public, (tmp_path / "copy/index.html").as_uri()]:
            page.goto(address)
            if address not in console:
                expect(page.locator("table.ranked:visible")).to_have_count(1)
                expect(page.locator("#scales table, #picks table.board")).to_have_count(2)
                assert page.locator("#humanness tbody .rank b").all_inner_texts() == ["1", "2–3", "2–3", "4"]
                links = page.locator("a.tag").evaluate_all("tags => tags.map(tag => [tag.hash, tag.text])")
                assert len({title for _, title in links}) == 6
                for target, title in links:
                    expect(page.locator(f"{target} dt")).to_have_text(title)
            page.locator("details").evaluate_all("folds => folds.forEach(fold => fold.open = true)")
            assert page.locator("table").count(), address
            for width in (360, 780, 1280):
                page.set_viewport_size(SMALL_PHONE | {"width": width})
                assert fits_its_width(page), (address, width)
                if width == 360 or address not in console:
                    assert not (misfits := page.evaluate(MISFITS)), (address, width, misfits)
        page.set_viewport_size(SMALL_PHONE)
        cell = page.locator("#picks .grid td").last
        assert cell.evaluate("cell => getComputedStyle(cell, '::before').content") == '"Confidence, 1 to 5"'


def test_choices_and_ratings_fit_and_their_tags_are_explained(client):
    store(making.study(), every_choice() | {"ratings": every_rating()["ratings"]})
    with showing(client, ["/s/test/standings/"]) as page:
        page.goto("/s/test/standings/")
        expect(page.locator("table.board:visible")).to_have_count(3)
        links = page.locator("a.tag").evaluate_all("tags => tags.map(tag => [tag.hash, tag.text])")
        assert {title for _, title in links} == {"Control", "Provisional", "Unreliable"}
        for target, title in links:
            expect(page.locator(f"{target} dt")).to_have_text(title)
        page.get_by_text("Compare them two at a time").click()
        for width in (360, 780, 1280):
            page.set_viewport_size(SMALL_PHONE | {"width": width})
            assert fits_its_width(page), width
            page.locator(".matrix").evaluate("table => table.parentElement.style.width = 'max-content'")
            assert not (misfits := page.evaluate(MISFITS)), (width, misfits)  # but the matrix, which scrolls
            page.locator(".matrix").evaluate("table => table.parentElement.style.width = ''")
