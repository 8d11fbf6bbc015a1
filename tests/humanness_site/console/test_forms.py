import tomllib
from html.parser import HTMLParser
from urllib.parse import urlencode

import pytest
from django.http import QueryDict

from humanness.arena.games import GAMES
from humanness.scoring.errors import InputError
from humanness_site.console.forms.aims import AIMS
from humanness_site.console.forms.form import SettingsForm
from humanness_site.workflows import lifecycle
from studies.files import StudyFile, parse_study, read_study_file
from studies.models import Study
from tests import making
from tests.humanness_site.console.test_console import OVERVIEW, console
from tests.studies import folders
from tests.studies.test_keys import keys
from tests.test_docs import ROOT

pytestmark = pytest.mark.django_db
SETTINGS = f"{OVERVIEW}settings/"
PROLIFIC = {
    f"recruitment.codes.{name}": name
    for name in ("finished", "no_consent", "failed_checks", "unsuitable_device")
}


class Page(HTMLParser):
    """What a browser would send of its form, if nobody touched it."""

    def __init__(self, client, address, response=None):
        super().__init__()
        self.client, self.address, self.response = client, address, response or client.get(address)
        self.fields, self.names, self._open, self._in_template = {}, set(), None, False
        self.feed(self.response.text)

    def handle_starttag(self, tag, attributes):
        got = dict(attributes)
        self._in_template |= tag == "template"
        self.names.add(name := got.get("name"))
        if self._in_template or got.get("type") in ("radio", "file"):
            return
        if tag in ("select", "textarea"):
            self._open, self.fields[name] = (tag, name), []
        elif tag == "option" and ("selected" in got or not self.fields[self._open[1]]):
            self.fields[self._open[1]] = [got["value"]]
        elif tag == "input" and name and (got.get("type") != "checkbox" or "checked" in got):
            self.fields.setdefault(name, []).append(got.get("value", ""))

    def handle_data(self, data):
        if self._open and self._open[0] == "textarea":
            self.fields[self._open[1]] = [data[1:].replace("\n", "\r\n")]

    def handle_endtag(self, tag):
        self._in_template &= tag != "template"
        self._open = None if tag in ("select", "textarea") else self._open

    def send(self, typed=()):
        response = self.client.post(self.address, self.fields | dict(typed), follow=True)
        return response if response.redirect_chain else Page(self.client, self.address, response)

    @property
    def errors(self):
        return self.response.context["form"].errors


def form(settings="", **more):
    return Page(console(making.draft(settings, **more)), SETTINGS)


def saved():
    return tomllib.loads(Study.objects.get().source)


def rows(name, *each):
    names = [f"{name}.r{n}" for n in range(len(each))]
    return {name: names} | {
        f"{row}.{key}": value for row, one in zip(names, each, strict=True) for key, value in one.items()
    }


def test_every_key_has_a_field():
    names = {(name or "").replace(".NEW", "").rstrip("0123").rstrip(".") for name in form().names}
    known = [name for name, _ in keys()]
    assert {name for name in known if not any(each.startswith(f"{name}.") for each in known)} - names == {
        "format"
    }


@pytest.mark.parametrize("aim", AIMS)
def test_a_title_is_all_that_an_aim_needs(aim):
    client = console(None)
    games = list(AIMS[aim].games()) or ["external"]
    assert len(games) == (len(GAMES) if AIMS[aim].needs_game else 1)
    for n, game in enumerate(games if aim == "bots" else games[:1]):
        made = Page(client, f"/console/new/?template={aim}&game={game}").send({"title": f"Étude {n}"})
        assert made.text.count('aria-current="step"') == 1
        assert Study.objects.get(slug=f"etude-{n}").protocol.game == game
    again = Page(client, f"/console/new/?template={aim}&game={game}").send({"title": "Étude 0"})
    assert again.errors == {"slug": "A study named etude-0 exists already. Choose another “Short name”."}


def test_videos_are_rated_by_a_paid_panel():
    page = Page(console(None), "/console/new/?template=prolific")
    page = page.send({"title": "Paid", "judging.question": "rating", "recruitment.panel": "prolific"})
    assert list(page.errors) == ["judging.question", "recruitment.codes.finished"]
    page.send({"judging.rating.text": "Natural?", "judging.rating.labels": "No\r\nYes", **PROLIFIC})
    assert saved()["judging"] == {
        "clips": 20,
        "question": "rating",
        "rating": {"text": "Natural?", "labels": ["No", "Yes"]},
    }


@pytest.mark.parametrize("path", sorted(ROOT.glob("examples/*.toml")), ids=lambda path: path.stem)
def test_a_save_changes_one_line_of_a_file_that_a_person_wrote(path):
    study = lifecycle.create_study(read_study_file(path))
    page = Page(console(study), f"/console/s/{study.slug}/settings/")
    page.send({"title": "New"})
    after = Study.objects.get()
    assert after.source == study.source.replace(f'"{study.title}"', '"New"')
    assert after.instruments == study.instruments


