"""Why each bot passes, fails, is undecided or was not tested, and what would settle it, in words for anyone.

The site, the report and the terminal all show these. They draw on people's and other bots' scores, so they are
only for a reader who may see those. Results of method 1 record no test, and get none.
"""

from dataclasses import dataclass, replace
from typing import Literal

from humanness.scoring.report.result_tables import counted
from humanness.scoring.report.text_table import percent
from humanness.scoring.votes.document import PARTS, EntrantRow, PassTest, Results, Share
from humanness.scoring.votes.notes import is_unwatched
from humanness.scoring.votes.settling import Lead, lead_of, times_needed
from humanness.scoring.votes.shares import ENOUGH

Outcome = Literal["passes", "fails", "undecided", "untested"]
OUTCOMES: dict[Outcome, str] = {
    "passes": "Passes as human",
    "fails": "Fails",
    "undecided": "Undecided",
    "untested": "Not tested",
}
SOURCES = {"tpa": "votes on clips", "fpa": "votes from live play"}
_ADD_CONTROL = "Add a control, which is a plainly robotic bot, and have it judged."
# By flag. A site shows the public the second in place of the first.
_CAVEATS = {
    "bloc": (
        "some judges may favour it",
        "Some judges seem always to favour it, and their votes are counted.",
    ),
    "awaiting_review": ("awaiting review", "This result is awaiting the organiser's review."),
}
_ROUND_TIMES = (1.5, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50, 100)
_MOST_VOTES = 10_000  # On one bot. To grow more than tenfold, and past this, is not practical.
_WORTH_SAYING = 0.005  # Of leniency. Less is counted with luck.


@dataclass(frozen=True)
class Reason:
    outcome: Outcome
    gist: str  # a few words, to stand beside the outcome
    why: str
    remedy: str = ""  # what would settle or change it

    @property
    def title(self) -> str:
        return OUTCOMES[self.outcome]

    @property
    def remedy_title(self) -> str:
        return "What would change it" if self.outcome == "fails" else "What would settle it"


def grouped_reasons(results: Results) -> list[tuple[list[EntrantRow], Reason]]:
    """For every bot and control, best first. Those that went untested for the same reason are put together."""
    groups: dict[tuple[Reason, str], list[EntrantRow]] = {}
    for bot in results["entrants"]:
        if reason := reason_for(results, bot):
            groups.setdefault((reason, "" if reason.outcome == "untested" else bot["name"]), []).append(bot)
    return [(bots, reason) for (reason, _), bots in groups.items()]


def reason_for(results: Results, bot: EntrantRow) -> Reason | None:
    """There is none before the first vote."""
    if results["method"]["version"] == 1 or not results["crowd"]["votes"] or bot["kind"] == "human":
        return None
    test, own, people = bot.get("pass_test"), bot["humanness"], results["baseline"]["humanness"]
    if not (test and own and people):
        gists, whys, remedies = zip(*_obstacles(results, bot), strict=True)
        return Reason("untested", gists[0], " ".join(whys), " ".join(remedies))
    case = _Case(results, bot, test, own, people, lead_of(results, bot))
    reason = {"passes": _passes, "fails": _fails, "undecided": _undecided}[test["outcome"]](case)
    for flag, (gist, caveat) in _CAVEATS.items():
        if flag in bot["flags"]:
            return replace(reason, gist=f"{reason.gist}, but {gist}", why=f"{reason.why} {caveat}")
    return reason


def pass_rule(results: Results) -> str:
    """In one sentence, under either method."""
    margin, reach = results["method"]["margin"], results["method"].get("reach")
    bar = f"within {100 * margin:g} points of people, or higher" if margin else "higher than people"
    if reach:
        floor = results.get("floor")
        start = "the lowest bot" if floor and floor["kind"] != "control" else "a plainly robotic bot"
        bar += f", and comes at least {100 * reach:g}% of the way from {start} to people"
    return f"A bot passes when we are 95% sure that it scores {bar}."


def the_line(results: Results) -> str:
    """Where the line to clear comes from. It is empty where no bot was tested."""
    test = next((test for bot in results["entrants"] if (test := bot.get("pass_test"))), None)
    if not test or not (people := results["baseline"]["humanness"]):
        return ""
    margin, reach, floor = results["method"]["margin"], results["method"]["reach"], results["floor"]
    near = f"{_points(margin)} below people" if margin else "level with people"
    opening = f"People score {figure(people['value'])}, and the line that a bot must clear is {figure(test['line'])}."
    if not (reach and floor):
        return f"{opening} That is {near}."
    kind = "control" if floor["kind"] == "control" else "lowest bot"
    return (
        f"{opening} It is the higher of two marks. One is {near}. The other is {100 * reach:g}% of the way to "
        f"people from the floor, which is the {kind}, “{floor['name']}”, at {figure(floor['value'])}. "
        "That second mark is there because careless judges make all scores look closer than they are."
    )


def figure(share: float) -> str:
    return f"{percent(share)}%"


def _points(gap: float) -> str:
    size = round(100 * gap, 1)
    return f"{size:g} point{'s' * (size != 1)}" if size else "less than 0.1 points"


