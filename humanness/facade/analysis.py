"""`humanness.analyse`."""

from collections.abc import Iterable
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
from humanness.scoring.questionnaires.answers import read_answers
from humanness.scoring.questionnaires.document import Analysis, Means
from humanness.scoring.questionnaires.instruments import load_instrument
from humanness.scoring.questionnaires.participants import read_participants
from humanness.scoring.report.terminal import analysis_text
from humanness.scoring.tables.dataframes import TableOrPath, frame_of, source_of
from humanness.scoring.tables.reading import Hints
from humanness.scoring.votes.method import LATEST, check_version

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def _floats(*names: str) -> dict[str, str]:
    return dict.fromkeys(names, "float64")


def _means(column: str, means: Means) -> pd.DataFrame:
    rows = [
        {column: label, "opponent": opponent or None, **mean}
        for label, by_opponent in means.items()
        for opponent, mean in by_opponent.items()
    ]
    return frame_of(rows, {column: str, "opponent": object, "n": "int64", **_floats("mean", "low", "high")})


class Ratings(Outcome[Analysis]):
    """What `humanness.analyse` returns. Printing it shows what the command shows, and `to_dict` holds every test."""

    @property
    def scales(self) -> pd.DataFrame:
        """The mean of each scale for each opponent, with a 95% interval."""
        return _means("scale", self._document["scales"])

    @property
    def items(self) -> pd.DataFrame:
        """The same for each item. One that is about no opponent, such as age, has none."""
        return _means("item", self._document["items"])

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
        """`first` less `second` on each scale, from the mixed model, with a 95% interval."""
        rows = [
            {"scale": label, **difference}
            for label, model in self._document["mixed_models"].items()
            for difference in model["differences"]
        ]
        figures = _floats("estimate", "se", "low", "high", "p", "p_holm")
        return frame_of(rows, {"scale": str, "first": str, "second": str, **figures})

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
    column: Columns | None = None,
    missing: Iterable[str | float] | float | None = None,
    grid_rows: str | None = None,
    report: FilePath | None = None,
) -> Ratings:
    """Analyse questionnaire answers: how each opponent was rated, and whether the opponents differ.

    A scale's score is the mean of its items, after any reversal. Each opponent's mean has a t interval that allows
    for one person answering several times. Opponents are compared by a repeated-measures ANOVA, and by a mixed
    model with an intercept for each person. A test that does not fit the design is left out, and a note says why.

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
        table = read_answers(source, load_instrument(named) if named else None, hints, clips=method > 1)
        people = read_participants(listed, hints.missing) if listed else None
        # Only now, so that a bad table is refused without waiting for SciPy's statistics.
        from humanness.scoring.questionnaires import analysis

        analysed = analysis.analyse(table, people, finished_only=finished_only, method=method)
        reading = table.reading.sentences()
        if path:
            from humanness.scoring.report.page import report_html, save_report

            title = titled("Questionnaires", source)
            save_report(
                path, report_html(analysis=analysed, title=title, warnings=table.warnings, reading=reading)
            )
    return Ratings(analysed, reading, table.warnings)
