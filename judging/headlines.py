"""Which bot leads and whether it passes, in plain words that claim no more than the Results hold.

No sentence says "yet" or "so far", since a closed study shows the same ones for good.
"""

from humanness.scoring.report.reasons import SOURCES, pass_rule
from humanness.scoring.report.result_tables import counted, is_undecided
from humanness.scoring.votes.document import (
    SCORES,
    EntrantRow,
    Picks,
    Results,
    Score,
    Share,
    having,
)
from humanness.scoring.votes.notes import rests_on_picks
from judging.boards.headlines import choice_headlines, rating_headlines
from judging.boards.wording import CONTROL, LEADS, Headline, named, with_verb
from judging.formats import percent

PICK_LEVEL = 0.05
_PASSES = "Does any bot pass as human?"
_WHERE = {"humanness": "", "tpa": " on clips", "fpa": " in live play"}
_SCORE = "A score says how often the judges took a player for a human."


def main_score(results: Results) -> Score:
    """Humanness, unless only a part of it has ranks or, where nothing has, more bots have that part."""

    def worth(score: Score) -> tuple[bool, int]:
        shares = [share for _, share in having(results["entrants"], score)]
        has_ranks = any(share["rank"] for share in shares)
        return has_ranks, 0 if has_ranks else len(shares)

    weights = results["method"]["weights"]
    best = max((score for score in SCORES if weights.get(score) != 0), key=worth)
    return best if any(worth(best)) else max(SCORES, key=worth)


def headlines(results: Results) -> list[Headline]:
    if "question" in results:
        return choice_headlines(results) if results["question"] == "choice" else rating_headlines(results)
    if rests_on_picks(results):
        return [_most_picked(results["picks"]), _picks_cannot_pass(results["picks"])]
    score = main_score(results)
    answer, *grounds = _lead(results, score)
    return [Headline(LEADS, answer, " ".join(grounds)), _passing(results)]


def turnout(results: Results) -> str:
    """How much the results rest on. It is empty where there is nothing to count."""
    crowd, picks, sentences = results["crowd"], results.get("picks"), []
    if (ranking := results.get("ranking")) and ranking["choices"]:
        sentences.append(
            f"{counted(ranking['choices'], 'choice')} from {counted(ranking['judges'], 'judge')}."
        )
    if (rated := results.get("ratings")) and rated["ratings"]:
        sentences.append(f"{counted(rated['ratings'], 'rating')} from {counted(rated['judges'], 'judge')}.")
    if crowd["votes"]:
        where = " in live play" * ("question" in results)
        sentences.append(
            f"{counted(crowd['votes'], 'vote')} from {counted(crowd['judges'], 'judge')}{where}."
        )
    if crowd["tells_apart"] is not None:
        tell = "tell" if crowd["tells_apart"] else "do not clearly tell"
        sentences.append(f"The votes on clips {tell} people from bots.")
    if picks and picks["picks"]:
        sentences.append(f"{counted(picks['picks'], 'pick')} from {counted(picks['judges'], 'player')}.")
    return " ".join(sentences)


