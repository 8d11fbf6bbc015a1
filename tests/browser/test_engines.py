"""A script plays and judges in Firefox and in WebKit. The other tests of pages use Chromium."""

import pytest
from selenium.common.exceptions import StaleElementReferenceException, TimeoutException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from benchmarks.harness.site import Site, wait_for
from humanness.arena.replay import Replay
from tests.browser import engines

pytestmark = pytest.mark.real_time
PLAYING = """game = "kitchen-v1"
bots = ["control"]
matches = { seconds = 5, per_pair = 0 }
clips.seconds = 2
live = { matches = 1, human_share = 0, min_wait = 0, max_wait = 0, max_latency_ms = 5000 }
"""
JUDGING = """game = "kitchen-v1"
bots = ["clone", "hesitant"]
matches = { seconds = 4, per_pair = 1, maps = ["cramped-room"] }
clips.seconds = 3
judging.ask = ["confidence"]
"""
# How many colours a canvas or a video shows, and a sum that changes when they move.
LOOK = """
const pen = Object.assign(document.createElement("canvas"), { width: 64, height: 48 }).getContext("2d");
pen.drawImage(document.getElementById(arguments[0]), 0, 0, 64, 48);
const pixels = new Uint32Array(pen.getImageData(0, 0, 64, 48).data.buffer);
return [new Set(pixels).size, pixels.reduce((sum, pixel, n) => (sum + (pixel % 65521) * n) % 1e9, 0)];
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("engines"))
    site.open_study("playing", PLAYING)
    site.open_study("judging", JUDGING)
    site.start()
    yield site
    site.stop()


class Person:
    def __init__(self, browser):
        self.browser = browser

    def until(self, condition, what):
        wait = WebDriverWait(self.browser, 90, 0.1, [StaleElementReferenceException])
        try:
            return wait.until(lambda _: condition())
        except TimeoutException:
            pytest.fail(f"waited for {what} on:\n{self.browser.find_element(By.TAG_NAME, 'body').text}")

    def find(self, text, tags="*"):
        """The innermost element on show that has this text, once there is one that is not disabled."""
        has_text = f"contains(normalize-space(), '{text}')"
        path = f"//main//*[{has_text}][not(*[{has_text}])]/ancestor-or-self::*[{tags}][1]"

        def shown():
            found = self.browser.find_elements(By.XPATH, path)
            return next((each for each in found if each.is_displayed() and each.is_enabled()), None)

        return self.until(shown, repr(text))

    def sees(self, text):
        self.find(text, "true()")

    def clicks(self, *texts):
        for text in texts:
            self.find(text, "self::a or self::button or self::label").click()

    def presses(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def looks_at(self, element_id):
        return tuple(self.browser.execute_script(LOOK, element_id))


@pytest.fixture(scope="module", params=[engines.firefox, engines.webkit], ids=["firefox", "webkit"])
def person(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("home")) as browser:
        browser.set_window_size(1200, 950)
        yield Person(browser)


def test_two_clips_play_and_are_judged(site, person):
    votes = "SELECT verdict, confidence FROM judging_ballot WHERE verdict != '' ORDER BY id"
    before = site.rows(votes)
    wait_for(lambda: len(site.rows("SELECT 1 FROM clips_clip WHERE on_show")) >= 4, "the clips")
    person.browser.get(f"{site.url}/s/judging/")
    person.clicks("Start judging", "I am 18 or older", "I agree", "Show the first clip")

    seen = {"video": set(), "second": set()}

    def has_ended():
        for video, pictures in seen.items():
            pictures.add(person.looks_at(video))
        return person.browser.execute_script("return video.ended && second.ended")

    person.until(lambda: person.browser.find_elements(By.ID, "video"), "the page")
    person.until(has_ended, "the clips to play")
    assert all(sum(colours > 20 for colours, _ in pictures) > 1 for pictures in seen.values()), seen
    person.clicks("Neither is human", "Certain")
    person.presses(Keys.ENTER)
    assert wait_for(lambda: site.rows(votes)[len(before) :], "the vote") == [("neither", 5)]


def test_a_match_is_played_by_keys_up_to_the_verdict(site, person):
    person.browser.get(f"{site.url}/s/playing/")
    person.clicks("Start playing", "I am 18 or older", "I agree", "Yes, show my clips", "Start the practice")
    person.sees("I am ready")
    person.until(lambda: person.looks_at("view")[0] > 20, "the kitchen")
    person.presses(Keys.UP, Keys.RIGHT)
    person.until(lambda: person.browser.find_elements(By.CSS_SELECTOR, "#lessons .done"), "the first lesson")
    person.presses(Keys.ENTER)
    person.sees("The practice is over")
    person.clicks("Continue", "Find a partner")

    person.sees("Get ready")
    person.until(lambda: not person.browser.find_element(By.ID, "countdown").is_displayed(), "the start")
    person.presses(Keys.LEFT, "s", Keys.SPACE)
    person.sees("The match is over")
    assert person.looks_at("view")[0] > 20
    person.clicks("Continue", "A bot", "Certain", "Continue")
    person.sees("The bot “control”")

    wait_for(
        lambda: not site.rows("SELECT 1 FROM clips_match WHERE held_replay NOT NULL"), "the replay's file"
    )
    [*_, (verdict, confidence, seat, file)] = site.rows(
        'SELECT verdict, confidence, s."index", replay FROM live_guess g, live_trial t, clips_seat s, clips_match m '
        "WHERE t.id = trial_id AND s.id = t.seat_id AND m.id = match_id ORDER BY g.id"
    )
    assert (verdict, confidence) == ("bot", 5)
    actions = Replay.from_bytes((site.data / "files" / file).read_bytes()).actions
    done = [deed for tick in actions if (deed := (tick[seat] or {}).get("do", "stay")) != "stay"]
    assert list(dict.fromkeys(done)) == ["west", "south", "use"]
