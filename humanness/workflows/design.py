"""Warns of a design that cannot answer its question."""

from collections.abc import Iterator

from django.db.models import Count, Q

from clips.imports import differences
from live.plans import live_bots, pick_matches
from scoring.notes import listing
from scoring.shares import ENOUGH
from studies.models import Entrant, Study
from studies.roster import bots, playable


def _matches_by_bot(study: Study) -> dict[str, int]:
    """Those that each has, or will have once the study opens."""
    if study.protocol.is_external:
        shown = study.clips.filter(on_show=True, appearances__entrant__in=bots(study))
        matches: dict[str, set[object]] = {bot.name: set() for bot in bots(study)}
        for name, match, clip in shown.values_list("appearances__entrant__name", "source_match", "pk"):
            matches[name].add(match or clip)
        return {name: len(own) for name, own in matches.items()}
    planned = study.protocol.matches.per_pair * (playable(study).count() - 1)
    played = Count("seats", filter=Q(seats__match__in=study.matches.exclude(pk__in=pick_matches(study))))
    return {bot.name: max(bot.played, planned) for bot in playable(study).annotate(played=played)}


def _people(study: Study) -> int:
    """Without those who have only met several opponents at once, whose play nobody judges."""
    people = study.entrants.filter(kind=Entrant.Kind.HUMAN).exclude(participant__preview=True)
    return people.filter(Q(seats__trial=None) | Q(seats__trial__opponents=1)).distinct().count()


def warnings(study: Study) -> Iterator[str]:
    protocol, matches = study.protocol, _matches_by_bot(study)
    people = _people(study)
    if not people and not protocol.live.gives_fpa:
        yield (
            "No people: with neither one-against-one live play nor videos of people there is no human baseline, "
            "so the study can rank bots but cannot say whether one passes as human."
        )
    elif people < ENOUGH and (study.is_locked or not protocol.live.gives_fpa):
        yield f"Too few people: the human baseline needs the play of {ENOUGH}, and has that of {people}."
    if not bots(study).filter(kind=Entrant.Kind.CONTROL).exists():
        yield (
            "No control: without a plainly robotic bot, a crowd that cannot tell people from bots "
            "looks the same as one that is guessing, and no bot can pass."
        )
    if not bots(study).filter(kind=Entrant.Kind.BOT).exists():
        yield (
            "No bots: import videos." if protocol.is_external else "No bots: add some, or invite researchers."
        )
    if few := [name for name, count in matches.items() if count < ENOUGH]:
        yield f"Too few matches: with fewer than {ENOUGH} each, {listing(few)} can have no rank."
    if protocol.live.gives_fpa and not protocol.live.human_share and protocol.scoring.fpa_weight:
        yield "No human opponents: with live.human_share = 0 the baseline has no FPA, so no bot can pass."
    if not protocol.live.gives_fpa and protocol.scoring.fpa_weight and not study.imported_rows.exists():
        yield "No first-person votes: H needs them, so import some or set scoring.fpa_weight = 0."
    if protocol.live.pick.matches and not live_bots(study).exists():
        yield "No picks: until a bot can play live, players get no matches against several opponents."
    if not protocol.is_external and (
        (whole := protocol.matches.seconds / protocol.clips.speed) < protocol.clips.seconds
    ):
        yield (
            f"Short clips: at clips.speed = {protocol.clips.speed:g} a whole match passes in {whole:.3g} s, "
            f"so none can last {protocol.clips.seconds} s."
        )
    is_long = protocol.judging.clips * protocol.clips.seconds >= 240
    if protocol.recruitment.panel == "prolific" and is_long and protocol.quality.checks_to_fail < 2:
        yield "Prolific lets a study of five minutes or more reject only those who fail two checks."
    yield from differences(study)
