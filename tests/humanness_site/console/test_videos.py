"""The Videos tab. Only the tests that look at pictures run the decoder."""

import csv
import io
from importlib import import_module
from types import SimpleNamespace

import av
import numpy as np
import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from PIL import Image

from clips import imports, originals, tasks
from clips.files import all_stored
from clips.models import Clip, Job
from humanness.scoring.errors import InputError
from humanness_site.upkeep import schema
from humanness_site.workflows import labels, lifecycle
from humanness_site.workflows.export import export
from humanness_site.workflows.videos import CUT_AGAIN, REMOVED, lacking
from humanness_site.workflows.withdrawal import withdraw
from judging import publishing, standings
from judging.imports import import_votes
from judging.models import Ballot
from renderer.footage.listing import Source
from studies.models import Study
from tests import making

pytestmark = pytest.mark.django_db
SMALL = 'clips = { size = [64, 64], rate = 10, seconds = 2, encoding = "quick" }  # a comment\n'
TWO_CUTS = '[[conditions]]\nname = "long"\n[[conditions]]\nname = "short"\nseconds = 1'
PAGE = "/console/s/test/videos/"
FACTS = {"width": 64, "height": 48, "rate": 10, "seconds": 9, "hdr": False, "unfinished": False}


@pytest.fixture(autouse=True)
def commits(settings, tmp_path, monkeypatch):
    """Files are deleted as if each change were committed at once."""
    settings.MEDIA_ROOT = tmp_path / "media"
    monkeypatch.setattr("django.db.transaction.on_commit", lambda call, **_: call())
    monkeypatch.setattr("clips.leases._send", lambda *_: None)


@pytest.fixture
def undecoded(monkeypatch):
    def convert(source, shape, *_):
        mp4 = f"{source.start} {shape.seconds} {shape.masks}".encode()
        return SimpleNamespace(mp4=mp4, seconds=shape.seconds, facts=FACTS, thumbnail=b"small")

    for module in (imports, originals):
        monkeypatch.setattr(module, "convert", convert)
    monkeypatch.setattr(originals, "look_at", lambda *_: (b"whole", b"small", FACTS))


def kept():
    return {name for name in all_stored() if name.startswith("originals/")}


