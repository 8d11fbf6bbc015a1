"""Why a bot passes or does not, wherever that is shown. Every vote here is made up."""

import re
from itertools import combinations, product
from xml.etree import ElementTree

import pytest

from humanness.scoring.report.page import report_html
from humanness.scoring.report.pass_chart import MOST_CHARTS, pass_chart
from humanness.scoring.report.reasons import reason_for, the_line
from humanness.scoring.report.small_figures import WIDTH, text_width
from humanness.scoring.report.terminal import results_text
from judging.publishing import badge
from studies.models import Study
from tests import making
from tests.judging.outcomes import LONG, lenient, people, picked, results, steady_people, store, votes
from tests.judging.test_headlines import FEW, RAILS, text

MANY = {"count": 1000, "judges": 100, "matches": 100}


def study(share, *, name="ace", others=RAILS, persons=20, size=MANY, **method):
    """People score 70%, so the margin asks for 60%."""
    return results(votes(name, share, **size), others, people(number=persons), **method)


CASES = {
    "passes": (lambda: study(0.8), "passes", "Clearly above", "80.0%, 20 points above the line at 60.0%"),
    "passes for all its tries": (
        lambda: study(0.9, tries={"ace": 5}),
        "passes",
        "Clearly",
        "author's 5 builds",
    ),
    "margin": (lambda: study(0.3), "fails", "Too far below people", "40 points below people.*at most 10"),
    "reach": (
        lambda: study(0.31, margin=0.5),
        "fails",
        "Too near the floor",
        "only 40% of the way.*needs 82%",
    ),
    "its own floor": (
        lambda: study(0.3, others=[], margin=0.5),
        "fails",
        "lack of a control",
        "itself the floor.*Add a control",
    ),
    "another bot is the floor": (
        lambda: results(votes("ace", 0.56), votes("bob", 0.2), steady_people(), margin=0.4),
        "undecided",
        "lack of a control",
        "the floor is “bob”.*Add a control.*Otherwise",
    ),
    "no control would help": (lambda: study(0.3, others=[]), "fails", "Too far below", "seem more human"),
    "more votes": (
        lambda: results(votes("ace", 0.66), RAILS, steady_people()),
        "undecided",
        "times the votes",
        r"either side.*about [\d.]+ times as many.*a pass\.",
    ),
    "heading for a fail": (
        lambda: results(votes("ace", 0.54), RAILS, steady_people()),
        "undecided",
        "times the votes",
        r"a fail\.",
    ),
    "more people": (lambda: study(0.67), "undecided", "more people", "about people's own score.*20 people"),
    "too near": (lambda: study(0.602), "undecided", "Too near the line", "any practical study"),
    "on the line": (lambda: study(0.6), "undecided", "Too near the line", "right on the line"),
    "tries": (lambda: study(0.8, tries={"ace": 900}), "undecided", "900 tries", "only build.*times as many"),
    "running": (
        lambda: study(0.8, running=True),
        "undecided",
        "Closing the study",
        "probably make it a pass",
    ),
    "lenient": (lenient, "undecided", "Lenient judges", "more lenient than the rest.*whole gap.*same crowd"),
    "no baseline": (lambda: study(0.8, persons=0), "untested", "No score for people", "at least 5 people"),
    "few people": (lambda: study(0.8, persons=2), "untested", "Too little on people", "At least 5 people"),
    "few votes": (lambda: study(0.5, size=FEW), "untested", "Too few votes", "4 judges and 2 matches"),
    "a missing part": (
        lambda: study(0.8, weight=0.5),
        "untested",
        "No overall score",
        "needs votes from live play. Real people have no overall score",
    ),
    "unreliable": (lambda: study(0.8, flags={"ace": "unreliable"}), "untested", "Failed in", "Enter a build"),
    "mix": (
        lambda: study(0.8, flags={"ace": "incomplete_mix"}),
        "untested",
        "Awaiting clips",
        "kinds of clip",
    ),
    "unranked": (lambda: study(0.8, flags={"ace": None}), "untested", "Unranked", "kept out of the ranks"),
    "guessing": (lambda: study(0.7, others=[]), "untested", "no skill", "judges who guess.*control"),
}


def subject(made):
    return next(bot for bot in made["entrants"] if bot["name"] in ("ace", "late"))


@pytest.mark.parametrize("case", CASES)
def test_each_case_has_its_reason(case):
    make, outcome, gist, words = CASES[case]
    made = make()
    reason = reason_for(made, subject(made))
    assert reason.outcome == outcome and gist in reason.gist, reason
    assert re.search(words, f"{reason.why} {reason.remedy}"), reason
    assert bool(reason.remedy) == (outcome != "passes")
    assert bool(pass_chart(made, subject(made))) == (outcome != "untested")


@pytest.mark.parametrize(("flag", "caveat"), [("awaiting_review", "review"), ("bloc", "favour")])
def test_a_pass_in_doubt_is_never_given_without_its_caveat(flag, caveat):
    made = study(0.8)
    subject(made)["flags"] = [flag]
    reason = reason_for(made, subject(made))
    assert reason.outcome == "passes" and caveat in reason.gist and caveat in reason.why
    assert ("favour" in reason.why + reason.gist) == (flag == "bloc")