def _lead(results: Results, score: Score) -> list[str]:
    """The answer, and then its grounds."""
    bots = results["entrants"]
    if not (scored := having(bots, score)):
        if results["crowd"]["votes"]:
            return ["No bot has been judged.", "The votes that were counted are all on people."]
        return ["No votes have been counted.", "A bot gets its score when judges say whether it is human."]
    ranked = [(bot, share) for bot, share in scored if share["rank"]]
    highest = max(share["value"] for _, share in ranked or scored)
    top = [bot for bot, share in ranked or scored if highest - share["value"] < 1e-10]
    figure = percent(highest) + _WHERE[score]
    if len(scored) == 1:
        sentences = [f"Only {named(top)} has a score.", f"It scores {figure}, with no other bot to compare."]
    elif not ranked:
        is_thin = any(share["provisional"] for _, share in scored)
        sentences = [
            "Too little evidence to say." if is_thin else "No bot has a rank.",
            f"{with_verb(top, 'has', 'share')} the highest score, {figure}.",
        ]
    else:
        sentences = _ranked_lead(top, ranked, score, figure, is_everyone=len(ranked) == len(bots))
    sentences.append(_SCORE)
    if "(a control)" in " ".join(sentences):
        sentences.append(CONTROL)
    if favoured := [bot for bot in top if "bloc" in bot["flags"]]:
        sentences.append(f"Some judges seem always to favour {named(favoured)}.")
    if waiting := [bot for bot in top if "awaiting_review" in bot["flags"]]:
        sentences.append(f"The result of {named(waiting)} is awaiting the organiser's review.")
    if uneven := [bot for bot in top if "uneven" in bot["flags"]]:
        sentences.append(f"The judges of {named(uneven)} were more lenient or stricter than the rest.")
    return sentences + _left_out(bots, score) + _only_a_part(results, score)


def _ranked_lead(
    top: list[EntrantRow],
    ranked: list[tuple[EntrantRow, Share]],
    score: Score,
    figure: str,
    *,
    is_everyone: bool,
) -> list[str]:
    among = _WHERE[score] + ("" if is_everyone else " among the ranked bots")
    best = next(share for bot, share in ranked if bot in top)
    if len(ranked) == 1:
        return [f"Only {named(top)} has a rank.", f"It scores {figure}."]
    if len(top) > 1:
        sentences = [f"{named(top)} are level{among}.", f"Each scores {figure}."]
    elif best["rank_high"] == 1:
        return [f"{named(top)} leads{among}.", f"It scores {figure}, a lead too large to put down to luck."]
    else:
        sentences = [
            "Too close to call.",
            f"{named(top)} is ahead{among} with {percent(best['value'])}, but that could be luck.",
        ]
    if rivals := [bot for bot, share in ranked if share["rank_low"] == 1 and bot not in top]:
        sentences.append(f"{named(rivals)} could also be first.")
    return sentences


def _left_out(bots: list[EntrantRow], score: Score) -> list[str]:
    """Who has no rank, and why. Any of them might be better than the leader."""
    scored = having(bots, score)
    thin = [bot for bot, share in scored if share["provisional"]]
    held = [bot for bot, share in scored if not share["rank"] and not share["provisional"]]
    sentences = []
    if retired := [bot for bot in held if "retired" in bot["flags"]]:
        sentences.append(f"{with_verb(retired, 'has', 'have')} been retired.")
        held = [bot for bot in held if bot not in retired]
    if len(thin) == len(scored):
        subject = "This score is" if len(thin) == 1 else "These scores are"
        sentences.append(f"{subject} provisional: from too few judges or matches to rely on.")
    elif thin:
        sentences.append(f"{with_verb(thin, 'has', 'have')} too few judges or matches for a rank.")
    if failing := [bot for bot in held if "unreliable" in bot["flags"]]:
        sentences.append(f"{named(failing)} failed in too many matches for a rank.")
    if waiting := [bot for bot in held if bot not in failing]:
        sentences.append(f"{with_verb(waiting, 'needs', 'need')} votes on more kinds of clip for a rank.")
    if len(scored) > 1 and (without := [bot for bot in bots if not bot[score]]):
        lacking = "overall score" if score == "humanness" else f"score{_WHERE[score]}"
        sentences.append(f"{with_verb(without, 'has', 'have')} no {lacking}.")
    return sentences


def _only_a_part(results: Results, score: Score) -> list[str]:
    if score == "humanness":
        return []
    if not results["method"]["weights"][score]:
        return [f"In this study, {SOURCES[score]} do not count towards the overall score."]
    return [f"The overall score also needs {SOURCES['fpa' if score == 'tpa' else 'tpa']}."]


