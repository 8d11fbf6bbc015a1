"""`humanness.analyse`."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from humanness.facade.outcome import (
    Columns,
    FilePath,
    Outcome,
    advice_in_keywords,
    column_hints,
    path_of,
    report_path,
    several,
    titled,
)
from humanness.scoring.errors import InputError
from humanness.scoring.groups import column_asked
from humanness.scoring.questionnaires.answers import read_answers
from humanness.scoring.questionnaires.document import Analysis, AnalysisBy, Means
from humanness.scoring.questionnaires.instruments import load_instrument
from humanness.scoring.questionnaires.participants import read_participants
from humanness.scoring.report.terminal import analysis_text
from humanness.scoring.tables.dataframes import TableOrPath, frame_of, source_of
from humanness.scoring.tables.files import Source
from humanness.scoring.tables.reading import Hints
from humanness.scoring.votes.method import LATEST, check_version

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from humanness.scoring.report.sections import Section


def _floats(*names: str) -> dict[str, str]:
    return dict.fromkeys(names, "float64")


def _mean_rows(column: str, means: Means) -> list[dict[str, object]]:
    return [
        {column: label, "opponent": opponent or None, **mean}
        for label, by_opponent in means.items()
        for opponent, mean in by_opponent.items()
    ]


class Ratings(Outcome[Analysis]):
    """What `humanness.analyse` returns. Printing it shows what the command shows, and `to_dict` holds every test."""

    def _means(self, rows: list[dict[str, object]], *leading: str) -> pd.DataFrame:
        columns = {
            **dict.fromkeys(leading, str),
            "opponent": object,
            "n": "int64",
            **_floats("mean", "low", "high"),
        }
        if "clip_ratings" in self._document:
            columns |= dict.fromkeys(("judges", "clips", "matches"), "Int64") | {"provisional": "boolean"}
        return frame_of(rows, columns)

    @property
    def scales(self) -> pd.DataFrame:
        """The mean of each scale for each opponent, with a 95% interval."""
        return self._means(_mean_rows("scale", self._document["scales"]), "scale")

    @property
    def items(self) -> pd.DataFrame:
        """The same for each item. One that is about no opponent, such as age, has none."""
        return self._means(_mean_rows("item", self._document["items"]), "item")

    @property
    def anova(self) -> pd.DataFrame:
        """Each effect of each scale's repeated-measures ANOVA. `p_corrected` is Greenhouse and Geisser's."""
        rows = [
            {"scale": label, "effect": name, **effect, "df1": effect["df"][0], "df2": effect["df"][1]}
            for label, anova in self._document["anova"].items()
            for name, effect in anova["effects"].items()
            if effect
        ]
        figures = _floats("f", "df1", "df2", "p", "epsilon", "p_corrected", "partial_eta_squared")
        return frame_of(rows, {"scale": str, "effect": str, **figures})

    @property
    def differences(self) -> pd.DataFrame:
        """`first` less `second` on each scale, with a 95% interval: from the mixed model, unless clips were rated."""
        found = {label: model["differences"] for label, model in self._document["mixed_models"].items()}
        if clips := self._document.get("clip_ratings"):
            found = clips["differences"]
        rows = [{"scale": label, **difference} for label, gaps in found.items() for difference in gaps]
        figures = _floats("estimate", "se", "low", "high", "p", "p_holm")
        return frame_of(rows, {"scale": str, "first": str, "second": str, **figures})

    @property
    def groups(self) -> pd.DataFrame:
        """The means in each `group` of `by`. `of` says whether `label` is that of a "scale" or of an "item"."""
        by: AnalysisBy = self._by()
        rows = [
            {"group": group["name"], "of": of, **row}
            for group in by["groups"]
            for of, means in (("scale", group["results"]["scales"]), ("item", group["results"]["items"]))
            for row in _mean_rows("label", means)
        ]
        return self._means(rows, "group", "of", "label")

    @property
    def group_differences(self) -> pd.DataFrame:
        """Each mean in the group `first` less that in `second`, with a 95% interval."""
        rows = [{**gap, "opponent": gap["opponent"] or None} for gap in self._by()["differences"]]
        labels = {"of": str, "label": str, "opponent": object, "first": str, "second": str}
        return frame_of(rows, {**labels, **_floats("estimate", "se", "low", "high", "p")})

    def plot(self) -> "Figure":
        """The scales' means with their intervals or, without scales, the report's first figure."""
        from humanness.scoring.report.figures import analysis_plots

        if not (plot := next(analysis_plots(self._document), None)):
            raise InputError(
                "There is nothing to plot: the table holds no ratings of opponents and no choices."
            )
        return plot.figure

    def __repr__(self) -> str:
        return analysis_text(self._document)


def analyse(
    answers: TableOrPath,
    *,
    instrument: FilePath | None = None,
    participants: "TableOrPath | None" = None,
    finished_only: bool = False,
    method: int = LATEST,
    by: str | None = None,
    column: Columns | None = None,
    missing: Iterable[str | float] | float | None = None,
    grid_rows: str | None = None,
    report: FilePath | None = None,
) -> Ratings:
    """Analyse questionnaire answers: how each opponent was rated, and whether the opponents differ.

    A scale's score is the mean of its items, after any reversal. Each opponent's mean has a t interval that allows
    for one person answering several times. Opponents are compared by a repeated-measures ANOVA, and by a mixed
    model with an intercept for each person. A test that does not fit the design is left out, and a note says why.

    A table with a column `clip` holds ratings of clips. Its means and differences allow for judges and for clips.

    Four people rate one bot 2, 3, 5 and 6. The mean is 4 and its standard error 0.913, so with t = 3.182 on three
    degrees of freedom the interval is 4 ± 2.905:

    >>> import pandas as pd
    >>> answers = pd.DataFrame({"judge": range(4), "opponent": "mirror", "humanness": [2, 3, 5, 6]})
    >>> analyse(answers).items[["mean", "low", "high"]].round(3).values.tolist()
    [[4.0, 1.095, 6.905]]

    Args:
        answers: A long or wide table: a DataFrame, which is left unchanged, or the path of a CSV, TSV or xlsx file.
        instrument: "soni-hingston", "van-ham", "olofsson-andersson", "bunting", or the path of a TOML file.
        participants: A table with one row for each judge: experience, wins, finished and more.
        finished_only: Keep only the people who finished.
        method: 2 fits the mixed model to each person's mean for each opponent. 1 gives what release 0.1.0 gave.
        by: A column of either table, such as a condition. Each group is analysed too, and the groups are compared.
        column: Other names for the table's columns, as in {"Rater": "judge"}. None as a name leaves one out.
        missing: Values that stand for no answer, such as -99.
        grid_rows: "opponents" or "items": what the rows of a survey's grid are, where the table does not show it.
        report: An HTML file to write, with figures, tables and a methods paragraph.

    Raises:
        InputError: A table or an option is wrong. The message names the cause and, in a table, the cell.
    """
    with advice_in_keywords():
        check_version(method)
        hints = Hints(column_hints(column), several(missing), (grid_rows or "").strip().lower())
        source = source_of(answers, "answers")
        listed = None if participants is None else source_of(participants, "participants")
        named = path_of(instrument, "instrument") if instrument else None
        path = report_path(report, [source, listed, named])
        grouper = column_asked(by)
        loaded = load_instrument(named) if named else None
        table = read_answers(source, loaded, hints, clips=method > 1, by=grouper)
        people = read_participants(listed, hints.missing, grouper) if listed else None
        # Only now, so that a bad table is refused without waiting for SciPy's statistics.
        from humanness.scoring.questionnaires import analysis, by_group

        analysed = analysis.analyse(table, people, finished_only=finished_only, method=method)
        if grouper:
            analysed["by"] = by_group.analyse_by(table, grouper, analysed, people, listed)
        reading = table.reading.sentences()
        if path:
            from humanness.scoring.report.participant_tables import participants_file_section

            who = [participants_file_section(listed, hints.missing, loaded)] if listed else []
            _report(path, analysed, source, table.warnings, reading, who)
    return Ratings(analysed, reading, table.warnings)


def _report(
    path: Path,
    analysed: Analysis,
    source: Source,
    warnings: list[str],
    reading: list[str],
    more: "list[Section]",
) -> None:
    from humanness.scoring.report.page import report_html, save_report
    from humanness.scoring.report.sections import analysis_by_section, ratings_section

    of_clips = "clip_ratings" in analysed
    sections = [ratings_section(analysed)] if of_clips else []
    sections += [analysis_by_section(analysed["by"])] if "by" in analysed else []
    html = report_html(
        analysis=None if of_clips else analysed,
        sections=[*sections, *more],
        title=titled("Ratings" if of_clips else "Questionnaires", source),
        excluded=[(each["who"], each["reason"]) for each in analysed["excluded"]],
        warnings=warnings,
        reading=reading,
    )
    save_report(path, html)