MISTAKES = [
    ({"title": " "}, "title", "Fill this in"),
    ({"title": "a\x00"}, "title", "no control characters"),
    ({"slug": "My study"}, "slug", "lower-case letters"),
    ({"clips.seconds": "1,5"}, "clips.seconds", "Give a number"),
    ({"clips.seconds": "1.5"}, "clips.seconds", "whole number"),
    ({"clips.seconds": "301"}, "clips.seconds", "less than or equal to 300"),
    (
        {"clips.seconds": "90"},
        "clips.seconds",
        "“Length of a match” (60) must be above “Length of a clip”",
    ),
    ({"live.min_wait": "30"}, "live.min_wait", "above “Longest wait for an opponent”"),
    ({"judging.reveal": "true"}, "judging.reveal", "needs “A practice study” set to “Yes”"),
    ({"judging.rating.low": "0"}, "judging.rating.text", "Fill this in"),
    ({"bots": ["control", "os:getcwd"]}, "bots", "Choose from the list"),
    ({"game": "chess"}, "game", "Choose one from the list"),
    ({"entries.deadline": "soon"}, "entries.deadline", "a date and a time"),
    (rows("conditions", {"name": "a"}), "conditions", "only one of “Conditions”"),
    (rows("conditions", {}, {"name": "a"}, {"name": "b", "seconds": "0"}), "conditions.1.seconds", "1"),
    ({"game": "external", "clips.size.0": "640"}, "clips.size", "all 2 numbers"),
    (
        {"game": "external", "clips.rate": "9", "clips.size.0": "65", "clips.size.1": "64"},
        "clips.size",
        "even",
    ),
    ({"game": "external", **rows("clips.masks", dict(enumerate("1100")))}, "clips.masks", "not a region"),
    (
        rows("own.items", {"text": "Which?", "kind": "choice", "when": "end"}),
        "own.items.0",
        "two or more",
    ),
    ({"judging.instrument": "questions.toml"}, "judging.instrument", "Write a question first"),
]


def test_each_mistake_is_put_beside_its_field():
    page, study = form(), Study.objects.get()
    for typed, name, words in MISTAKES:
        post = QueryDict(urlencode(page.fields | typed, doseq=True))
        (sent := SettingsForm(StudyFile(study.source, study.protocol))).fill(post)
        assert sent.save(lifecycle.create_study) is None
        assert [(each.name, words in each.error) for each in sent.faults()] == [(name, True)], sent.errors


def test_nothing_typed_is_lost_to_an_error():
    typed = {"texts.welcome": ["<b>Hello</b>\r\n\r\nthere"], "clips.seconds": ['"long"'], "bots": ["casual"]}
    page = form().send(typed)
    assert (page.response.status_code, list(page.errors)) == (400, ["clips.seconds"])
    assert {name: page.fields[name] for name in typed} == typed
    assert "texts" not in saved()


def test_an_added_game_is_offered_for_the_aims_that_it_suits():
    client, game = console(None), folders.made_up(seconds=10)
    assert game not in client.get("/console/new/?template=lab").text
    Page(client, f"/console/new/?template=bots&game={game}").send({"title": "Dots"})
    assert Study.objects.get().protocol.clips.seconds == 9


def test_a_save_keeps_the_agents_that_the_operator_named():
    text = making.study_text('bots = ["dot:Leftwards"]', game=folders.made_up())
    study = lifecycle.create_study(parse_study(text.encode(), "", None), operator=True)
    Page(console(study), SETTINGS).send({"bots": ["control", "dot:Leftwards"]})
    assert saved()["bots"] == ["dot:Leftwards", "control"]


def test_warnings_speak_of_fields_and_not_of_keys():
    page = console(making.draft("live.human_share = 0")).get(OVERVIEW).text
    assert "with “Share of human opponents” set to “0” the baseline" in page


@pytest.mark.parametrize(
    ("settings", "game", "before", "after"),
    [
        ("", "external", "Add your videos", "Collect votes, and close the study"),
        ("entries.open = true", "duel-v1", "Try it as a participant", "Invite the bots' authors"),
        ('recruitment.access = "links"', "duel-v1", "Try it as a participant", "Make the single-use links"),
    ],
)
def test_the_checklist_has_one_next_step(settings, game, before, after):
    client = console(study := making.draft(settings, game=game))

    def coming():
        return [step.title for step in client.get(f"{OVERVIEW}?checklist").context["steps"] if step.is_next]

    assert coming() == [before]
    lifecycle.open_study(study)
    assert coming() == [after]


def test_lists_and_regions_are_saved_and_a_blank_field_takes_its_default_again():
    page = form('clips.seconds = 9 # short\njudging.rating.text = "So?"', game="external")
    masks = rows("clips.masks", dict(enumerate(["0", "0", ".3", "0.1"])), {})
    conditions = rows("conditions", {"name": "told", "instructions": "Look"}, {"name": "not"})
    blanks = {"clips.seconds": "", "judging.rating.text": "", "judging.question": "verdict"}
    page.send(masks | conditions | blanks | {"ethics.warning.none": "true", "quality.playback_check": "true"})
    protocol = Study.objects.get().protocol
    assert (protocol.clips.masks, protocol.clips.seconds) == ([(0, 0, 0.3, 0.1)], 20)
    assert (protocol.judging.rating, protocol.ethics.warning, protocol.quality.playback_check) == (
        None,
        "",
        True,
    )
    assert saved()["conditions"] == [{"name": "told", "instructions": "Look"}, {"name": "not"}]
    assert "# short" in Study.objects.get().source


