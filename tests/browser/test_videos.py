"""A study of videos, from an empty console to a published leaderboard, with no study file, list or command."""

import io
import re

import av
from playwright.sync_api import expect

from benchmarks.harness.site import wait_for
from tests import making
from tests.browser.organiser import change_settings, close_and_publish, empty_console, new_study, next_step
from tests.browser.pages import PHONE, confirm, fits_its_width, new_page, start_judging

DROP = """files => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""
SHADE = """async ([x, y]) => {
    const image = document.querySelector("#result");
    await image.decode();
    const canvas = new OffscreenCanvas(100, 100).getContext("2d");
    canvas.drawImage(image, 0, 0, 100, 100);
    return canvas.getImageData(x, y, 1, 1).data[1];
}"""
IS_SEEN = """() => {
    const { x, y, width, height } = document.activeElement.getBoundingClientRect();
    return document.activeElement.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}"""


def tab(page, name):
    page.get_by_label("This study").get_by_role("link", name=name).click()
    expect(page.locator(".tabs [aria-current=page]")).to_have_text(name)
    page.wait_for_load_state()


def on_frame(page, *points):
    """From percentages of the frame to places in the window."""
    page.locator("#stage").evaluate("stage => stage.querySelector('img').decode()")
    page.locator("#stage").scroll_into_view_if_needed()
    box = page.locator("#stage").bounding_box()
    return [
        {"x": box["x"] + box["width"] * x / 100, "y": box["y"] + box["height"] * y / 100} for x, y in points
    ]


def edges(page, name):
    fields = page.get_by_role("group", name=name, exact=True).get_by_role("spinbutton").all()
    return [round(float(field.input_value())) for field in fields]


def add_and_label(page, folder):
    shades = {"ann": 150, "b1": 160, "b2": 170}
    ann, rusher, rails = (making.video(folder / f"{name}.mp4", shade) for name, shade in shades.items())
    page.evaluate(
        DROP, [["notes.mp4", list(b"no video")], ["ann.mp4", list(ann.read_bytes())], ["empty.mov", []]]
    )
    page.get_by_label("Drop videos").set_input_files([rusher, rails])
    expect(page.locator("#uploads li")).to_contain_text(
        ["Uploaded", "Uploaded", "is empty", "Uploaded", "Uploaded"]
    )
    expect(page.get_by_role("row", name="notes.mp4")).to_contain_text("not an MP4")
    expect(page.locator("#videos img")).to_have_count(3)

    page.get_by_label("Player in ann.mp4", exact=True).focus()
    for key in ("A", "n", "n", "Tab", "P"):
        page.keyboard.press(key)
    page.get_by_label("Select notes.mp4").check()
    confirm(page, "Remove the selected")
    expect(page.get_by_text("Removed 1 video.")).to_be_visible()
    page.reload()
    expect(page.get_by_label("Kind of player in ann.mp4")).to_have_value("human")  # typed, and not yet saved
    for name in ("b1.mp4", "b2.mp4"):
        page.get_by_label(f"Select {name}").press("Space")
    page.get_by_label("Show player 2").check()
    assert fits_its_width(page)
    together = page.get_by_role("group", name="Give every selected video")
    together.get_by_role("combobox", name="Kind", exact=True).select_option("Bot")
    together.get_by_label("Name").fill("rusher")
    together.get_by_label("Name").press("Enter")
    expect(page.get_by_text("Saved 3 videos.")).to_be_visible()


def crop_and_mask(page):
    page.get_by_role("link", name="Crop and mask").click()
    expect(page.get_by_role("button", name="Add a mask")).to_be_visible()
    touch = page.context.new_cdp_session(page)
    start, end = on_frame(page, (0, 0), (40, 30))
    for kind, points in (("touchStart", [start]), ("touchMove", [end]), ("touchEnd", [])):
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect(page.get_by_label("Mask 1 on the frame")).to_be_focused()

    page.get_by_label("Draw the crop").check()
    for drag in (((10, 10), (60, 60)), ((60, 60), (90, 90))):  # the second takes it by its corner
        start, end = on_frame(page, *drag)
        page.mouse.move(**start)
        page.mouse.down()
        page.mouse.move(**end)
        page.mouse.up()

    page.get_by_role("button", name="Add a mask").press("Enter")
    for key in ("ArrowRight", "Shift+ArrowDown"):
        page.keyboard.press(key)
    expect(page.locator("#result")).to_have_attribute("src", re.compile("mask=61&mask=61"))
    first, second, bare = (page.evaluate(SHADE, point) for point in ([20, 10], [50, 50], [80, 90]))
    assert max(first, second) < 30 < bare
    page.reload()
    drawn = [edges(page, name) for name in ("Crop", "Mask 1", "Mask 2")]
    assert drawn == [[10, 10, 90, 90], [0, 0, 40, 30], [41, 40, 61, 61]] and fits_its_width(page)
    page.get_by_role("button", name="Save the crop and masks").press("Enter")
    expect(page.get_by_text("The crop and the masks are saved")).to_be_visible()


def test_from_an_empty_console_to_a_leaderboard(site, browser):
    page, judge = empty_console(site, browser, **PHONE), new_page(browser)
    new_study(page, "Judge my videos", {"title": "Racing", "clips.seconds": 1})
    change_settings(page, {"clips.rate": 2, "clips.encoding": "quick"})
    next_step(page, "Add your videos").get_by_role("link").first.click()
    page.wait_for_url("**/videos/")
    add_and_label(page, site.folder)
    crop_and_mask(page)
    expect(page.locator("#progress")).to_contain_text("3 videos, all ready")
    clip = page.request.get(site.url + page.get_by_label("Watch the clip of ann.mp4").get_attribute("href"))
    with av.open(io.BytesIO(clip.body())) as container:
        shades = next(container.decode(video=0)).to_ndarray(format="gray")
    assert max(shades[54, 192], shades[270, 480]) < 30 < shades[486, 768]

    tab(page, "Overview")
    assert list(site.data.glob("*/originals/*"))
    confirm(page, "Open the study")
    start_judging(judge, page.locator("#link").inner_text())
    wait_for(lambda: not list(site.data.glob("*/originals/*")), "the originals to go")
    for number in (1, 2, 3):
        expect(judge.get_by_role("heading", name=f" {number} of ")).to_be_visible()
        judge.get_by_role("button", name="A human").click()
        judge.get_by_role("button", name="Next").click()
    expect(page.locator(".figures div", has_text="Verdicts on clips")).to_contain_text("3")

    tab(page, "Videos")
    page.get_by_label("Player in b2.mp4", exact=True).fill("rails")
    page.get_by_label("Kind of player in b2.mp4").select_option("Control")
    page.get_by_label("Reason for a correction").fill("It was the control")
    confirm(page, "Save the labels")
    expect(page.get_by_text("Saved 1 video.")).to_be_visible()
    tab(page, "Overview")
    close_and_publish(page)
    expect(page.locator("#corrections")).to_contain_text(
        "1 video labelled as the bot rusher became the control rails"
    )
    results = page.request.get(f"{page.url}leaderboard.json").json()
    assert {each["name"]: each["tpa"]["votes"] for each in results["entrants"]} == {"rusher": 1, "rails": 1}
    assert not page.faults + judge.faults


def test_unsaved_labels_are_marked_and_outlast_a_refusal_and_a_rival(site, browser):
    page = empty_console(site, browser, viewport={"width": 1200, "height": 650})
    new_study(page, "Judge my videos", {"title": "Racing", "clips.seconds": 1})
    tab(page, "Videos")
    page.get_by_label("Drop videos").set_input_files(making.video(site.folder / "a.mp4", 150))
    name, kind = "Player in a.mp4", "Kind of player in a.mp4"
    mine, notice = page.get_by_label(name, exact=True), page.get_by_text("they are not saved yet")
    mine.fill("Ann")
    mine.press("Enter")
    expect(page.get_by_text("Nothing was saved")).to_be_visible()
    page.wait_for_load_state()
    assert page.reload().request.method == "GET"
    expect(notice).to_be_visible()
    expect(mine).to_have_class("unsaved")

    page.get_by_role("link", name="Crop and mask").focus()
    for _ in range(6):  # to the row's kind, and never behind the bar of buttons
        page.keyboard.press("Tab")
        assert page.evaluate(IS_SEEN)

    rival = new_page(browser, storage_state=page.context.storage_state())
    rival.add_init_script("Object.defineProperty(window, 'sessionStorage', { get() { throw new Error() } })")
    rival.goto(page.url)
    rival.get_by_label(name, exact=True).fill("Bea")
    rival.get_by_label(kind).select_option("Person")
    rival.get_by_role("button", name="Save the labels").click()
    expect(rival.get_by_text("Saved 1 video.")).to_be_visible()
    page.reload()
    expect(mine).to_have_class("unsaved")
    mine.press("Enter")
    expect(page.get_by_role("row", name="a.mp4")).to_contain_text("was changed to 'Bea'")
    page.wait_for_load_state()
    page.reload()
    expect(mine).to_have_value("Ann")
    page.get_by_role("button", name="Discard them").click()
    expect(mine).to_have_value("Bea")
    page.wait_for_load_state()

    mine.fill(" Cy ")  # which is saved without its spaces
    mine.press("Enter")
    expect(page.get_by_text("Saved 1 video.")).to_be_visible()
    page.wait_for_load_state()
    page.reload()
    expect(mine).to_have_value("Cy")
    expect(notice).to_be_hidden()
    assert not page.faults + rival.faults
