"""The machine judge's verdict on each bot."""

from collections.abc import Sequence

from humanness.scoring.detection.classifier import auc_of, held_out_wins
from humanness.scoring.detection.document import Estimate, Verdict
from humanness.scoring.detection.play import Player, Watched
from humanness.scoring.detection.sample import Sample, sample_of
from humanness.scoring.detection.tells import tells_of
from humanness.scoring.votes.shares import ENOUGH

# Each group's play trains the models that judge the others, so their errors go together. That can double the variance.
DOUBT = 2
_WORDS = (
    (0.95, "almost always"),
    (0.85, "easily"),
    (0.7, "more often than not"),
    (0, "a little better than chance"),
)


def verdict_on(matches: Sequence[Watched], bot: Player) -> Verdict:
    sample = sample_of(matches, bot.name)
    verdict: Verdict = {
        "name": bot.name,
        "kind": bot.kind,
        "auc": None,
        "summary": _lack(sample, matches, bot),
        "people": len(sample.people()),
        "matches": sample.matches(),
        "tells": [],
    }
    if not verdict["summary"]:
        pairs = sample.pairs()
        verdict["auc"] = auc = auc_of(sample, pairs, held_out_wins(sample, pairs), DOUBT)
        verdict["tells"] = tells_of(sample, pairs)
        verdict["summary"] = _meaning(auc, bool(verdict["tells"]))
    return verdict


def _lack(sample: Sample, matches: Sequence[Watched], bot: Player) -> str:
    """Why there is no figure, or nothing."""
    if min(sample.groups(True), sample.groups(False)) >= ENOUGH:
        return ""
    seen = [{match.players[window.seat] for window in match.windows} for match in matches]
    people = len({each for players in seen for each in players if each.kind == "human"})
    own = sum(bot in players for players in seen)
    is_any_short = not all(match.windows for match in matches)
    whole = " Only a match that lasts as long as a clip counts." * is_any_short
    if people < ENOUGH:
        return f"Too few people for a figure: it takes the play of {ENOUGH}, and has that of {people}.{whole}"
    if own < ENOUGH:
        return f"Too few matches for a figure: it takes {ENOUGH} of this bot's, and has {own}.{whole}"
    if len(sample.people()) < ENOUGH or sample.matches() < ENOUGH:
        return (
            f"Too few people or matches for a figure: it takes {ENOUGH} of each that share a map and a seat with the "
            f"other side, and has {len(sample.people())} and {sample.matches()}. Let the bot play on people's maps, "
            "in their seats."
        )
    if sample.groups(False) < ENOUGH:
        return (
            f"Too few people for a figure: it takes {ENOUGH}, and has {sample.groups(False)}, since those who "
            "played together count as one."
        )
    return (
        f"Too few matches for a figure: it takes {ENOUGH}, and has {sample.groups(True)}, since those with the "
        "same person count as one."
    )


def _meaning(auc: Estimate, has_tells: bool) -> str:
    if auc["low"] <= 0.5:
        words = "The machine cannot surely tell it from people with this much play."
        return words + " So its tells may be chance." * has_tells
    how = next(words for least, words in _WORDS if auc["value"] >= least)
    return f"The machine tells it from people {how}." + " No one habit stands out." * (not has_tells)
