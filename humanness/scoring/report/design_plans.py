"""Plans for forced choices and for ratings, in words."""

from humanness.scoring.planning.designs import OTHERS
from humanness.scoring.planning.document import Plan
from humanness.scoring.report.result_tables import counted


def design_assumptions(plan: Plan) -> str:
    correlations = (
        f"correlations of {plan['rho_match']:.3f} within a match and {plan['rho_judge']:.3f} within a judge"
    )
    if plan["design"] == "rating":
        return (
            "Points are hundredths of the scale's range. This sizes each bot's mean as if every rating were at one "
            f"end of the scale or the other, which is the widest spread there can be, with {correlations}. Those "
            "are typical of verdicts, and have not been measured for ratings. It does not size people's clips, "
            "differences between conditions, or the time to answer more than one question a clip."
        )
    return " ".join(
        [
            "This assumes that all pairs meet equally often, that the bot is level with people, that each other "
            f"bot is preferred to a person {OTHERS:.0%} of the time, and {correlations}.",
            *plan["notes"],
        ]
    )


def design_plan_text(plan: Plan) -> str:
    is_choice, bots = plan["design"] == "choice", counted(plan["bots"], "bot")
    if plan["precision"] is None:
        goal = (
            f"To find a gap of {100 * (plan['difference'] or 0):g} points, four times in five, among {bots}"
        )
    else:
        each = f"each of {bots}" if plan["bots"] > 1 else bots
        what = f"how often {each} is preferred to a person" if is_choice else f"the mean rating of {each}"
        goal = f"To tell {what}, to within ±{100 * plan['precision']:g} points"
    people = " and as many of people" if is_choice else ""
    rows = [
        (
            "Matches",
            f"{plan['matches']:,}",
            f"{plan['matches_per_bot']:,} a bot{people}, with one clip from each",
        ),
        (f"{plan['design'].title()}s", f"{plan['votes']:,}", f"{plan['votes_per_bot']:,} a bot"),
        (
            "Judges",
            f"{plan['judges']:,}",
            f"{counted(plan['clips_per_judge'], 'pair' if is_choice else 'clip')} each",
        ),
        ("Minutes", f"{plan['minutes']:,}", f"{plan['minutes_per_judge']:g} a judge"),
        ("Cost", f"{plan['cost']:,.2f}", "in the currency of the hourly pay"),
    ]
    lines = (f"  {name:8}{amount:>10}   {detail}" for name, amount, detail in rows)
    when = ", with running intervals" if plan.get("running") else ""
    return "\n".join([f"{goal}{when}:", "", *lines, "", design_assumptions(plan)])