def test_what_a_menu_shows_is_saved_even_where_its_default_would_shift():
    form().send({"judging.rating.text": "Natural?"})
    assert Study.objects.get().protocol.judging.question == "verdict"


def test_values_that_the_file_spells_loosely_are_left_alone():
    page = form('clips.view = "Chase"\nclips.paired = "yes"\nethics.warning = ""\nlive.min_wait = 1e-5')
    before = saved()
    page.send({"title": "New"})
    assert saved() == before | {"title": "New"}


def test_settings_of_another_game_are_cleared_and_that_is_said():
    answer = form('matches.maps = ["foundry"]\nclips.seconds = 9').send({"game": "towers-v1"})
    assert "back at their defaults: Built-in bots; Maps." in answer.text
    assert (Study.objects.get().protocol.clips.seconds, Study.objects.get().entrants.count()) == (9, 4)


def test_own_questions_become_an_instrument_that_the_file_view_keeps_and_downloads():
    page = form()
    first = {"text": "Fun?", "kind": "likert", "when": "match", "high": "7", "options": "left over"}
    second = {"text": "Why?", "kind": "text", "when": "end", "id": "q1", "optional": "true"}
    page.send({"instruments": ["bunting"], **rows("own.items", first, second)})
    assert saved()["instruments"] == ["bunting", "questions.toml"]
    own = Study.objects.get().questionnaires[1]
    assert [(item.id, item.high, item.optional) for item in own.items] == [("q2", 7, False), ("q1", 5, True)]
    Page(page.client, f"{SETTINGS}?as=file").send()
    assert tomllib.loads(page.client.get(f"{SETTINGS}?download=questions.toml").text) == own.as_dict()
    assert page.client.get(f"{SETTINGS}?download=").text == Study.objects.get().source
    page = Page(page.client, SETTINGS)
    assert "Tick your own questions" in page.send({"instruments": []}).errors["instruments"]
    page.send({"own.items": []})
    assert list(Study.objects.get().instruments) == ["bunting"]


def test_a_pilot_asks_before_a_save_and_is_left_alone_by_one_without_changes():
    page = form()
    judge = making.participant(lifecycle.start_pilot(Study.objects.get()), pilot=True)
    for view in (SETTINGS, f"{SETTINGS}?as=file"):
        assert "so far stop counting. <b>This cannot be undone" in page.client.get(view).text
    assert "You changed nothing" in page.send().text
    judge.refresh_from_db()
    assert not judge.exclusion


def test_two_organisers_who_change_different_fields_keep_both():
    mine = form()
    Page(mine.client, SETTINGS).send({"title": "Theirs"})
    assert "their changes are kept: Title." in mine.send({"clips.seconds": "5"}).text
    assert (saved()["title"], saved()["clips"]) == ("Theirs", {"seconds": 5})


def test_a_form_finds_its_draft_after_someone_has_renamed_it_and_not_the_next_of_that_name():
    mine = form()
    Page(mine.client, SETTINGS).send({"slug": "renamed"})
    namesake = making.draft()
    poll = {"since": mine.fields["version"], "study_id": mine.fields["study_id"]}
    assert "Someone else has saved" in mine.client.get(SETTINGS, poll).text
    assert "their changes are kept: Short name." in mine.send({"title": "Mine"}).text
    assert Study.objects.get(title="Mine").slug == "renamed"
    assert mine.client.get(SETTINGS, {"study_id": namesake.pk}).status_code == 404  # it is not theirs


def test_a_file_is_not_saved_over_a_newer_one_without_showing_it():
    theirs = form()
    mine = Page(theirs.client, f"{SETTINGS}?as=file")
    theirs.send({"title": "Theirs"})
    mine = mine.send({"source": "broken"}).send({"source": making.study_text("# Mine")})
    assert (mine.response.status_code, saved()["title"]) == (409, "Theirs")
    assert "-title = &quot;Theirs&quot;" in mine.response.text
    mine.send()
    assert "# Mine" in Study.objects.get().source


def test_a_save_that_is_overtaken_at_the_last_moment_is_refused():
    study = making.draft()
    lifecycle.change_settings(study, {"title": "Theirs"})
    with pytest.raises(InputError, match="at the same moment"):
        lifecycle.revise_study(study, StudyFile(study.source, study.protocol, {}, study.version))


def test_typing_is_not_lost_if_the_study_opens_meanwhile():
    page = form()
    lifecycle.open_study(Study.objects.get())
    page = page.send({"texts.welcome": "Too late"})
    assert ("cannot be changed" in page.errors[""], page.fields["texts.welcome"]) == (True, ["Too late"])
