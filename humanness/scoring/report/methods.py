"""The methods paragraph of a report, made from the settings and counts that the results record."""

from humanness.scoring.errors import listing
from humanness.scoring.questionnaires.document import Analysis
from humanness.scoring.report.analysis_tables import design_sentence
from humanness.scoring.report.rating_tables import asked
from humanness.scoring.report.result_tables import counted
from humanness.scoring.votes.document import PARTS, Results, having

_WEIGHTINGS = {
    "none": "Judges were not weighted.",
    "attention": "Each judge was weighted, for each player, by the posterior probability of having been "
    "attentive, estimated from their verdicts on other players, and counted for at most twice the median "
    "number of verdicts on that player; unweighted shares are given too.",
    "reliability": "Each judge was weighted by (right − wrong) / (right + wrong), floored at zero, as in the "
    "BotPrize; unweighted shares are given too.",
}
_ATTENTION_2 = (
    "For each player, each judge had a posterior probability w of having been attentive, estimated from their "
    "verdicts on other players under a prior learnt from the crowd, and set to 0 where more than half, plus one, "
    "of those verdicts were undecided. A verdict y counted as (y − (1 − w)·r)/w, with r the judge's smoothed rate of "
    "“human” on other clips (or as y, with fewer than six of those), and had the weight w². No judge counted for "
    "more than twice the median number of verdicts on that player; unweighted shares are given too."
)


def scoring_methods(results: Results) -> list[str]:
    method, crowd = results["method"], results["crowd"]
    if not crowd["votes"]:
        return ["No verdicts were collected."]
    voted = [each for each in results["entrants"] if each["kind"] != "human" and (each["fpa"] or each["tpa"])]
    controls = sum(each["kind"] == "control" for each in voted)
    players = [counted(len(voted) - controls, "bot"), *([counted(controls, "control")] if controls else [])]
    weights, is_later = method["weights"], method["version"] > 1
    sources = {"fpa": "by people who had been in a match with it (FPA)", "tpa": "on recorded clips (TPA)"}
    parts = [part for part in PARTS if weights[part]]
    sentences = [
        f"We analysed {counted(crowd['votes'], 'verdict')} by {counted(crowd['judges'], 'judge')}, "
        f"on {listing(players)}.",
        f"A player's humanness was the share of verdicts {sources[parts[0]]} that called it human."
        if len(parts) == 1
        else f"A player's humanness was {weights['fpa']:g} × the share of verdicts {sources['fpa']} that "
        f"called it human, plus {weights['tpa']:g} × that share {sources['tpa']}.",
        "Verdicts of “not sure” and reports of a broken clip stayed in the denominator.",
        _ATTENTION_2
        if is_later and method["judge_weights"] == "attention"
        else _WEIGHTINGS[method["judge_weights"]],
        "Intervals are 95% Wilson intervals on an effective sample size, from a variance clustered by both "
        "judge and match; sums and differences of shares use the method of variance estimates recovery.",
    ]
    if method.get("running"):
        sentences.append(
            "Since votes were still coming in, every interval and test was widened to hold at all looks together: "
            "t was multiplied by √[2x/(x − 1) · ln(√x/α)] / Φ⁻¹(1 − α/2), where x = 1 + n/25 for the effective "
            "sample size n."
        )
    shares = [share for part in PARTS for _, share in having(voted, part)]
    if any(share["provisional"] for share in shares):
        sentences.append(
            "Shares from fewer than five matches or judges are provisional and unranked; with fewer than "
            "five matches they are clustered by judge alone, and hold for those matches only."
        )
    if any(share["rank"] for share in shares):
        sentences.append("Rank ranges count the bots that differ at α = 0.05/(K − 1), for K ranked bots.")
    if baseline := results["baseline"]["humanness"]:
        people = counted(baseline["people"], "person", "people")
        alike = " with equal weight for each" if is_later else ""
        sentences.append(
            f"The human baseline pooled the play of {people}{alike}, clustered by judge and person."
        )
    if is_later:
        return sentences + _method_2(results)
    if any(each["passes"] is not None for each in voted):
        sentences.append(
            "A bot passed as human if the one-sided 95% lower limit of its difference from the baseline lay "
            f"above −{100 * method['margin']:g} percentage points."
        )
    return sentences


