"""Where the next votes and the next matches do most good, from the latest Results alone."""

import math
from collections.abc import Mapping

import numpy as np
from scipy.special import log_ndtr

from humanness.scoring.arrays import Floats
from humanness.scoring.errors import InputError, quote
from humanness.scoring.planning.sizing import VOTES_PER_MATCH
from humanness.scoring.votes.document import EntrantRow, Results
from humanness.scoring.votes.shares import ENOUGH, widening

STRATEGIES = ("even", "widest", "best")
# This much is always spread evenly, so that an unlucky start is put right and no judge sees one bot only.
_EVEN_PART = 0.1
_HORIZON = (
    100  # "widest" plans for this many ballots, or for a twentieth of the votes so far if that is more.
)
_HEADROOM = 1.25


def ballot_shares(results: Results, strategy: str) -> dict[str, float]:
    """The share of the coming ballots for each bot and control. The shares sum to 1.

    "widest" brings the widest TPA intervals down to one level, taking width to fall with the root of the
    votes. One of 0.2 from 100 votes needs 300 more to match one of 0.1, so it gets all but the even part:
    0.95 against 0.05.

    "best" gives half to the leader and half to its challengers, by how likely each is to be the better.
    Bots that are still provisional come first.
    """
    if strategy not in STRATEGIES:
        raise InputError(f"Unknown allocation {quote(strategy)}. Use {', '.join(STRATEGIES)}.")
    bots = _bots(results)
    if not bots:
        return {}
    weigh = {"widest": _widest, "best": _best}.get(strategy)
    weights = weigh(bots, _widths(bots, results)) if weigh else np.ones(len(bots))
    shares = _EVEN_PART / len(bots) + (1 - _EVEN_PART) * weights / weights.sum()
    return {bot["name"]: float(share) for bot, share in zip(bots, shares, strict=True)}


def matches_wanted(results: Results, recorded: Mapping[str, int] | None = None) -> dict[str, int]:
    """The bots that more matches would help more than more votes, and how many more to record of each.

    That is so below five matches, and from ten votes a match, where the luck of the matches is about a third
    of the variance. 120 votes on 10 matches want 5 more, which leaves room for a quarter more votes.
    `recorded` counts the matches that each bot has or has coming: Results know only those with votes.
    """
    wanted = {}
    for bot in _bots(results):
        votes, matches = (bot["tpa"]["votes"], bot["tpa"]["matches"]) if bot["tpa"] else (0, 0)
        matches = max(matches, (recorded or {}).get(bot["name"], 0))
        if matches < ENOUGH or votes >= VOTES_PER_MATCH * matches:
            enough = max(ENOUGH, math.ceil(_HEADROOM * votes / VOTES_PER_MATCH))
            wanted[bot["name"]] = enough - matches
    return wanted


def _bots(results: Results) -> list[EntrantRow]:
    return [entrant for entrant in results["entrants"] if entrant["kind"] != "human"]


def _unplaced(bots: list[EntrantRow]) -> Floats:
    return np.array([not bot["tpa"] or bot["tpa"]["provisional"] for bot in bots], float)


def _widths(bots: list[EntrantRow], results: Results) -> Floats:
    """Those of ordinary intervals, which fall with the root of the votes and tell the standard error."""
    widths = np.array([bot["tpa"]["high"] - bot["tpa"]["low"] if bot["tpa"] else 1 for bot in bots], float)
    if results["method"].get("running"):
        votes = np.array([bot["tpa"]["votes"] if bot["tpa"] else 0 for bot in bots], float)
        widths[votes > 0] /= widening(votes[votes > 0], 0.95)
    return widths


def _widest(bots: list[EntrantRow], widths: Floats) -> Floats:
    # A provisional interval holds for its few clips only, so it may be narrow without the bot being placed.
    widths = np.maximum(widths, 0.5 * _unplaced(bots))
    votes = np.array([max(bot["tpa"]["votes"] if bot["tpa"] else 0, ENOUGH) for bot in bots])
    # For the k widest to share the horizon and end level, 1/level² = (horizon + Σ votes) / Σ votes·width².
    # The true k is the one that gives the highest level.
    order = np.argsort(-widths)
    horizon = max(_HORIZON, votes.sum() / 20)
    level_squared = (np.cumsum((votes * widths**2)[order]) / (horizon + np.cumsum(votes[order]))).max()
    return votes * np.maximum(widths**2 / level_squared - 1, 0)


def _best(bots: list[EntrantRow], widths: Floats) -> Floats:
    contends = np.array([bot["kind"] == "bot" for bot in bots])
    if contends.sum() < 2:
        return _widest(bots, widths)
    if (waiting := _unplaced(bots) * contends).any():
        return waiting
    values = np.array(
        [bot["tpa"]["value"] if bot["tpa"] and bot["kind"] == "bot" else -np.inf for bot in bots]
    )
    errors, leader = widths / (2 * 1.96), int(values.argmax())
    log_chance = log_ndtr((values - values[leader]) / np.hypot(errors, errors[leader]))
    log_chance[leader] = -np.inf
    weights = np.exp(log_chance - log_chance.max())
    weights[leader] = weights.sum()
    return weights
