import csv
import errno
import io
from base64 import b64decode
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

from humanness.scoring.errors import InputError
from humanness.scoring.questionnaires.analysis import analyse
from humanness.scoring.questionnaires.answers import answers_from_rows
from humanness.scoring.report.page import report_html, save_report
from humanness.scoring.votes.method import Method
from humanness.scoring.votes.results import score
from humanness.scoring.votes.table import votes_from_rows

NAMES = ["<script>alert(1)</script>", "=1+1", r"$\nope$ 50% a_b&c"]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.addresses, self.downloads, self.text = set(), [], {}, ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        self.tags.add(tag)
        self.addresses += [value for key, value in attrs.items() if key.endswith(("href", "src"))]
        if "download" in attrs and not attrs["download"].endswith(".pdf"):
            self.downloads[attrs["download"]] = b64decode(attrs["href"].partition(",")[2]).decode("utf-8-sig")

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def page():
    cases = [(name, j, (j + n) % 3) for n, name in enumerate(NAMES) for j in range(6)]
    votes = votes_from_rows(
        {
            "judge": str(j),
            "clip": f"{name}{j}",
            "player1": name,
            "player1_kind": "bot",
            "verdict": "human" if x else "bot",
        }
        for name, j, x in cases
    )
    answers = answers_from_rows(
        {"judge": str(j), "opponent": name, "item": "fun", "value": str(x)} for name, j, x in cases
    )
    results = score(votes, Method(judge_weights="attention"))
    extras = {"excluded": [("<img src=x>", "Too fast")], "protocol": ["Clips ran <b>20 s</b>."]}
    return Page(report_html(results, analyse(answers), title="</title><i>", **extras))


def test_it_asks_for_nothing_outside(page):
    assert page.addresses and all(address.startswith(("data:", "#")) for address in page.addresses)


def test_users_text_stays_text_in_the_page(page):
    assert not page.tags & {"script", "img", "i"}
    assert all(text in page.text for text in [*NAMES, "<img src=x>", "Clips ran <b>20 s</b>."])


def test_users_text_stays_text_in_the_downloads(page):
    assert set(NAMES) < set(ElementTree.fromstring(page.downloads["figure-1.svg"]).itertext())
    rows = list(csv.DictReader(io.StringIO(page.downloads["table-1.csv"])))
    assert {row["Entrant"] for row in rows} == {NAMES[0], "'=1+1", NAMES[2]}
    assert {row["Plain %"] for row in rows} == {"66.67"}
    assert r"\$\textbackslash{}nope\$ 50\% a\_b\&c & " in page.downloads["table-1.tex"]


def test_the_methods_describe_what_was_done(page):
    methods = page.text.rpartition("Methods")[2].partition("Terms")[0]
    for fact in (
        "18 verdicts by 6 judges, on 3 bots",
        "attentive",
        "Greenhouse",
        "We excluded 1 participant",
    ):
        assert fact in methods
    assert "FPA" not in methods and "baseline" not in methods


def test_an_empty_study_has_a_report():
    results = score(votes_from_rows([]), Method(), roster={"a": "bot"})
    assert "No verdicts were collected" in report_html(results, analyse(answers_from_rows([])))


def test_many_who_share_a_reason_take_one_row():
    html = report_html(excluded=[("ann", "Slept"), *((f"j{n}", "A script") for n in range(30))])
    assert html.count(">A script<") == html.count(">Slept<") == 1
    assert "30 participants: j0, j1," in html and "We excluded 31 participants" in html


def test_a_full_disk_leaves_an_earlier_report_whole(tmp_path, monkeypatch):
    def half(path, text, **_):
        path.write_bytes(text[:2].encode())
        raise OSError(errno.ENOSPC, "No space left on device")

    for text in ("first", "second"):
        save_report(report := tmp_path / "report.html", text)
    monkeypatch.setattr(type(report), "write_text", half)
    with pytest.raises(InputError, match="No space left"):
        save_report(report, "third")
    assert (report.read_text(), list(tmp_path.iterdir())) == ("second", [report])