@dataclass(frozen=True)
class _Case:
    """A bot that was tested."""

    results: Results
    bot: EntrantRow
    test: PassTest
    own: Share
    people: Share
    lead: Lead

    @property
    def is_within_margin(self) -> bool:
        return self.own["value"] >= self.people["value"] - self.results["method"]["margin"]

    @property
    def lacks_control(self) -> bool:
        """Whether the reach stands in its way, and is measured from an ordinary bot."""
        floor = self.results["floor"]
        is_raised = self.test["line"] > self.people["value"] - self.results["method"]["margin"] + 1e-9
        return bool(floor and floor["kind"] != "control" and is_raised and self.is_within_margin)

    @property
    def judges_decide(self) -> bool:
        """Whether the allowance for its judges is what leaves it undecided."""
        lead = self.lead
        covers_it = lead.judges >= max(lead.gap, _WORTH_SAYING)
        return self.test["outcome"] == "undecided" and (covers_it or lead.gap > lead.luck)


def _standing(case: _Case) -> list[str]:
    """Its score beside the line, and what the test sets off from that gap."""
    lead, tries = case.lead, case.test["tries"]
    place = f"{_points(lead.gap)} {'above' if lead.is_above else 'below'}" if lead.gap > 1e-9 else "right on"
    sentences = [f"It scores {figure(case.own['value'])}, {place} the line at {figure(case.test['line'])}."]
    luck, is_all_judges = lead.luck + lead.judges, case.judges_decide and lead.judges >= lead.gap
    if lead.judges >= _WORTH_SAYING or case.judges_decide:
        manner, effect = ("more lenient", "gave") if lead.is_above else ("stricter", "cost")
        sentences.append(f"Its judges seem {manner} than the rest, which {effect} it {_points(lead.judges)}.")
        luck = lead.luck
    if is_all_judges:
        sentences.append("That is the whole gap, so its score does not show which side it is on.")
    elif case.test["outcome"] == "undecided":
        sentences.append(f"Luck could account for {_points(luck)}, so it may truly be on either side.")
    else:
        sentences.append(f"Luck is unlikely to account for more than {_points(luck)}.")
    if tries > 1 and lead.is_above and not is_all_judges:
        sentences.append(f"That allows for its author's {tries:,} builds, each of them a chance to be lucky.")
    return sentences


def _no_control(case: _Case) -> str:
    floor = case.results["floor"]
    assert floor
    if floor["name"] == case.bot["name"]:
        return "With no control to measure from, it is itself the floor, so it would have to beat people."
    return f"With no control to measure from, the floor is “{floor['name']}”, and that raises the line."


def _passes(case: _Case) -> Reason:
    why = _standing(case)
    if not case.own.get("adjusted"):
        why.append("Its judges saw too few other players for us to check in full whether they were lenient.")
    return Reason("passes", "Clearly above the line", " ".join(why))


def _fails(case: _Case) -> Reason:
    why, method, floor = _standing(case), case.results["method"], case.results["floor"]
    value, people = case.own["value"], case.people["value"]
    if not case.is_within_margin:
        allowed = f"at most {_points(method['margin'])}" if method["margin"] else "no gap"
        why.append(f"It is {_points(people - value)} below people, and the study allows {allowed}.")
    elif floor and floor["value"] < value < people:
        way = int(100 * (value - floor["value"]) / (people - floor["value"]))
        why.append(
            f"It is near enough to people, but comes only {way}% of the way to them from the floor, "
            f"and needs {100 * method['reach']:g}%."
        )
    else:
        why.append("It is near enough to people, but no higher than the floor.")
    if case.bot["kind"] == "control":
        return Reason(
            "fails", "As a control should", " ".join([*why, "A control is meant to be easy to spot."])
        )
    if case.lacks_control:
        remedy = f"{_ADD_CONTROL} That would probably lower the line."
        return Reason(
            "fails", "Held back by the lack of a control", " ".join([*why, _no_control(case)]), remedy
        )
    gist = "Too near the floor" if case.is_within_margin else "Too far below people"
    return Reason(
        "fails", gist, " ".join(why), "The bot has to seem more human. More votes are unlikely to help."
    )


def _undecided(case: _Case) -> Reason:
    """The first gist is the one that is shown."""
    lead, tries, running = case.lead, case.test["tries"], case.results["method"]["running"]
    why, gists, remedies = _standing(case), [], []
    if case.lacks_control:
        gists.append("Held back by the lack of a control")
        why.append(_no_control(case))
        remedies.append(f"{_ADD_CONTROL} That would probably lower the line.")
    if case.judges_decide:
        gists.append(
            "Lenient judges raised its score" if lead.is_above else "Strict judges lowered its score"
        )
        remedies.append("Have it judged by the same crowd as the other players.")
    if lead.is_above and tries > 1 and times_needed(lead, tries, running, as_only_try=True) < 1:
        gists.append(f"Held back by its author's {tries:,} tries")
        why.append("As its author's only build, it would probably have passed.")
    if running:
        why.append("The allowance for luck is larger while votes are still coming in.")
    if lead.gap > lead.judges or not case.judges_decide:
        gist, remedy = _more_votes(case)
        gists.append(gist)
        remedies.append(f"Otherwise, {remedy[0].lower()}{remedy[1:]}" if remedies else remedy)
    return Reason("undecided", gists[0], " ".join(why), " ".join(remedies))


