"""What forced choices and ratings show, in plain words. Neither says whether a bot passes."""

from humanness.scoring.choices.document import Ranked, Ranking
from humanness.scoring.report.ranking_tables import preferences
from humanness.scoring.report.rating_tables import is_provisional
from humanness.scoring.report.text_table import decimal, span
from humanness.scoring.votes.document import RatedPlayer, RatedScale, Results
from judging.boards.tables import people_in
from judging.boards.wording import CONTROL, LEADS, Bots, Headline, named, with_verb
from judging.formats import percent, signed

_STRENGTH = "A strength says how often judges chose a player as the more human of two."
_CANNOT = "These results cannot say."


def choice_headlines(results: Results) -> list[Headline]:
    answer, *grounds = _lead(results)
    grounds += [CONTROL] * ("(a control)" in " ".join([answer, *grounds]))
    return [Headline(LEADS, answer, " ".join(grounds)), _preferred(results)]


def _lead(results: Results) -> list[str]:
    """The answer, and then its grounds."""
    ranking = results["ranking"]
    if not (bots := [each for each in ranking["entrants"] if each["kind"] != "human"]):
        answer = "No bot has been compared." if ranking["choices"] else "No choices have been counted."
        return [answer, "A bot gets its strength when judges choose the more human of two players."]
    ranked = [bot for bot in bots if bot["rank"]]
    best = (ranked or bots)[0]
    top = [bot for bot in ranked or bots if bot["strength"] == best["strength"]]
    figure, among = (
        signed(best["strength"]),
        " among the ranked bots" * (len(ranked) < len(results["entrants"])),
    )
    if len(bots) == 1:
        sentences = [f"Only {named(top)} has a strength.", f"It is {figure}, with no other bot to compare."]
    elif not ranked:
        answer = (
            "Too little evidence to say." if any(bot["provisional"] for bot in bots) else "No bot has a rank."
        )
        sentences = [answer, f"{with_verb(top, 'has', 'share')} the highest strength of the bots, {figure}."]
    elif len(ranked) == 1:
        sentences = [f"Only {named(top)} has a rank.", f"Its strength is {figure}."]
    elif len(top) > 1:
        sentences = [f"{named(top)} are level{among}.", f"Each has a strength of {figure}."]
    elif _beats_every_bot(best, ranking):
        grounds = f"Its strength is {figure}, a lead too large to put down to luck."
        sentences = [f"{named(top)} leads{among}.", grounds]
    else:
        sentences = [
            "Too close to call.",
            f"{named(top)} is ahead{among} with {figure}, but that could be luck.",
        ]
    sentences.append(_STRENGTH)
    if thin := [bot for bot in bots if bot["provisional"]]:
        sentences.append(f"{with_verb(thin, 'has', 'have')} too few judges or matches for a rank.")
    return sentences + _flagged(results, bots, top) + _lacking(results, bots, "strength")


def _beats_every_bot(best: Ranked, ranking: Ranking) -> bool:
    """People have a rank too. So second place will do, if people are the one entrant that it has not beaten."""
    people, share = people_in(ranking), best["preferred"]
    return best["rank_high"] == 1 + bool(people and people["rank"] and share and share["low"] <= 0.5)


def _flagged(results: Results, bots: Bots, top: Bots) -> list[str]:
    flags = {each["name"]: each["flags"] for each in results["entrants"]}
    return [
        sentence.format(named(found))
        for among, flag, sentence in (
            (top, "awaiting_review", "The result of {} is awaiting the organiser's review."),
            (bots, "retired", "Retired from the study: {}."),
            (bots, "unreliable", "{} failed in too many matches to rely on."),
            (bots, "incomplete_mix", "{} must still be judged in more kinds of clip."),
        )
        if (found := [bot for bot in among if flag in flags.get(bot["name"], ())])
    ]


def _lacking(results: Results, bots: Bots, figure: str) -> list[str]:
    names = {bot["name"] for bot in bots}
    without = [each for each in results["entrants"] if each["name"] not in names]
    return [f"{with_verb(without, 'has', 'have')} no {figure}."] if without else []