def table(study, folder, name):
    export(study, folder)
    with (folder / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


class Tab:
    """An organiser on the Videos tab, and a worker."""

    def __init__(self, settings=""):
        self.client = making.signed_in(
            making.user("olive", making.draft(SMALL + settings, game="external"), "organiser")
        )

    @property
    def study(self):
        return Study.objects.get()

    def video(self, name):
        return self.study.videos.filter(name=name).earliest("pk")

    def work(self):
        for video in self.study.videos.filter(state=Job.State.QUEUED):
            tasks.prepare_video(video.pk)

    def post(self, do, page=PAGE, work=True, **fields):
        """Gives the messages."""
        self.answer = self.client.post(page, {"do": do, **fields}, follow=True)
        if work:
            self.work()
        return " ".join(map(str, self.answer.context["messages"]))

    def add(self, *names, **contents):
        files = {name: name.encode() for name in names} | contents
        return self.post("upload", videos=[SimpleUploadedFile(*each) for each in files.items()])

    def form(self, answer=None):
        rows = (answer or self.client.get(PAGE)).context["rows"]
        fields = {"row": [row["video"].code for row in rows]}
        for row in rows:
            cells = row["cells"] | {"seen": row["seen"]}
            fields |= {f"{row['video'].code}-{column}": text for column, text in cells.items()}
        return fields

    def save(self, form=None, reason="", work=True, **changes):
        """Each change is some cells, or a name and a kind."""
        fields = form or self.form()
        for name, cells in changes.items():
            if isinstance(cells, str):
                cells = dict(zip(("player1", "player1_kind"), cells.split(), strict=True))
            fields |= {f"{self.video(name).code}-{column}": text for column, text in cells.items()}
        return self.post("save", work=work, reason=reason, **fields)

    def codes(self, *names):
        return [self.video(name).code for name in names]

    def frame(self, mask=(), crop=(0, 0, 100, 100), seen=None):
        seen = seen or self.client.get(f"{PAGE}framing/").context["seen"]
        return self.post("save", f"{PAGE}framing/", crop=crop, mask=mask, seen=seen)

    def shown(self):
        clips = self.study.clips.filter(on_show=True).order_by("source", "start", "cut")
        return list(clips.values_list("source", "appearances__entrant__name", "appearances__entrant__kind"))

    def entrants(self):
        return dict(self.study.entrants.values_list("name", "kind"))


def labelled(settings=""):
    (tab := Tab(settings)).add("a", "b", "c")
    assert tab.save(a="Ann human", b="rusher bot", c="rusher bot") == "Saved 3 videos."
    return tab


def test_a_bad_file_spoils_no_other_and_the_preview_is_what_the_clip_shows(tmp_path):
    tab, good = Tab(), making.video(tmp_path / "good.mp4", 200, seconds=3).read_bytes()
    said = tab.add(cut=good[:300], good=good, empty=b"", again=good)
    assert said == "'empty': The file is empty. 'again': The study has this file already, as 'good'."
    assert "truncated" in tab.video("cut").error and tab.video("good").facts["width"] == 64
    assert lacking(tab.study) == ["1 video cannot be used.", "1 video has no label."]
    with pytest.raises(InputError, match=r"cannot open yet\. 1 video cannot be used"):
        lifecycle.open_study(tab.study)
    assert tab.post("remove", selected=tab.codes("cut")) == "Removed 1 video."

    def picture(address):
        return np.asarray(Image.open(io.BytesIO(tab.client.get(address).content)).convert("L"), float)

    own = f"{PAGE}{tab.video('good').code}/"
    assert picture(f"{own}frame").shape == (960, 1280)
    preview = picture(f"{own}frame?crop=0&crop=0&crop=50&crop=100&mask=0&mask=0&mask=100&mask=25")
    assert "are saved" in tab.frame(crop=(0, 0, 50, 100), mask=(0, 0, 100, 25))
    tab.save(good="Ann human")
    with av.open(tab.study.clips.get().video.path) as container:
        real = np.asarray(next(container.decode(video=0)).to_image().convert("L"), float)
    assert real[8, 32] < 20 < 100 < real[40, 32] and real[40, 4] < 20
    assert max(abs(preview - real).mean(), abs(picture(f"{own}thumbnail") - real).mean()) < 4
    assert lacking(tab.study) == [] and "# a comment" in tab.study.source


def test_several_are_labelled_at_once_and_a_wrong_label_leaves_no_trace(undecoded):
    (tab := Tab()).add("ann.mp4", "ben.mp4", "c", "d")
    tab.post("save", selected=tab.codes("ann.mp4", "ben.mp4"), **tab.form(), **{"all-player1_kind": "human"})
    both = {"selected": tab.codes("c", "d"), "all-player1": " rusehr ", "all-player1_kind": "bot"}
    tab.post("save", **tab.form(), **both)
    assert tab.entrants() == {"ann": "human", "ben": "human", "rusehr": "bot"}
    files = all_stored()
    assert "One name has one kind" in tab.save(c="rusehr control")
    assert tab.save(c="rusehr control", d="rusehr control") == "Saved 2 videos."
    tab.save(
        c="rails control",
        d={"player1": "Dee", "player1_kind": "human", "player2": "x", "player2_kind": "bot"},
    )
    assert tab.entrants() == {"ann": "human", "ben": "human", "rails": "control", "Dee": "human", "x": "bot"}
    assert tab.video("d").clips.values_list("kind", "players").get() == ("bot_person", 2)
    assert all_stored() == files  # nothing was converted again


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"player1": ""}, "Player 1 has no name"),
        ({"player1_kind": "alien"}, "Say whether"),
        ({"player1": "human"}, "kept for people"),
        ({"match": "a\x00b"}, "not plain text"),
        ({"start": "nan"}, "is not a start"),
        ({"start": "1:30"}, "is not a start"),
    ],
)
def test_a_refusal_saves_nothing_and_keeps_what_was_typed(undecoded, cells, cause):
    tab = labelled()
    assert cause in tab.save(a={"player1": "<b>Bea"}, b=cells)
    assert tab.answer.status_code == 400 and 'value="&lt;b&gt;Bea"' in tab.answer.text
    assert tab.entrants() == {"Ann": "human", "rusher": "bot"}


def test_every_clash_in_a_row_is_told_even_beside_another_fault(undecoded):
    tab = labelled()
    late = tab.form()
    tab.save(a={"player1": "Anna", "player1_kind": "control", "group": "hills"})
    told = tab.save(late, a={"player1": "x" * 999, "player1_kind": "bot", "group": "lakes"})
    assert "player was changed to 'Anna', and its player's kind was changed to 'control'" in told
    assert "group was changed to 'hills'" in told


