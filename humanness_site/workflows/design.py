"""Warns of a design that cannot answer its question."""

import math
from collections import Counter
from collections.abc import Iterator

from django.db.models import Count, Q

from clips.imports import differences
from clips.scheduling import matches_by_pair, pairs_of
from humanness.scoring.errors import listing
from humanness.scoring.report.result_tables import counted
from humanness.scoring.votes.shares import ENOUGH
from judging.pairings import never_compared
from live.plans import live_bots, pick_matches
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
    pairs = Counter(bot.pk for pair in pairs_of(study) for bot in set(pair))
    judged = Q(seats__match__in=study.matches.exclude(pk__in=pick_matches(study)))
    if study.protocol.seats > 2:  # where a bot is often only company
        own = matches_by_pair(study)
        return {
            bot.name: max(own[frozenset({bot.pk})], study.protocol.matches.per_pair)
            for bot in playable(study)
        }
    return {
        bot.name: max(bot.played, study.protocol.matches.per_pair * pairs[bot.pk])
        for bot in playable(study).annotate(played=Count("seats__match", filter=judged, distinct=True))
    }


def _only_picks(study: Study) -> bool:
    """It seeks no scores and no ranks."""
    protocol = study.protocol
    has_verdicts = protocol.live.makes_clips or protocol.matches.per_pair or study.clips.exists()
    return bool(protocol.live.pick.matches) and not (
        has_verdicts or study.imported_rows.filter(table="votes").exists()
    )


def _telling_maps(study: Study) -> Iterator[str]:
    """Where recorded people and the bots have not played on the same maps."""
    maps = study.protocol.matches.maps
    recorded = study.matches.of_recorded_people()
    if not (with_people := set(recorded.values_list("map", flat=True))):
        return
    if bare := [name for name in maps if name not in with_people]:
        yield (
            f"The map is a tell: no person was recorded on {listing(bare)}, so a clip from there shows a bot. "
            "List only the recorded maps in matches.maps."
        )
    with_bots = set(study.matches.exclude(pk__in=recorded).values_list("map", flat=True))
    if study.is_open and with_bots and (bare := sorted(with_people - with_bots)):
        yield (
            f"The map is a tell: no bot plays on {listing(bare)}, so a clip from there shows a person. "
            f"Schedule {len(maps)} matches for each, one on every map."
        )


def _running_out(study: Study) -> Iterator[str]:
    """A judge sees a match once, and paired ballots use two each."""
    protocol, mix = study.protocol, study.protocol.judging.mix
    if not protocol.clips.paired or protocol.is_choice:
        return
    shown, human = study.matches.filter(no_clip=""), Q(seats__entrant__kind=Entrant.Kind.HUMAN)
    planned = protocol.matches.per_pair * len(pairs_of(study))
    for who, weight, count in (
        ("bots", mix.bot_bot, max(planned, shown.exclude(human).count())),
        ("people", mix.person_person, shown.filter(human).distinct().count()),
    ):
        needed = math.ceil(protocol.judging.clips * (2 * weight + mix.bot_person) / sum(dict(mix).values()))
        if 0 < count < needed:
            yield (
                f"Too few matches of {who}: a judge would see about {needed}, and there are {count}. The last ballots "
                f"would then show no {who}. Add matches{'' if study.is_locked else ', or lower judging.clips'}."
            )


def _never_asked(study: Study) -> Iterator[str]:
    on_clips = study.clip_instrument
    if (
        on_clips
        and on_clips not in study.questionnaires
        and (rest := [i for i in on_clips.items if i.when != "match"])
    ):
        yield (
            f"Never asked: the instrument {on_clips.name} has {counted(len(rest), 'question')} for the start or the "
            "end. To ask those too, also list it in instruments."
        )
    has_opponents = study.protocol.live.enabled and study.protocol.seats == 2
    lacks = "no hidden opponent" if study.protocol.live.enabled else "no live play"
    for instrument in [] if has_opponents else study.questionnaires:
        if instrument != on_clips and (items := instrument.items_at("match")):
            yield (
                f"Never asked: the instrument {instrument.name} asks {counted(len(items), 'question')} after a "
                f"live match, and this study has {lacks}."
            )


def _people(study: Study) -> int:
    """Without those who have only met several opponents at once, whose play nobody judges."""
    people = study.entrants.filter(kind=Entrant.Kind.HUMAN, admitted=True).exclude(participant__preview=True)
    return people.filter(Q(seats__trial=None) | Q(seats__trial__opponents__lte=1)).distinct().count()