def _method_2(results: Results) -> list[str]:
    method, floor = results["method"], results["floor"]
    sentences = [
        "To allow for lenient judges, each bot's share was also adjusted by a weighted least-squares fit with an "
        "effect for each player and each judge; ranks and differences use the unadjusted shares."
    ]
    if tests := [test for each in results["entrants"] if (test := each["pass_test"])]:
        rule = (
            "A bot passed as human if the one-sided lower limit of its difference from the baseline lay above "
            f"−{100 * method['margin']:g} percentage points"
        )
        if method["reach"] and floor:
            lowest = (
                "the lowest control"
                if floor["kind"] == "control"
                else "for want of a control, the lowest bot"
            )
            rule += (
                f", and that of bot − {method['reach']:g} × baseline − {1 - method['reach']:g} × floor lay above 0. "
                f"The floor was the humanness of “{floor['name']}” ({lowest})"
            )
        most = max(test["tries"] for test in tests)
        tried = f" (at most {most:,})" if most > 1 else ", which was taken to be one for every bot"
        sentences += [
            f"{rule}.",
            f"Lower limits used α = 0.05 divided by the number of builds that the bot's author had tried{tried}, "
            "and were lowered by any excess of the bot's humanness over its adjusted value.",
            "A bot failed if a matching upper limit, at α = 0.05 and raised by any shortfall from the adjusted "
            "value, lay below its bound, and was otherwise undecided.",
        ]
    return [*sentences, "This is method 2 of Humanness."]


def analysis_methods(analysis: Analysis) -> list[str]:
    instruments = [
        f"“{each['title']}” (version {each['version']}"
        + (f"; adapted from {each['adapted_from']})" if each["adapted_from"] else ")")
        for each in analysis["instruments"]
    ]
    regressions, clips = analysis["regressions"], analysis.get("clip_ratings")
    questions = [
        f"{each.title} {each.range}".strip() for each in asked(analysis) if clips and not each.in_scale
    ]
    described = (
        (True, design_sentence(analysis)),
        ("method" in analysis, "The answers were analysed by method 2 of Humanness."),
        (instruments, f"The questions came from {listing(instruments, most=20)}."),
        (questions, f"Means were taken of {listing(questions, most=12)}."),
        (
            any(alpha is not None for alpha in analysis["alpha"].values()),
            "A scale's score was the mean of its items, after any reversal, where at least half were "
            "answered; Cronbach's α was taken over complete responses, pooled over "
            f"{'players' if clips else 'opponents'}.",
        ),
        (analysis["items"] and not clips, "Means have 95% t intervals with a variance clustered by person."),
        (
            clips,
            "Each player's mean was taken over all of its ratings, and has a 95% t interval with a variance clustered "
            "by both judge and match (or clip, where no match was given), on one degree of freedom fewer than the "
            "smaller effective number of clusters.",
        ),
        (
            clips and clips["differences"],
            "Differences between players were clustered in the same way, and their p values for one question were "
            "Holm-adjusted.",
        ),
        (
            analysis["anova"],
            "Opponents were compared by repeated-measures ANOVA (by item, where a scale had several) on each "
            "person's means, with the Greenhouse–Geisser correction.",
        ),
        (
            analysis["mixed_models"] and "method" in analysis,
            "Linear models were fitted to each person's mean for each opponent, with the opponent as a fixed "
            "effect and, where people rated several, a random intercept for each person (REML); pairwise p "
            "values within a scale were Holm-adjusted.",
        ),
        (
            analysis["mixed_models"] and "method" not in analysis,
            "Linear models had the opponent as a fixed effect and, where people answered more than once, a "
            "random intercept for each person (REML); pairwise p values within a scale were Holm-adjusted.",
        ),
        (analysis["choices"], "Final choices were tested against chance with Pearson's χ²."),
        (analysis["orders"], "Orders of opponents were tested with Friedman's test."),
        (
            analysis["correlations"],
            "Scales were correlated (Pearson) over each person's mean for each opponent.",
        ),
        (
            regressions["believability"],
            "Believability was regressed on the other scales by least squares, with errors clustered by "
            "person where people answered more than once.",
        ),
        (
            regressions["accuracy"],
            "Accuracy, a person's mean believability rating scaled from 0 (surely wrong) to 1 (surely "
            "right), was regressed on experience.",
        ),
        (regressions["wins"], "The share of games won was regressed on experience."),
    )
    sentences = [sentence for applies, sentence in described if applies]
    if rates := analysis["completion"]:
        sentences.append(
            f"Completion, defined as {rates['rule']}, was counted by each person's first opponent."
        )
    return sentences