def test_a_drawing_says_when_it_is_not_saved(undecoded):
    tab, drawn = labelled(), {"crop": (0, 0, 100, 100), "mask": (0, 0, 12.5, 10)}
    assert "not saved yet" in tab.client.get(f"{PAGE}framing/", drawn).text
    tab.frame(drawn["mask"])
    assert "not saved yet" not in tab.client.get(f"{PAGE}framing/", drawn).text


def test_a_draft_with_only_people_is_warned_before_it_opens(undecoded):
    tab = Tab()
    assert "warning" not in tab.client.get("/console/s/test/").text
    tab.add("a")
    tab.save(a="Ann human")
    page = tab.client.get("/console/s/test/").text
    assert "No bots" in page and "First read this page's warnings. <b>This cannot be undone" in page


def test_two_tabs_keep_each_others_edits_or_are_told(undecoded):
    tab = labelled()
    first, second, third = tab.form(), tab.form(), tab.form()
    tab.save(first, a={"player1": "Anna"})
    assert tab.save(second, a={"group": "hills"}) == "Saved 1 video."
    assert (tab.video("a").player1, tab.video("a").group) == ("Anna", "hills")
    assert "was changed to 'Anna'" in tab.save(third, a={"player1": "Annie"})
    assert tab.save(tab.form(tab.answer)) == "Saved 1 video." and "Annie" in tab.entrants()

    seen = tab.client.get(f"{PAGE}framing/").context["seen"]
    lifecycle.change_settings(tab.study, {"judging.clips": 7})
    assert "are saved" in tab.frame((0, 0, 10, 10), seen=seen) and tab.study.protocol.judging.clips == 7
    assert "other masks were saved" in tab.frame((0, 0, 20, 20), seen=seen)
    assert tab.answer.context["masks"][0][2] == ("Right", "20")
    assert "Mask 1 needs edges" in tab.frame((30, 0, 20, 20))
    assert tab.study.protocol.clips.masks == [(0, 0, 0.1, 0.1)]


def test_an_edit_during_a_conversion_is_not_lost(undecoded, monkeypatch):
    (tab := Tab()).add("a")
    tab.save(a="Ann human", work=False)
    edits, convert = [{"player1": "Bea"}, {"start": "4"}], originals.convert
    monkeypatch.setattr(
        originals, "convert", lambda *given: (tab.save(a=edits.pop(), work=False), convert(*given))[1]
    )
    tab.work()
    assert not tab.study.clips.exists()
    tab.work()
    assert tab.shown() == [("a", "Bea", "human")] and tab.study.clips.get().video.read().startswith(b"4.0 ")
    assert len(all_stored()) == 2


def test_videos_from_the_command_are_cut_again_in_every_cut_until_the_study_opens(undecoded, tmp_path):
    tab = Tab(TWO_CUTS)
    (path := tmp_path / "a").write_text("made up")
    sources = [Source(2, "a", path, (("Ann", "human"),), start=start) for start in (0, 5)]
    imports.import_videos(tab.study, sources, lambda *_: None)
    path.unlink()
    assert len(kept()) == 1 and kept() <= schema.stored_files(schema.tables_after(schema.known()))
    assert "Another clip of this file starts at 5 s" in tab.save(a={"start": "5"})
    tab.save(a={"start": "2.5"})
    tab.frame((0, 0, 50, 50))
    assert sorted(clip.video.read().decode() for clip in tab.study.clips.all()) == [
        f"{start} {seconds} ((0.0, 0.0, 0.5, 0.5),)" for start in (2.5, 5.0) for seconds in (1, 2)
    ]
    assert len(set(tab.study.clips.values_list("source_match"))) == 2
    tab.post("remove", selected=tab.codes("a"))
    tab.post("another", selected=tab.codes("a"))
    assert set(tab.study.clips.values_list("start", "source_match")) == {(5, "a"), (7, "a")}
    lifecycle.open_study(tab.study)
    assert not kept() and len(all_stored()) == len(tab.shown()) == 4
    assert "its start cannot change" in tab.save(a={"start": "1"}, reason="Why not")
    assert "cannot be removed" in tab.post("remove", selected=tab.codes("a"))
    assert "cannot change" in tab.post("save", f"{PAGE}framing/")