def _preferred(results: Results) -> Headline:
    question, ranking = "Is any bot preferred to a person?", results["ranking"]
    people, shares = people_in(ranking), preferences(ranking)
    if not (people and shares):
        return Headline(question, _CANNOT, "No choice between a bot and a person's play has been counted.")
    if people["provisional"]:
        return Headline(question, _CANNOT, "People's play has too few judges or matches to rely on.")
    if not (ranked := [(bot, share) for bot, share in shares if bot["rank"]]):
        return Headline(
            question, _CANNOT, "Only a bot with a rank is compared with people, and there is none."
        )
    best, share = ranked[0]
    grounds = (
        f"Beside a person, {named([best])} would be chosen {percent(share['value'])} of the time, with a 95% "
        f"interval of {percent(share['low'])} to {percent(share['high'])}. At 50%, they would be level."
    )
    if above := [bot for bot, own in ranked if own["low"] > 0.5]:
        return Headline(question, f"Yes: {with_verb(above, 'is', 'are')}.", grounds)
    if all(own["high"] < 0.5 for _, own in ranked):
        every = "every bot" if len(ranked) >= len(results["entrants"]) else "every ranked bot"
        return Headline(question, f"No: people are preferred to {every}.", grounds)
    return Headline(question, "No bot is shown to be.", grounds)


def rating_headlines(results: Results) -> list[Headline]:
    """Of the first two questions. A high rating need not be a good one, so nobody is said to lead."""
    scales = results["ratings"]["scales"] if "ratings" in results else []
    return [_rated(results, scale) for scale in scales[:2]]


def scale_words(scale: RatedScale) -> str:
    """ "1 (Robotic) to 7 (Natural)"."""
    labels = scale["labels"] or ["", ""]
    ends = zip((scale["low"], scale["high"]), labels, strict=True)
    return " to ".join(decimal(end, 0) + f" ({label})" * bool(label) for end, label in ends)


def _rated(results: Results, scale: RatedScale) -> Headline:
    scope = f"Judges rate each player from {scale_words(scale)}."
    if not (bots := [each for each in scale["means"] if each["kind"] != "human"]):
        answer = "No bot has been rated." if scale["means"] else "No ratings have been counted."
        return Headline(scale["title"], answer, scope)
    retired = {each["name"] for each in results["entrants"] if "retired" in each["flags"]}
    left = [bot for bot in bots if bot["name"] not in retired]
    firm = [bot for bot in left if not is_provisional(bot)]
    best = (firm or left or bots)[0]
    top = [bot for bot in firm or left or bots if best["mean"] - bot["mean"] < 1e-10]
    grounds = [scope, f"The mean of {named(top)} is {decimal(best['mean'])}."]
    if len(bots) == 1:
        answer = f"{named(top)} has a mean of {decimal(best['mean'])}."
        grounds = [scope, "It is the only bot that has been rated."]
    elif len(left) < 2:
        answer = (
            f"Only {named(left)} has been rated and is not retired."
            if left
            else "Every rated bot is retired."
        )
    elif len(firm) < 2:
        answer = "Too little evidence to compare the bots."
    elif close := [bot for bot in firm if bot is not best and _overlap(bot, best)]:
        answer = "No bot stands apart."
        grounds.append(f"The interval of {named([best])}, {span(best)}, overlaps that of {named(close)}.")
    else:
        among = "remaining " * (left != bots) + "bots" + " with enough ratings" * (firm != left)
        answer = f"{named(top)} is rated highest of the {among}."
        grounds.append(f"Its 95% interval, {span(best)}, lies above that of {named(firm[1:])}.")
    if people := next((each for each in scale["means"] if each["kind"] == "human"), None):
        grounds.append(f"The mean of real people is {decimal(people['mean'])}.")
    if thin := [bot for bot in bots if is_provisional(bot)]:
        grounds.append(f"{with_verb(thin, 'has', 'have')} too few judges or matches to rely on.")
    grounds += _flagged(results, bots, top) + _lacking(results, bots, "rating")
    grounds += [CONTROL] * ("(a control)" in " ".join([answer, *grounds]))
    return Headline(scale["title"], answer, " ".join(grounds))


def _overlap(lower: RatedPlayer, higher: RatedPlayer) -> bool:
    return lower["high"] is None or higher["low"] is None or lower["high"] >= higher["low"]