def with_a_build(made, settings=""):
    """A study with these results, the page of the build that is their subject, and its author's client."""
    opened = making.study(settings)
    author = making.user("author", opened)
    page = making.build(opened, author, name=subject(made)["name"]).get_absolute_url()
    store(opened, made)
    return page, making.signed_in(author)


@pytest.mark.django_db
def test_every_place_gives_the_same_words_and_chart():
    page, client = with_a_build(made := lenient())
    reason, chart = reason_for(made, subject(made)), pass_chart(made, subject(made))
    pages = [client.get(path).text for path in (page, "/s/test/standings/", "/s/test/leaderboard/1/")]
    pages.append(report_html(made))
    for shown in [*pages, results_text(made)]:
        words = text(shown)
        assert all(each in words for each in (reason.gist, reason.why, reason.remedy, the_line(made)))
        assert "adjusted" in words.lower() and "uneven" in words.lower()
    assert all(chart.svg.removeprefix("<svg") in shown and chart.description in shown for shown in pages)
    assert "40.0% not sure" in text(pages[1])
    assert "undecided" in badge(subject(made))


@pytest.mark.django_db
def test_a_private_studys_author_learns_nothing_from_others_scores():
    page, client = with_a_build(made := lenient(), "standings.public = false")
    before = text(client.get(page).text)
    assert "does not say while the standings are private" in before
    own = subject(made)
    for share in (own["humanness"], own["tpa"]):
        share |= {"adjusted": None, "rank": 9, "rank_low": 9, "rank_high": 9}
    own |= {"pass_test": None, "passes": None, "flags": []}
    made |= {"entrants": [own], "baseline": dict.fromkeys(made["baseline"]), "floor": None}
    store(Study.objects.get(), made)
    assert text(client.get(page).text) == before


@pytest.mark.django_db
@pytest.mark.parametrize(
    "make",
    [lambda: study(0.62, version=1), lambda: results(waiting=["ace"], picks=picked("ace"), running=True)],
)
def test_method_1_and_picks_say_nothing_of_method_2(make):
    page, client = with_a_build(made := make())
    pages = [client.get(path).text for path in (page, "/s/test/standings/", "/s/test/leaderboard/1/")]
    for shown in [*pages, report_html(made), results_text(made)]:
        assert not re.search(
            r"floor|undecided|not tested|adjusted s|running|line to clear", text(shown).lower()
        )


def test_the_methods_paragraph_states_what_was_used():
    words = text(report_html(study(0.9, tries={"ace": 3}, running=True)))
    assert "w²" in report_html(study(0.9, weights="attention"))
    for phrase in (
        "0.82 × baseline − 0.18 × floor",
        "“rails”",
        "at most 3",
        "equal weight for each",
        "all looks",
    ):
        assert phrase in words.partition("Methods")[2]
    assert "These are running intervals" in words.partition("Terms")[2]


def test_no_label_meets_another_or_leaves_the_chart():
    made = study(0.8)
    bot = subject(made)
    for name, floor, line, person, own in product(
        [LONG, "W" * 30, "<&>"], [0, 0.5, 1], [-0.45, 0, 0.5, 1], [0, 0.51, 1], [0, 1]
    ):
        made["floor"]["value"], made["baseline"]["humanness"]["value"] = floor, person
        bot["name"], bot["humanness"]["value"] = name, own
        bot["pass_test"] |= {"line": line, "low": own - 0.3, "high": own + 0.3}
        shapes = list(ElementTree.fromstring(pass_chart(made, bot).svg))
        boxes = []
        for label in (shape for shape in shapes if shape.text):
            width = text_width(label.text) * (0.9 if label.get("class") == "soft" else 1)
            left = (
                float(label.get("x"))
                - width * {"start": 0, "middle": 0.5, "end": 1}[label.get("text-anchor")]
            )
            boxes.append((left, left + width, float(label.get("y"))))
        assert all(left > -0.1 and right < WIDTH + 0.1 for left, right, _ in boxes), boxes
        assert not any(
            a[0] < b[1] and b[0] < a[1] and abs(a[2] - b[2]) < 12 for a, b in combinations(boxes, 2)
        )
        points = [point for shape in shapes for point in shape.get("points", "").split()]
        assert all(0 <= float(point.split(",")[0]) <= WIDTH for point in points)


@pytest.mark.django_db
def test_sixty_bots_all_get_words_for_no_more_queries(client, django_assert_num_queries):
    opened = making.study()
    store(opened, results(*(votes(f"bot{n}", 0.3 + n / 100) for n in range(59)), RAILS, people()))
    with django_assert_num_queries(2):
        page = client.get("/s/test/standings/").text
    assert page.count('class="reason"') == 60 and page.count('class="sketch"') == MOST_CHARTS
    assert len(page.partition('id="why"')[2].partition("</section>")[0]) < 70_000