def _more_votes(case: _Case) -> tuple[str, str]:
    running, own, people = case.results["method"]["running"], case.own, case.people
    needed = times_needed(case.lead, case.test["tries"], running, once_closed=True)
    result = "a pass" if case.lead.is_above else "a fail"
    if running and needed < 1:
        return "Closing the study may settle it", (
            "Closing the study narrows the allowance for luck. If the scores stay where they are, "
            f"that would probably make it {result}."
        )
    times = next((each for each in _ROUND_TIMES if each >= needed), None)
    if times is None or (times > 10 and times * own["votes"] > _MOST_VOTES):
        return "Too near the line to settle", (
            "If the scores stay where they are, it is too near the line, for how much the votes on it vary, "
            "for any practical study to settle. "
            "More votes would help only if they moved its score."
        )
    remedy = (
        f"If the scores stay where they are, about {times:g} times as many matches, votes, judges and "
        f"people should make it {result}{' when the study closes' * running}."
    )
    if people["high"] - people["low"] > 1.25 * (own["high"] - own["low"]):
        return "Needs more people", (
            f"{remedy} Most of the doubt is about people's own score, which comes from "
            f"{counted(people['people'], 'person', 'people')}, so start by having more people play and be judged."
        )
    return f"Needs about {times:g} times the votes", remedy


def _obstacles(results: Results, bot: EntrantRow) -> list[tuple[str, str, str]]:
    """The gist, the reason and the remedy of each thing that keeps a bot from being tested."""
    found = [each for each in (_own_obstacle(results, bot), _peoples_obstacle(results)) if each]
    return found or [
        (
            "The judges showed no skill",
            "The judges have not shown that they can tell people from bots, and judges who guess would let any "
            "bot pass.",
            "Gather more votes, on people and on a control, which is a plainly robotic bot. Judges show skill by "
            "scoring it clearly below people.",
        )
    ]


def _own_obstacle(results: Results, bot: EntrantRow) -> tuple[str, str, str] | None:
    weighted = [part for part in PARTS if results["method"]["weights"][part]]
    if "retired" in bot["flags"]:
        why = "It was retired, so it has no rank, and only a bot with a rank is tested."
        return "Retired", why, "Enter another build."
    if "unreliable" in bot["flags"]:
        why = "It failed in too many of its matches to have a rank, and only a bot with a rank is tested."
        return "Failed in too many matches", why, "Enter a build that does not crash or run out of time."
    if not (own := bot["humanness"]):
        lacking = " and ".join(SOURCES[part] for part in weighted if not bot[part])
        why = f"It has no overall score, which needs {lacking}."
        return "No overall score", why, f"Gather {lacking} for it."
    if any(is_unwatched(share) for part in weighted if (share := bot[part])):
        why = "Hardly any of its judges seem to have been watching, to go by their votes on other players."
        return "Careless judges", why, "It needs votes from other, attentive judges."
    if own["provisional"]:
        thin = [(SOURCES[part], share) for part in weighted if (share := bot[part]) and share["provisional"]]
        why = " ".join(
            f"Its {source} come from {counted(share['judges'], 'judge')} and "
            f"{counted(share['matches'], 'match', 'matches')}, which is too little to rely on."
            for source, share in thin
        )
        sources = " and ".join(source for source, _ in thin)
        return "Too few votes", why, f"It needs {sources} by at least {ENOUGH} judges, over {ENOUGH} matches."
    if "incomplete_mix" in bot["flags"]:
        why = "It has not been judged in each kind of clip that the study shows, so it has no rank."
        return "Awaiting clips", why, "It needs votes on the kinds of clip that it lacks."
    if not own["rank"]:
        why = "It was kept out of the ranks, and only a bot with a rank is tested."
        return "Unranked", why, "Score the votes again with this bot ranked."
    return None


def _peoples_obstacle(results: Results) -> tuple[str, str, str] | None:
    baseline, weights = results["baseline"], results["method"]["weights"]
    if not (people := baseline["humanness"]):
        lacking = " and ".join(SOURCES[part] for part in PARTS if weights[part] and not baseline[part])
        return (
            "No score for people",
            "Real people have no overall score to compare it with.",
            f"Gather {lacking} for at least {ENOUGH} people who have played.",
        )
    if any(is_unwatched(share) for part in PARTS if weights[part] and (share := baseline[part])):
        why = "Hardly any of people's judges seem to have been watching, to go by their other votes."
        return "Careless judges", why, "People's clips need votes from other, attentive judges."
    if people["provisional"]:
        return (
            "Too little on people",
            "People's own score comes from too few people or judges to rely on.",
            f"At least {ENOUGH} people must be judged, by at least {ENOUGH} judges"
            + (", both on clips and in live play." if all(weights.values()) else "."),
        )
    return None