def _passing(results: Results) -> Headline:
    tested = [bot for bot in results["entrants"] if bot["passes"] is not None]
    if not tested or not (people := results["baseline"]["humanness"]):
        return Headline(_PASSES, "These results cannot say.", _why_untested(results))
    grounds = [f"Real people score {percent(people['value'])}.", pass_rule(results)]
    if unsettled := _unsettled(results, tested):
        grounds.append(f"For {named(unsettled)}, the votes leave that open.")
    elif not tested[0]["passes"]:
        grounds.append(f"{named(tested[:1])} clearly falls short of that.")
    if passing := [bot for bot in tested if bot["passes"]]:
        if not results["crowd"]["tells_apart"]:
            grounds.append(
                "The judges were not just guessing: they saw through a control, a bot that is meant to be easy to spot."
            )
        if waiting := [bot for bot in passing if "awaiting_review" in bot["flags"]]:
            grounds.append(f"The result of {named(waiting)} is awaiting the organiser's review.")
        return Headline(_PASSES, f"Yes: {with_verb(passing, 'passes', 'pass')}.", " ".join(grounds), True)
    return Headline(_PASSES, "No bot is shown to pass.", " ".join(grounds))


def _unsettled(results: Results, tested: list[EntrantRow]) -> list[EntrantRow]:
    """Method 1 records no outcome, so there the best bot's is read from its gap to people."""
    if results["method"]["version"] > 1 or (first := tested[0])["passes"]:
        return [bot for bot in tested if is_undecided(bot)]
    gap = next(
        pair["humanness"]
        for pair in results["differences"]
        if (pair["first"], pair["second"]) == (first["name"], None) and pair["humanness"]
    )
    return [] if gap["high"] < -results["method"]["margin"] else [first]


def _why_untested(results: Results) -> str:
    baseline, bots = results["baseline"], results["entrants"]
    rule = "To pass, a bot's score must come close to that of real people."
    if not any(baseline[score] for score in SCORES):
        return (
            f"{rule} There is no human baseline to compare with: no vote on a person's play has been counted."
        )
    if not baseline["humanness"]:
        return f"{rule} People have no overall score, which needs {SOURCES['tpa' if baseline['fpa'] else 'fpa']}."
    if baseline["humanness"]["provisional"]:
        return f"{rule} People's own score comes from too few people or judges to rely on."
    if not any(bot["humanness"] and bot["humanness"]["rank"] for bot in bots):
        return f"{rule} Only a bot with a rank on the overall score is tested, and there is none."
    return (
        f"{rule} The judges have not shown that they can tell people from bots, "
        "and judges who guess would let any bot pass."
    )


def _most_picked(picks: Picks) -> Headline:
    how = "People meet several hidden players at once, and pick one as the human."
    bots = [option for option in picks["options"] if option["kind"] != "human"]
    if not bots:
        answer = "No pick had a bot to choose." if picks["picks"] else "No picks have been counted."
        return Headline(LEADS, answer, how)
    above = [bot for bot in bots if bot["p_holm"] < PICK_LEVEL and bot["value"] > bot["chance"]]
    first = (above or bots)[0]
    record = (
        f"{named([first])} was picked {first['picked']:,} of {counted(first['offered'], 'time')}, "
        f"or {percent(first['value'])}, where blind picking would give {percent(first['chance'])}."
    )
    if above:
        answer = f"{with_verb(above, 'was', 'were')} picked more often than luck explains."
        grounds = f"{how} {record}"
    else:
        answer = "No bot stands out."
        grounds = f"{how} {record} No bot did better than luck can explain."
    return Headline(LEADS, answer, grounds + f" {CONTROL}" * ("(a control)" in answer + record))


def _picks_cannot_pass(picks: Picks) -> Headline:
    grounds = "A player has to pick someone, even among bots. So a pick says only who seemed the most human."
    if picks["picks"]:
        grounds += (
            f" A real person was on offer in {picks['with_a_person']:,} of {counted(picks['picks'], 'pick')}."
        )
    return Headline(_PASSES, "Picks cannot say.", grounds)