def test_a_list_labels_the_files_that_were_added(undecoded):
    (tab := Tab()).add("A.mp4", "b.mp4")

    def apply(*rows):
        text = "\n".join(["File;Player 1;player1_kind;start", *rows])
        return tab.post("list", file=SimpleUploadedFile("list.csv", text.encode("utf-8-sig")))

    assert "'c.mp4' is not among the uploaded files" in apply("b.mp4;x;bot;", "c.mp4;x;bot;")
    rows = ("people\\a.mp4;Ann;human;1,5", "b.mp4;x;bot;3", "b.mp4;x;bot;")
    assert [apply(*rows), apply(*rows)] == ["The list changed 3 videos.", "The list changed 0 videos."]
    assert sorted(tab.study.clips.values_list("source", "start")) == [
        ("A.mp4", 1.5),
        ("b.mp4", 0),
        ("b.mp4", 3),
    ]


@pytest.mark.parametrize("starts", [(0,), (0, 2), (2,)])
def test_a_longer_list_takes_no_more_queries_while_the_lock_is_held(undecoded, tmp_path, starts):
    (tab := Tab()).add(*"abcdefgh")

    def queries(names):
        rows = [f"{name},{name},bot,{start}" for name in names for start in starts]
        (listing := tmp_path / "list.csv").write_text("\n".join(["file,player1,player1_kind,start", *rows]))
        with CaptureQueriesContext(connection) as made:
            assert labels.apply_list(tab.study, listing) == len(rows)
        # Files are deleted one by one, but only after the commit.
        return sum(each["sql"].startswith("SELECT") and "clips_loosefile" not in each["sql"] for each in made)

    assert queries("ab") == queries("cdefgh")


def test_a_list_that_is_too_long_is_refused_whole(undecoded):
    (tab := Tab()).add("a")
    rows = [f"a,x,bot,{start}" for start in range(labels.MAX_LISTED + 1)]
    text = "\n".join(["file,player1,player1_kind,start", *rows])
    said = tab.post("list", file=SimpleUploadedFile("list.csv", text.encode()))
    assert said == "The list has 501 rows, and the limit here is 500. Split it."
    assert "up to 500 rows" in tab.answer.text and not tab.study.videos.get().players


def test_a_pilots_votes_on_a_clip_that_goes_are_kept_and_do_not_count(undecoded, tmp_path):
    tab = labelled()
    judge = making.participant(lifecycle.start_pilot(tab.study), pilot=True)
    for clip in tab.study.clips.all():
        making.vote(clip, "human", judge)
    tab.save(a={"start": "1"})
    tab.post("remove", selected=tab.codes("b"))
    assert standings.refresh(tab.study).results["crowd"]["votes"] == 1
    assert [row["excluded"] for row in table(tab.study, tmp_path, "excluded_votes.csv")] == [
        CUT_AGAIN,
        REMOVED,
    ]
    assert len(all_stored() - kept()) == len(tab.shown()) == 2


def test_a_correction_is_rescored_and_recorded(undecoded, tmp_path):
    tab = labelled()
    study = lifecycle.open_study(tab.study)
    for name, verdict in (("a", "human"), ("b", "bot"), ("c", "human")):
        making.vote(tab.video(name).clips.get(), verdict)
    first = publishing.publish(study := lifecycle.close_study(study))
    assert "with a reason" in tab.save(c="Cy human")
    assert "number of players" in tab.save(c={"player2": "x", "player2_kind": "bot"}, reason="Two")
    assert tab.save(c="Cy human", reason="Files were <swapped>") == "Saved 1 video."
    second = publishing.publish(study)
    [refreshed] = standings.refresh_due()
    plain = [
        each["entrants"][0]["tpa"]["plain"] for each in (first.results, second.results, refreshed.results)
    ]
    assert plain == [0.5, 0, 0] and "corrections" not in first.results
    page, code = publishing.page(second), tab.video("c").clips.get().code
    assert (
        "1 video labelled as the bot rusher became a person. The reason: “Files were &lt;swapped&gt;”" in page
    )
    assert "Cy" not in second.document and code not in second.document
    assert [[*row.values()][1:] for row in table(study, tmp_path, "corrections.csv")] == [
        [code, "player1", "rusher", "Cy", "Files were <swapped>"],
        [code, "player1_kind", "bot", "human", "Files were <swapped>"],
    ]


def test_a_correction_that_puts_one_bot_on_both_sides_of_a_choice_excludes_it(undecoded, tmp_path):
    tab = labelled('judging.question = "choice"')
    assert "one player each" in tab.save(a={"player2": "x", "player2_kind": "bot"})
    tab.save(c="camper bot")
    study = lifecycle.open_study(tab.study)
    a, b, c = (tab.video(name).clips.get() for name in "abc")
    for other in (a, c):
        making.vote(b, "first", second=other)
    tab.save(c="rusher bot", reason="One bot")
    assert standings.refresh(study).results["ranking"]["choices"] == 1
    [row] = table(study, tmp_path, "excluded_choices.csv")
    assert "both sides" in row["excluded"] and Ballot.objects.count() == 2


