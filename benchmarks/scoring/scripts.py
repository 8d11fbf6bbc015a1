"""How well Review's search for a bloc's members holds simulated scripts, and how often it groups honest judges."""

from dataclasses import replace

import numpy as np

from benchmarks.scoring.crowd import Crowd
from humanness.scoring.arrays import Ints
from humanness.scoring.votes.attention import fit_attention
from humanness.scoring.votes.blocs import bloc_members, find_blocs
from humanness.scoring.votes.judgements import Votes

# What a script that always calls bot0 human says of the other players.
PATTERNS = ("honest", "random", "against", "unsure")
SHARES = (0.2, 0.05, 0.4, 0.55)
COOKIES = 80


def scripted(seed: int, pattern: str | None, honest: int, clips: int = 20, careless: float = 0.0) -> Votes:
    """Judges from `honest` up are the script's, unless there is no pattern."""
    rng, judges = np.random.default_rng([17, seed]), honest + COOKIES * bool(pattern)
    crowd = Crowd(rng, SHARES, judges, people=12, careless=careless)
    played = crowd.record_round(30)
    crowd.watch(played, judges * clips // len(played))
    votes = crowd.votes()
    each = votes.judgements
    theirs, favourite = each.judge >= honest, each.player == 0
    sees_it = np.isin(each.vote, each.vote[favourite])
    others = {"honest": each.human, "random": rng.random(len(each)) < 0.5}.get(pattern or "", False)
    answers = {"honest": each.answered | sees_it, "unsure": sees_it}.get(pattern or "", True)
    return replace(
        votes,
        judgements=replace(
            each,
            human=np.where(theirs, favourite | others, each.human),
            answered=np.where(theirs, answers, each.answered),
        ),
    )


def members(votes: Votes) -> dict[int, Ints]:
    attention, bots = fit_attention(votes.judgements, 2), np.arange(len(SHARES))
    return bloc_members(votes, attention, bots, find_blocs(votes.judgements, attention, bots, 2))


def measure(runs: int = 40) -> dict[str, float]:
    figures = {}
    for honest in (30, 200):
        for pattern in PATTERNS:
            found = [members(scripted(seed, pattern, honest)) for seed in range(runs)]
            blocs = [each.get(0, np.zeros(0)) for each in found]
            name = f"{pattern}_among_{honest}"
            figures[f"{name}_held"] = float(np.mean([(bloc >= honest).sum() / COOKIES for bloc in blocs]))
            figures[f"{name}_bystanders"] = float(np.mean([(bloc < honest).sum() / honest for bloc in blocs]))
            figures[f"{name}_other_bots"] = float(np.mean([bool(each.keys() - {0}) for each in found]))
    for careless in (0.0, 0.3):
        found = [members(scripted(seed, None, 200, careless=careless)) for seed in range(5 * runs)]
        figures[f"false_with_{careless:.0%}_careless"] = float(np.mean([bool(each) for each in found]))
    return figures
