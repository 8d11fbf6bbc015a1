import io
import re
from base64 import b64decode

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from matplotlib import font_manager
from pypdf import PdfReader

from humanness.scoring.report import pdf
from humanness.scoring.report.figures import score_plot
from humanness.scoring.report.markup import Page
from humanness.scoring.report.ranking import wins_plot
from humanness.scoring.report.small_figures import _LOOKS, Picture, Sketch
from humanness.scoring.report.text_table import TextTable
from tests.judging.outcomes import every_choice, results, votes

NAMES = [r"$\nope$ 50% a_b", "=<b>Zoë Привет"]
RARE = "\U000f5a5a"  # for private use, so that no installed font has it


def plot(names):
    return score_plot(results(*(votes(name, 0.5) for name in names)), "tpa").picture()


def sketch(names):
    drawn = Sketch(100)
    for n, look in enumerate(_LOOKS):
        drawn.mark(look, (10 + 15 * n, 80), ("circle", "square")[n % 2], 5)
    for n, name in enumerate(names):
        drawn.text(("ink", "name")[n], (0, 10 + 20 * n), name)
    return Picture("Names", "", drawn.svg())


def read(content):
    [page] = PdfReader(io.BytesIO(content), strict=True).pages
    return page


@pytest.mark.parametrize("draw", [plot, sketch])
def test_a_figure_is_a_repeatable_vector_pdf_with_users_text_in_embedded_fonts(draw):
    (page := Page()).figure(draw(NAMES))
    content = b64decode(re.search(r'download="figure-1.pdf" href="[^,]*,([^"]*)', page.html(""))[1])
    assert "boxes" not in page.html("")
    sheet = read(content)
    assert all(name.replace(" ", "") in sheet.extract_text().replace(" ", "") for name in NAMES)
    assert not sheet.images
    fonts = sheet["/Resources"]["/Font"].values()
    assert all("/FontFile2" in font["/DescendantFonts"][0]["/FontDescriptor"] for font in fonts)
    assert b"Date" not in content and pdf.pdf_of(draw(NAMES)).content == content


def test_a_heat_map_is_drawn_without_pixels():
    content = pdf.pdf_of(wins_plot(every_choice()["ranking"]).picture()).content
    assert b"/Subtype /Image" not in content and "Row chosen" in read(content).extract_text()


def test_a_letter_that_no_font_has_is_named_beside_the_link():
    (page := Page()).figure(sketch([f"bot {RARE}"]))
    assert f"The PDF shows boxes for {RARE}," in page.html("")


def test_another_installed_font_draws_what_ours_lacks(tmp_path, monkeypatch):
    """It has PostScript outlines, as the usual fonts for Chinese do."""
    letter, pen = chr(ord(RARE) + 1), T2CharStringPen(900, None)
    pen.moveTo((0, 0))
    for point in [(800, 0), (400, 700)]:
        pen.lineTo(point)
    pen.closePath()
    font = FontBuilder(1000, isTTF=False)
    font.setupGlyphOrder(glyphs := [".notdef", "rare"])
    font.setupCharacterMap({ord(letter): "rare"})
    font.setupCFF("Rare", {"FamilyName": "Rare"}, dict.fromkeys(glyphs, pen.getCharString()), {})
    font.setupHorizontalMetrics(dict.fromkeys(glyphs, (900, 0)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Rare", "styleName": "Regular"})
    font.setupOS2()
    font.setupPost()
    font.save(tmp_path / "rare.otf")
    monkeypatch.setattr(font_manager.fontManager, "ttflist", [*font_manager.fontManager.ttflist])
    font_manager.fontManager.addfont(tmp_path / "rare.otf")
    monkeypatch.setattr(pdf, "_installed", pdf._installed.__wrapped__)
    made, without = pdf.pdf_of(sketch([letter])), pdf.pdf_of(sketch([""]))
    assert not made.missing and b"/FontFile" not in made.content
    assert len(read(made.content).get_contents().get_data()) > len(
        read(without.content).get_contents().get_data()
    )


def test_latex_sets_users_text_as_it_was_typed_or_says_what_it_needs():
    def latex(name):
        return TextTable("Bots", ["Name", "Score"], [[name, "1"]]).as_latex()

    assert r"a-{}-b '{}'c{\ttfamily\char34} Zoë & 1" in latex("a--b ''c\" Zoe\u0308")
    assert "XeLaTeX" not in latex("Zoë α") and "{lr}" in latex("Zoë")
    assert "XeLaTeX" in latex("Привет") and r"\tracinglostchars=3" in latex("机器人")
    assert r"{p{0.3\linewidth}r}" in latex("A long question " * 3)
    assert "resizebox" not in latex("Zoë")
    wide = TextTable("Bots", ["Name", *["Score"] * 9], []).as_latex()
    assert "{booktabs,graphicx}" in wide and r"\resizebox" in wide and r"\end{tabular}}" in wide