def test_an_open_study_keeps_a_new_original_only_until_it_is_converted(undecoded):
    tab = labelled()
    lifecycle.open_study(tab.study)
    tab.add("d", "e")
    assert tab.save(d="Dee human") == "Saved 1 video." and not tab.study.corrections.exists()
    originals.discard_originals()
    assert kept() == {tab.video("e").original.name, tab.video("e").frame.name}
    lifecycle.close_study(tab.study)
    originals.discard_originals()
    assert not kept() and tab.study.videos.count() == len(tab.shown()) == 4


def test_a_withdrawal_erases_a_video_that_names_the_participant(undecoded):
    tab = labelled()
    person = making.participant(tab.study)
    tab.save(a=f"{person.name} human")
    gone = {tab.video("a").original.name, tab.video("a").frame.name, tab.video("a").clips.get().video.name}
    withdraw(person)
    assert not gone & all_stored() and tab.entrants() == {"rusher": "bot"} and tab.study.videos.count() == 2


def test_clips_of_an_earlier_release_get_rows_whose_labels_can_change(undecoded):
    tab = labelled(TWO_CUTS)
    tab.study.videos.all().delete()
    import_module("clips.migrations.0011_earlier_videos").list_earlier_videos(apps, None)
    assert [each.clips.count() for each in tab.study.videos.all()] == [2, 2, 2]
    tab.save(c="rails control")
    assert tab.shown()[4:] == [("c", "rails", "control")] * 2
    assert "original was not kept" in tab.save(c={"start": "1"})
    assert "was not kept" in tab.frame((0, 0, 5, 5)) and Clip.objects.count() == 6


def test_a_player_whom_imported_votes_name_keeps_their_kind_and_their_place(undecoded, tmp_path):
    tab = labelled()
    (tmp_path / "votes.csv").write_text("judge,clip,player1,player1_kind,verdict\nj,c,rusher,bot,human")
    import_votes(tab.study, tmp_path / "votes.csv")
    assert "a bot in the study's imported tables" in tab.save(b="rusher control", c="rusher control")
    tab.post("remove", selected=tab.codes("a", "b", "c"))
    assert tab.entrants() == {"rusher": "bot"} and not all_stored()


def test_a_crop_that_is_saved_during_a_conversion_is_not_missed(undecoded, monkeypatch):
    (tab := Tab()).add("a")
    tab.save(a="Ann human", work=False)
    convert = originals.convert

    def overtaken(*given):
        lifecycle.change_settings(tab.study, {"clips.masks": [[0, 0, 0.5, 0.5]]})
        return convert(*given)

    monkeypatch.setattr(originals, "convert", overtaken)
    tab.work()
    assert not tab.study.clips.exists()
    tab.work()
    assert tab.study.clips.get().video.read() == b"0.0 2 ((0.0, 0.0, 0.5, 0.5),)" and len(all_stored()) == 3


def test_a_worker_converts_what_a_killed_process_had_only_taken_down(undecoded, monkeypatch):
    tab = labelled()
    monkeypatch.setattr("studies.turns._FEW", 1)
    with monkeypatch.context() as killed:
        killed.setattr("django.db.transaction.on_commit", lambda call, **_: None)
        lifecycle.change_settings(tab.study, {"clips.crop": [0, 0, 0.5, 1]})
    assert not tab.shown() and lacking(tab.study) == ["3 videos are being converted."]
    originals.convert_forgotten()
    tab.work()
    assert len(tab.shown()) == 3 and not lacking(tab.study)
    assert tab.save(a="Bo human", b="rails control", c="rails control") == "Saved 3 videos."
    assert tab.entrants() == {"Bo": "human", "rails": "control"}


def test_a_change_to_a_forced_choice_checks_the_videos_and_pools_them(undecoded):
    tab = labelled()
    tab.save(a={"group": "hills"}, b={"player2": "x", "player2_kind": "bot"})
    with pytest.raises(InputError, match="one player each"):
        lifecycle.change_settings(tab.study, {"judging.question": "choice"})
    tab.save(b={"player2": "", "player2_kind": ""})
    lifecycle.change_settings(tab.study, {"judging.question": "choice"})
    tab.work()
    assert tab.video("a").clips.get().pool == "hills"
