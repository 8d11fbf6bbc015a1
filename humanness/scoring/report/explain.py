"""One plain sentence for each term in the results. Pages and reports show the same ones."""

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
}
