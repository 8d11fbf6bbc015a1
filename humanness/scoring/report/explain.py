"""One plain sentence for each term in the results. Pages and reports show the same ones."""

from humanness.scoring.votes.document import Results

EXPLANATIONS = {
    "tpa": "Third-person assessment (TPA) is the share of verdicts on clips that called this player human; "
    "“not sure” counts as not human.",
    "fpa": "First-person assessment (FPA) is the share of verdicts that called this player human, "
    "from people who had just been in a live match with it.",
    "humanness": "Humanness (H) is the weighted average of FPA and TPA, and a player who lacks a part that "
    "has weight has no H.",
    "interval": "The 95% interval holds the scores that fit the votes, allowing for the likeness of votes "
    "from one judge or on one match.",
    "provisional": "A score is provisional if it, or a part of it, comes from fewer than five judges or five "
    "matches (for the baseline, five people); it has no rank, and more votes could move it outside its interval.",
    "rank_range": "The rank range runs from the best to the worst place that the votes leave open, "
    "counting only the bots that are clearly better or clearly worse.",
    "baseline": "The human baseline is the score of real people's play, pooled, and shows how often "
    "a person is taken for one.",
    "passes": "A bot passes as human when we are 95% sure that it falls short of the human baseline by less "
    "than the study's margin, and the judges have shown that they are not guessing.",
    "crowd": "The crowd check (d′) measures how much more often the judges called people human than bots; "
    "near 0, they could not tell them apart.",
    "none": "Without judge weights, every verdict counts the same.",
    "attention": "Attention weights count a judge by how likely they were to be watching, going by their "
    "verdicts on other players, so being fooled costs a judge nothing.",
    "reliability": "Reliability weights, as in the BotPrize, count a judge by how much more often they were "
    "right than wrong, which lowers the score of a bot that fools people.",
    "bloc": "The bloc flag means that some judges seem to call this bot human every time while judging the "
    "others normally; it changes no score.",
    "difference": "A difference is one score less another, and the votes separate the two only where its "
    "95% interval leaves out zero.",
}
UNEVEN = (
    "A bot has uneven judges if they were clearly more lenient or stricter than the rest; its adjusted score allows "
    "for that, and so does the test of whether it passes."
)
# Method 2 changes the first two of these, and adds the rest.
_METHOD_2 = {
    "baseline": "The human baseline is the score of real people's play, with each person counted alike, and shows "
    "how often a person is taken for one.",
    "passes": "A bot passes as human when we are 95% sure that it is above the line to clear, and the judges have "
    "shown that they are not guessing; it fails when we are as sure that it is below, and is otherwise undecided.",
    "floor": "The floor is the score of the lowest control, which is a plainly robotic bot, or without one that "
    "of the lowest bot; provisional scores are not used.",
    "not_sure": "“Not sure” is the share of verdicts that gave no answer or reported a broken clip; they count as "
    "not human, so many of them lower a score.",
    "adjusted": "An adjusted score is what the whole crowd would probably have said, since some judges say "
    "“human” more readily than others; ranks use the score itself.",
    "uneven": UNEVEN,
}
RUNNING = (
    "These are running intervals, taken while votes were coming in. They are wider than final ones, so that the "
    "95% holds however often you look."
)

TITLES = {
    "tpa": "TPA",
    "fpa": "FPA",
    "humanness": "Humanness",
    "interval": "Interval",
    "provisional": "Provisional",
    "rank_range": "Rank range",
    "baseline": "Human baseline",
    "passes": "Passes as human",
    "crowd": "Crowd check",
    "none": "No judge weights",
    "attention": "Attention weights",
    "reliability": "Reliability weights",
    "bloc": "Bloc",
    "difference": "Difference",
    "floor": "Floor",
    "not_sure": "Not sure",
    "adjusted": "Adjusted",
    "uneven": "Uneven judges",
}


def explanations(results: Results) -> dict[str, str]:
    """Those that are true of the method that gave these Results."""
    method = results["method"]
    if method["version"] == 1:
        return EXPLANATIONS
    running = {"interval": f"{EXPLANATIONS['interval']} {RUNNING}"} if method["running"] else {}
    return EXPLANATIONS | _METHOD_2 | running
