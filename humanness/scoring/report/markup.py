"""The HTML of a report's parts: text, figures and tables, with their downloads."""

import re
from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

from humanness.scoring.errors import listing
from humanness.scoring.report.small_figures import Picture
from humanness.scoring.report.text_table import TextTable, one_line, with_stop

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


class Page:
    """Builds the body. Every text passes through `_text` here, and nowhere else is markup made from it."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._figures = self._tables = 0

    def html(self, title: str) -> str:
        body = "\n".join(self._parts)
        style = Path(__file__).with_name("page.css").read_text(encoding="utf-8")
        return (
            '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
            f'<link rel="icon" href="data:,">\n<title>{_text(title)}</title>\n<style>\n{style}</style>\n</head>\n'
            f"<body>\n<main>\n{body}\n</main>\n</body>\n</html>\n"
        )

    def add(self, tag: str, text: str) -> None:
        self._parts.append(f"<{tag}>{_text(text)}</{tag}>")

    def bullets(self, heading: str, sentences: Sequence[str]) -> None:
        if sentences:
            self.add("h3", heading)
            self._parts.append(f"<ul>{''.join(f'<li>{_text(each)}</li>' for each in sentences)}</ul>")

    def definitions(self, terms: dict[str, str]) -> None:
        pairs = "".join(f"<dt>{_text(term)}</dt><dd>{_text(meaning)}</dd>" for term, meaning in terms.items())
        self._parts.append(f"<dl>{pairs}</dl>")

    def figure(self, picture: Picture) -> None:
        from humanness.scoring.report.pdf import pdf_of  # Matplotlib is slow to load

        self._figures += 1
        # Matplotlib numbers its groups from 1 in every figure, and ids must be unique in a page.
        inline = re.sub(r'<g id="[^"]*"', "<g", picture.svg)
        inline = inline.replace(
            "<svg", f'<svg role="img" aria-label="{_text(picture.description or picture.title)}"', 1
        )
        name, pdf = f"figure-{self._figures}", pdf_of(picture)
        links = [
            _download("PDF", f"{name}.pdf", "application/pdf", pdf.content),
            _download("SVG", f"{name}.svg", "image/svg+xml", picture.svg),
        ]
        if pdf.missing:
            lack = (
                f"The PDF shows boxes for {listing(pdf.missing)}, for want of a font on the machine that made "
                "this report. The SVG holds the text."
            )
            links.append(f'<span class="lack">{_text(lack)}</span>')
        self._parts.append(
            f"<figure>{inline}<figcaption><b>Figure {self._figures}. {_text(with_stop(picture.title))}</b> "
            f"{_text(picture.caption)} {' '.join(links)}</figcaption></figure>"
        )

    def figures(self, pictures: Iterable[Picture | None]) -> None:
        """Narrow ones, side by side where there is room."""
        self._parts.append('<div class="sketches">')
        for picture in filter(None, pictures):
            self.figure(picture)
        self._parts.append("</div>")

    def table(self, table: TextTable) -> None:
        self._tables += 1
        name = f"table-{self._tables}"

        def row(cells: list[str], tag: str) -> str:
            opening = [
                f'<{tag} class="label">' if n < table.labels else f"<{tag}>" for n in range(len(cells))
            ]
            marked = (f"{start}{_text(cell)}</{tag}>" for start, cell in zip(opening, cells, strict=True))
            return f"<tr>{''.join(marked)}</tr>"

        links = [
            _download("CSV", f"{name}.csv", "text/csv", "\ufeff" + table.as_csv()),  # Excel needs the mark.
            _download("LaTeX", f"{name}.tex", "application/x-tex", table.as_latex()),
        ]
        self._parts += [
            f'<p class="caption" id="{name}"><b>Table {self._tables}. {_text(with_stop(table.title))}</b> '
            f"{_text(table.caption)} {' '.join(links)}</p>",
            f'<div class="scroll" tabindex="0"><table aria-labelledby="{name}">',
            f"<thead>{row(table.header, 'th')}</thead><tbody>",
            *(row(cells, "td") for cells in table.rows),
            "</tbody></table></div>",
        ]


def _text(text: str) -> str:
    return escape(one_line(text))


def _download(label: str, name: str, media_type: str, content: str | bytes) -> str:
    data = b64encode(content.encode("utf-8", "replace") if isinstance(content, str) else content).decode()
    return f'<a class="download" download="{name}" href="data:{media_type};base64,{data}">{label}</a>'