def _on_scores(study: Study) -> Iterator[str]:
    """What stands in the way of a baseline, a pass or a rank."""
    protocol, matches = study.protocol, _matches_by_bot(study)
    people = _people(study)
    if not people and not protocol.live.makes_clips:
        yield (
            "No people: with neither one-against-one live play nor recordings of people there is no human baseline, "
            "so the study can rank bots but cannot say whether one passes as human."
        )
    elif people < ENOUGH and (study.is_locked or not protocol.live.makes_clips):
        yield f"Too few people: the human baseline needs the play of {ENOUGH}, and has that of {people}."
    if not bots(study).filter(kind=Entrant.Kind.CONTROL).exists():
        yield (
            "No control: without a plainly robotic bot, a crowd that cannot tell people from bots "
            "looks the same as one that is guessing, and no bot can pass."
        ) + bool(protocol.scoring.reach) * (
            " Where the crowd can tell, the weakest bot stands in as the floor of the pass test, and the better "
            "that bot is, the harder it is for any to pass."
        )
    if few := [name for name, count in matches.items() if count < ENOUGH]:
        yield f"Too few matches: with fewer than {ENOUGH} each, {listing(few)} can have no rank."
    if protocol.live.gives_fpa and not protocol.live.human_share and protocol.scoring.fpa_weight:
        yield "Nobody meets a person: with live.human_share = 0 the baseline has no FPA, so no bot can pass."
    if not protocol.live.gives_fpa and protocol.scoring.fpa_weight and not study.imported_rows.exists():
        yield "No first-person votes: H needs them, so import some or set scoring.fpa_weight = 0."


def _on_comparisons(study: Study) -> Iterator[str]:
    """What stands in the way of a ranking, or of mean ratings."""
    protocol = study.protocol
    if not _people(study) and not protocol.live.makes_clips:
        only_people = protocol.is_choice and not protocol.judging.mix.bot_bot
        yield "No people: without recordings of people or live play, " + (
            "there is nothing to show, since judging.mix.bot_bot is 0."
            if only_people
            else "bots are compared only with each other."
        )
    if few := [name for name, count in _matches_by_bot(study).items() if count < ENOUGH]:
        yield f"Too few matches: with fewer than {ENOUGH} each, the results of {listing(few)} rest on a few clips."
    if protocol.is_choice and (apart := never_compared(study)):
        yield (
            f"Never compared: no map or group joins {listing(apart)} to the other entrants, so they can have no "
            "strength. Add clips of them where the others have some."
        )


def warnings(study: Study) -> Iterator[str]:
    protocol = study.protocol
    if not bots(study).filter(kind=Entrant.Kind.BOT).exists():
        yield (
            "No bots: import videos." if protocol.is_external else "No bots: add some, or invite researchers."
        )
    if not protocol.gives_humanness:
        yield from _on_comparisons(study)
    elif not _only_picks(study):
        yield from _on_scores(study)
    if protocol.live.pick.matches and not live_bots(study).exists():
        yield "No picks: until a bot can play live, players get no matches against several opponents."
    if protocol.seats > 2 and protocol.live.makes_clips and not live_bots(study).exists():
        yield "No live play: until a bot can take the other seats, players wait in vain. Add the control."
    longest = max(each.clips.seconds for each in protocol.cuts.values())
    if not protocol.is_external and (whole := protocol.matches.seconds / protocol.clips.speed) < longest:
        yield (
            f"Short clips: at clips.speed = {protocol.clips.speed:g} a whole match passes in {whole:.3g} s, "
            f"so none can last {longest} s."
        )
    is_long = protocol.judging.clips * longest >= 240
    if protocol.recruitment.panel == "prolific" and is_long and protocol.quality.checks_to_fail < 2:
        yield "Prolific lets a study of five minutes or more reject only those who fail two checks."
    yield from early_warnings(study)
    yield from differences(study)


def early_warnings(study: Study) -> Iterator[str]:
    """Those that a new draft can have already, and that call for a change of settings before they lock."""
    if study.is_past_deadline and not study.is_locked:
        yield "The deadline for entries has passed already, so nobody can upload a bot. Change it in the settings."
    yield from _never_asked(study)
    yield from _telling_maps(study)
    yield from _running_out(study)
