"""The plain sentences in Results that say why something is null, or holds less than it seems to."""

from humanness.scoring.errors import listing
from humanness.scoring.votes.document import PARTS, EntrantRow, MethodUsed, Results, Share, having
from humanness.scoring.votes.shares import ENOUGH

MAX_COMPARED = 30  # Pairs grow with the square of the bots, so only this many are compared with each other.
BLOC_NOTE = "Some judges seem always to favour"
NO_VOTES = "There are no votes yet, so there are no scores and no human baseline."


def notes_on(results: Results, can_judge: bool) -> list[str]:
    """No note names a person, since a site shows people only pooled."""
    if not results["crowd"]["votes"]:
        return [NO_VOTES]
    bots = [entrant for entrant in results["entrants"] if entrant["kind"] != "human"]
    return _on_bots(bots, results["method"]) + _on_people(results, can_judge) + _on_passing(results)


def rests_on_picks(results: Results) -> bool:
    """Whether picks are all that there is, or all that live play will give."""
    if "picks" not in results or results["crowd"]["votes"]:
        return False
    return bool(results["picks"]["picks"]) or not results["method"]["weights"]["fpa"]


def notes_that_apply(results: Results) -> list[str]:
    """A study of picks alone does not lack votes."""
    return [note for note in results["notes"] if note != NO_VOTES or not rests_on_picks(results)]


def is_unwatched(share: Share) -> bool:
    """Provisional although it has enough judges and matches, since `attention` has left them next to no weight."""
    return share["provisional"] and min(share["judges"], share.get("people", share["matches"])) >= ENOUGH


def _on_bots(bots: list[EntrantRow], method: MethodUsed) -> list[str]:
    notes, weights = [], method["weights"]
    played = (
        "played against them" if method["version"] == 1 else "met them in a match"
    )  # 0.1.0 had no partners

    def say(sentence: str, about: list[EntrantRow]) -> None:
        if about:
            notes.append(sentence.format(listing([bot["name"] for bot in about])))

    voted = [bot for bot in bots if bot["fpa"] or bot["tpa"]]
    say("There are no votes yet on {}.", [bot for bot in bots if not (bot["fpa"] or bot["tpa"])])
    for part in PARTS:
        label = part.upper()
        source = f"people who {played}" if part == "fpa" else "people who watched clips"
        if weights[part]:
            lacking = [bot for bot in voted if not bot[part]]
            say(f"Humanness needs {label}, from {source}, and there is none for {{}}.", lacking)
        scored = having(voted, part)
        say(
            f"{label} is provisional for {{}}: with fewer than {ENOUGH} matches, the interval holds for "
            f"those {'clips' if part == 'tpa' else 'matches'} only.",
            [bot for bot, share in scored if share["matches"] < ENOUGH],
        )
        say(
            f"{label} is provisional for {{}}: there are fewer than {ENOUGH} judges.",
            [bot for bot, share in scored if 1 < share["judges"] < ENOUGH],
        )
        say(
            f"{label} is provisional for {{}}: hardly any of its judges seem to have been watching.",
            [bot for bot, share in scored if is_unwatched(share)],
        )
        say(
            f"{label} has one judge for {{}}, so it is provisional and its interval runs from 0 to 1.",
            [bot for bot, share in scored if share["judges"] == 1],
        )
    say(
        BLOC_NOTE + " {}. The flag changes no score: look at who they are.",
        [bot for bot in bots if "bloc" in bot["flags"]],
    )
    say(
        "The judges of {} were more or less lenient than the rest. The adjusted score allows for that.",
        [bot for bot in bots if "uneven" in bot["flags"]],
    )
    if len(voted) == 1:
        notes.append("Only one bot has votes, so there is no other to compare it with.")
    if len(voted) > MAX_COMPARED:
        notes.append(f"Differences between bots are listed for the first {MAX_COMPARED} only.")
    return notes


def _on_people(results: Results, can_judge: bool) -> list[str]:
    baseline, crowd = results["baseline"], results["crowd"]
    notes = []
    if not (baseline["fpa"] or baseline["tpa"]):
        notes.append("There is no human baseline, so no bot can be said to pass as human.")
    elif not baseline["humanness"]:
        missing = "TPA" if baseline["fpa"] else "FPA"
        notes.append(f"The human baseline has no {missing}, so it has no humanness for a bot to match.")
    elif baseline["humanness"]["provisional"]:
        notes.append(
            f"The human baseline is provisional, with fewer than {ENOUGH} people or {ENOUGH} judges, "
            "so no bot can be said to pass as human."
        )
    elif not can_judge:
        notes.append(
            "No bot can be said to pass as human: the judges have neither told people from bots nor put a "
            "control below people, and a crowd that guesses would pass everything."
        )
    if crowd["tells_apart"] is None:
        notes.append("There is no crowd check (d′): it needs votes on clips of both people and bots.")
    elif crowd["d_prime"] is None:
        notes.append("There is no d′, because people or bots were called human every time, or never.")
    return notes


def _on_passing(results: Results) -> list[str]:
    notes = []
    tested = [entrant for entrant in results["entrants"] if entrant.get("pass_test")]
    floor = results.get("floor")
    if tested and floor and floor["kind"] != "control" and results["method"].get("reach"):
        notes.append(
            f"No control has enough votes, so the floor is the lowest bot, {floor['name']}. "
            "A high floor makes passing hard: add a control, which is a bot that acts at random."
        )
    if unlinked := [
        bot["name"]
        for bot, share in having(tested, "humanness")
        if bot["passes"] and not share.get("adjusted")
    ]:
        notes.append(
            f"Common judges do not link {listing(unlinked)} with most other players, so their leniency cannot be "
            "allowed for in full."
        )
    if results["method"].get("running"):
        notes.append(
            "These are running intervals. They are about half as wide again as final ones, so that they hold however "
            "often they are looked at."
        )
    return notes
