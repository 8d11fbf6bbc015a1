"""An analysis as tables to read."""

from humanness.scoring.questionnaires.document import Analysis, Coefficient, FTest, Means
from humanness.scoring.report.rating_tables import EVERYONE, rating_tables, ratings_sentence
from humanness.scoring.report.result_tables import counted
from humanness.scoring.report.text_table import TextTable, decimal, p_value, percent, span

_OUTCOMES = {"believability": "Believability", "accuracy": "Accuracy", "wins": "Share of games won"}


def analysis_tables(analysis: Analysis) -> list[TextTable]:
    """Every table that has a row, in the order of a results section."""
    if "clip_ratings" in analysis:
        others = [build(analysis) for build in (_choices, _orders, _counts)]
        return [table for table in (*rating_tables(analysis), *others) if table.rows]
    builders = (_scales, _items, _anova, _models, _model_differences, _choices, _orders, _counts)
    tables = [build(analysis) for build in (*builders, _correlations, _regressions, _completion)]
    return [table for table in tables if table.rows]


def design_sentence(analysis: Analysis) -> str:
    if "clip_ratings" in analysis:
        return ratings_sentence(analysis)
    design = {
        "within": ", in a design where people met several opponents",
        "between": ", in a design where each person met one opponent",
        "single": "",
    }[analysis["design"]]
    people = counted(analysis["people"], "person", "people")
    return f"{people} gave {counted(analysis['answers'], 'answer')}{design}."


def own_items(analysis: Analysis) -> Means:
    """The means of items, without those that a scale of the same name only repeats."""
    return {
        label: means for label, means in analysis["items"].items() if analysis["scales"].get(label) != means
    }


def _mean_rows(analysis: Analysis, means: Means) -> list[list[str]]:
    return [
        [label, opponent or EVERYONE, str(mean["n"]), decimal(mean["mean"]), span(mean)]
        for label, by_opponent in means.items()
        for opponent in [*analysis["opponents"], ""]
        if (mean := by_opponent.get(opponent))
    ]


def _scales(analysis: Analysis) -> TextTable:
    header = ["Scale", "Opponent", "n", "Mean", "95% interval"]
    rows = _mean_rows(analysis, analysis["scales"])
    if any(alpha is not None for alpha in analysis["alpha"].values()):
        header, rows = [*header, "α"], [[*row, decimal(analysis["alpha"][row[0]])] for row in rows]
    return TextTable("Scale means", header, rows, 2, "Intervals are clustered by person.")


def _items(analysis: Analysis) -> TextTable:
    rows = _mean_rows(analysis, own_items(analysis))
    caption = "As answered, before any reversal. For an order, the mean place."
    return TextTable("Item means", ["Item", "Opponent", "n", "Mean", "95% interval"], rows, 2, caption)


def _df(test: FTest) -> str:
    return "{}, {}".format(*test["df"])


def _anova(analysis: Analysis) -> TextTable:
    rows = [
        [
            *(label, name, str(anova["people"]), decimal(effect["f"]), _df(effect), p_value(effect["p"])),
            *(
                decimal(effect["epsilon"]),
                p_value(effect["p_corrected"]),
                decimal(effect["partial_eta_squared"]),
            ),
        ]
        for label, anova in analysis["anova"].items()
        for name, effect in anova["effects"].items()
        if effect
    ]
    header = ["Scale", "Effect", "People", "F", "df", "p", "ε", "Corrected p", "Partial η²"]
    return TextTable(
        "Repeated-measures ANOVA", header, rows, 2, "The correction is Greenhouse and Geisser's."
    )


def _models(analysis: Analysis) -> TextTable:
    rows = [
        [
            *(label, str(model["n"]), decimal(model["person_sd"]), decimal(model["residual_sd"])),
            *(decimal(model["f"]), _df(model), p_value(model["p"])),
        ]
        for label, model in analysis["mixed_models"].items()
    ]
    header = ["Scale", "n", "Person SD", "Residual SD", "F", "df", "p"]
    caption = "The effect of the opponent, with a random intercept a person."
    if "method" in analysis:
        caption += " Each of the n points is one person's mean for one opponent."
    return TextTable("Mixed models", header, rows, 1, caption)


def _estimate(term: Coefficient) -> list[str]:
    return [decimal(term["estimate"], 3), decimal(term["se"], 3), span(term), p_value(term["p"])]


def _model_differences(analysis: Analysis) -> TextTable:
    rows = [
        [label, gap["first"], gap["second"], *_estimate(gap), p_value(gap["p_holm"])]
        for label, model in analysis["mixed_models"].items()
        for gap in model["differences"]
    ]
    header = ["Scale", "First", "Second", "Difference", "SE", "95% interval", "p", "Holm p"]
    return TextTable("Differences in the mixed models", header, rows, 3, "First less second.")


def _choices(analysis: Analysis) -> TextTable:
    rows = [
        [
            *(label, name, str(option["count"]), percent(option["share"]), span(option, 100, 1)),
            *(percent(option["chance"]), decimal(test["chi2"], 3), str(test["df"]), p_value(test["p"])),
        ]
        for label, test in analysis["choices"].items()
        for name, option in test["options"].items()
    ]
    header = ["Item", "Choice", "People", "%", "95% interval", "Chance %", "χ²", "df", "p"]
    return TextTable("Final choices", header, rows, 2, "One test an item, against choosing at random.")


def _orders(analysis: Analysis) -> TextTable:
    rows = [
        [
            label,
            str(test["n"]),
            decimal(test["kendall_w"]),
            decimal(test["chi2"]),
            str(test["df"]),
            p_value(test["p"]),
        ]
        for label, test in analysis["orders"].items()
    ]
    return TextTable(
        "Orders", ["Item", "People", "Kendall's W", "χ²", "df", "p"], rows, 1, "Friedman's test."
    )


def _counts(analysis: Analysis) -> TextTable:
    clips = analysis.get("clip_ratings")
    rows = [
        [clips["items"][label]["text"] if clips else label, opponent or EVERYONE, option, str(count)]
        for label, by_opponent in analysis["counts"].items()
        for opponent, counts in by_opponent.items()
        for option, count in counts.items()
    ]
    return TextTable(
        "Other choices", ["Item", "Player" if clips else "Opponent", "Choice", "Answers"], rows, 3
    )


def _correlations(analysis: Analysis) -> TextTable:
    rows = [
        [
            *(each["opponent"] or EVERYONE, each["first"], each["second"]),
            *(str(each["n"]), decimal(each["r"]), p_value(each["p"])),
        ]
        for each in analysis["correlations"]
    ]
    caption = "Pearson's r, over each person's mean for each opponent."
    return TextTable(
        "Correlations between scales", ["Opponent", "First", "Second", "n", "r", "p"], rows, 3, caption
    )


def _regressions(analysis: Analysis) -> TextTable:
    rows = [
        [
            *(_OUTCOMES[outcome], name, str(fit["n"]), *_estimate(term)),
            *(decimal(fit["r"], 3), decimal(fit["adjusted_r_squared"])),
        ]
        for outcome, fit in analysis["regressions"].items()
        if fit
        for name, term in fit["terms"].items()
    ]
    header = ["Outcome", "Predictor", "n", "Slope", "SE", "95% interval", "p", "r", "Adj. R²"]
    return TextTable("Regressions", header, rows, 2, "One model an outcome.")


def _completion(analysis: Analysis) -> TextTable:
    rates = analysis["completion"]
    if not rates:
        return TextTable("Completion", [], [])
    rows = [
        [
            *(name, str(rate["started"]), str(rate["answered"]), str(rate["finished"])),
            *(percent(rate["share"]), span(rate, 100, 1)),
        ]
        for name, rate in rates["opponents"].items()
    ]
    caption = f"Finishing means {rates['rule']}."
    if rates["p"] is not None:
        caption += (
            f" Between opponents, χ²({rates['df']}) = {decimal(rates['chi2'])} (p: {p_value(rates['p'])})."
        )
    header = ["First opponent", "Started", "Answered", "Finished", "%", "95% interval"]
    return TextTable("Completion", header, rows, 1, caption)
