"""A study's questionnaire analysis and its report, made from its real settings."""

from collections import Counter
from collections.abc import Iterator

from django.db.models import Count, Max

from clips.models import Clip
from humanness.arena.games import get_game
from humanness.scoring.errors import listing
from humanness.scoring.questionnaires.answers import answers_from_rows
from humanness.scoring.questionnaires.document import Analysis
from humanness.scoring.questionnaires.participants import participants_from_rows
from humanness.scoring.report.result_tables import counted
from humanness_site.workflows.participant_table import participant_rows
from judging import records, results
from judging.imports import Progress, quiet
from judging.playstyle import comparison_of
from live.models import Trial
from live.plans import matches_each, study_trials
from studies.models import AddedGame, Study
from surveys.models import Response

_ORDERS = {
    "random": "in random order",
    "counterbalanced": "in an order counterbalanced by a Latin square",
    "single": "who stayed the same throughout",
}


def analysis_of(study: Study, *, finished_only: bool = False) -> Analysis | None:
    """None where nobody has answered a questionnaire."""
    from humanness.scoring.questionnaires.analysis import (
        analyse,  # SciPy's statistics are slow to load, and few processes need them
    )

    answers = answers_from_rows(records.answer_rows(study), study.questionnaires)
    if not len(answers):
        return None
    known = {*answers.frame["judge"], *answers.trials["judge"]}
    rows = [
        {name: str(cell) for name, cell in row.items()}
        for row in participant_rows(study)
        if row["judge"] in known
    ]
    people = participants_from_rows(rows) if rows else None
    return analyse(answers, people, finished_only=finished_only, method=study.protocol.scoring.method)


def _excluded(study: Study) -> list[tuple[str, str]]:
    judges = study.participants.filter(preview=False).exclude(exclusion="").values_list("code", "exclusion")
    return [(f"Participant {code}", why) for code, why in judges]


def _also_gone(study: Study) -> Iterator[tuple[str, str]]:
    for code, why in study.clips.exclude(exclusion="").values_list("code", "exclusion"):
        yield f"Clip {code}", why
    for code in study.withdrawals.values_list("code", flat=True):
        yield f"Participant {code}", "Withdrew, and was erased"


def _has_only_intake(study: Study) -> bool:
    """The report's table of participants then says all there is to say."""
    moments = set(
        Response.objects.filter(participant__study=study).values_list("moment", flat=True).distinct()
    )
    more = study.imported_rows.filter(table="answers").exists() or study_trials(study).exists()
    return moments == {"intake"} and not more


def votes_by_kind(study: Study) -> dict[str, int]:
    counts: Counter[str] = Counter()
    by_kinds = records.counted_ballots(study).order_by().values_list("clip__kind", "second__kind")
    for first, second, count in by_kinds.annotate(Count("pk")):
        counts[first if second in (None, first) else Clip.Kind.BOT_PERSON] += count
    if study.protocol.judging.question == "rating" and study.protocol.clips.players == 1:
        return {"clips of one player": counts.total()}
    if study.protocol.seats != 2 and not study.protocol.clips.paired:
        return {"a bot": counts[Clip.Kind.BOT_BOT], "a person": counts[Clip.Kind.PERSON_PERSON]}
    word = "beside" if study.protocol.clips.paired else "with" if study.protocol.is_cooperative else "against"
    return {kind.label.replace("against", word): counts[kind.value] for kind in Clip.Kind}


def held_back(study: Study) -> int:
    """Verdicts on clips that wait for their batch to fill."""
    return 0 if study.is_closed else records.counted_ballots(study).count() % study.protocol.standings.batch


def _design_sentences(study: Study) -> Iterator[str]:
    protocol = study.protocol
    if protocol.is_choice:
        yield (
            "Judges saw two entrants at once, on random sides and from one "
            f"{'group of videos' if protocol.is_external else 'map'}, and chose the more human, "
            f"{'or called it a tie' if protocol.judging.tie else 'with no tie allowed'}. Each ballot went to the pair "
            "of entrants that had met least, with all people as one entrant."
        )
    if instrument := study.clip_instrument:
        asked = f"“{instrument.title}”" if protocol.judging.rating else f"the instrument “{instrument.title}”"
        yield f"After each clip, judges answered {asked} about each player."
        if instrument.adapted_from:
            yield f"It was adapted from {instrument.adapted_from.rstrip('.')}."
    if protocol.conditions:
        yield (
            f"Each participant was assigned for good to whichever of {len(protocol.conditions)} conditions had the "
            "fewest, at random among equals."
        )
    for each in protocol.conditions:
        clips = protocol.under(each.name).clips
        had = [f"clips of up to {clips.seconds} s", *[f"the {clips.view} view"] * bool(clips.view)]
        had += ["instructions of its own"] * bool(each.instructions)
        yield f"The condition “{each.name}” had {listing(had)}."


def protocol_sentences(study: Study) -> Iterator[str]:
    protocol = study.protocol
    clips, live, rules = protocol.clips, protocol.live, protocol.quality
    other = "partner" if protocol.is_cooperative else "opponent"
    if study.opened_at:
        yield f"The protocol was locked on {study.opened_at:%Y-%m-%d}, with the SHA-256 hash {study.protocol_hash}."
    else:
        yield "The study has not opened, so its protocol may still change."
    cuts = [each.clips for each in protocol.cuts.values()]
    count = study.clips.exclude(video="").count()
    seconds = " or ".join(map(str, sorted({cut.seconds for cut in cuts})))
    views = " or ".join(dict.fromkeys(cut.view for cut in cuts))
    if protocol.is_external:
        yield (
            f"{count // len(cuts)} videos were converted to silent clips of {clips.size[0]} × {clips.size[1]} pixels, "
            f"{clips.rate} frames a second and at most {seconds} s."
        )
    else:
        game = get_game(protocol.game)
        length, speed = f"{protocol.matches.seconds} s of game time", f"{clips.speed:g} times real speed"
        if game.turn_seconds:
            length = (
                f"{protocol.matches.seconds * game.tick_rate} moves, with {game.turn_seconds} s for a turn"
            )
            speed = f"{clips.speed * game.tick_rate:g} moves a second"
        where = "where the players had most contact"
        if game.cooperative:
            where = (
                "at fixed moments, the same for people and for bots, which played with copies of themselves"
            )
        maps, camera = f", on {listing(protocol.matches.maps)}", f" in the {views} view"
        if protocol.is_hosted:
            where, maps, camera = "from the end of each match", "", ""
            yield f"The game was the folder {game.id}, with the SHA-256 hash {AddedGame.objects.get(id=game.id).hash}."
        shown = "both players, on random sides" if clips.per_match == 1 else "one player"
        yield (
            f"Matches of {protocol.game} lasted up to {length}{maps}. "
            f"{count} clips of up to {seconds} s were cut {where}, by a rule blind to who they were, and "
            f"showed {shown}{camera}"
            f"{f', at {speed}' if game.turn_seconds or clips.speed != 1 else ''}."
        )
        if protocol.seats > 2:
            yield (
                f"The player, person or bot, took one of {protocol.seats} seats at random, and copies of one of "
                "the study's bots took the others."
            )
        if clips.paired:
            yield "A ballot showed two of them, from different matches on one map, on random sides."
        if recorded := study.matches.imported().count():
            yield f"The study imported {counted(recorded, 'match', 'matches')} played and recorded elsewhere."
        yield from study.credits
    yield from _design_sentences(study)
    if study.qualifier_id:
        yield (
            "This was a competition's final round, with one build of each author, new matches and new votes. "
            "The site showed its scores to nobody until it had closed."
        )
    if protocol.judging.reveal:
        yield "This was a practice study, which told judges who was who after each verdict."
    source = {"prolific": " recruited on Prolific", "other": " recruited from a panel", "none": ""}
    kinds = listing([f"{votes} on {kind}" for kind, votes in votes_by_kind(study).items() if votes])
    yield (
        f"Anonymous judges{source[protocol.recruitment.panel]} saw up to {protocol.judging.clips} "
        f"{'pairs of clips' if clips.paired else 'clips'} each, with “{protocol.judging.allocation}” allocation, "
        "and could answer only once a clip had had time to play."
    )
    if kinds:
        yield f"Of their {'verdicts' if protocol.gives_humanness else 'ballots'} there were {kinds}."
    if not protocol.gives_humanness and (
        reports := records.counted_ballots(study).filter(verdict="broken").count()
    ):
        yield f"{reports} of these only reported that something was wrong with a clip, and entered no result."
    if held := held_back(study):
        yield f"As the study has not closed, the scores leave out the newest {counted(held, 'verdict')} on clips."
    if rules.checks:
        yield f"Each had {rules.checks} instructed-response checks, and was excluded on failing {rules.checks_to_fail}."
    if (played := study_trials(study).filter(state=Trial.State.PLAYED)).exists():
        yield (
            f"Players met {matches_each(study)} hidden {other}s {_ORDERS[live.order]}, of whom "
            f"{live.human_share:.0%} were meant to be people."
            if protocol.seats == 2
            else f"Players had {counted(matches_each(study), 'match', 'matches')} each, which made only clips."
        )
        if (slowest := played.aggregate(ms=Max("seat__latency_ms"))["ms"]) is not None:
            yield f"The slowest median round trip was {slowest} ms."
    if live.pick.matches:
        yield (
            f"In {counted(live.pick.matches, 'match', 'matches')} each, players met {live.pick.opponents} opponents "
            "at once, on shuffled seats, and picked one as the human. Picks were tested against blind picking with "
            "an exact test, Holm-adjusted, in which the picks of two people in one match were one draw."
        )
    together = Trial.objects.filter(participant__study=study, partner__isnull=False).exclude(seat=None)
    is_hidden = live.enabled and (live.gives_fpa or live.pick.matches)
    if is_hidden and not live.human_share and not together.exists():  # people meet where there is no bot
        yield f"No {other} was a person. Players learnt that in their debrief."
    if (baseline := protocol.scoring.baseline).max_latency_ms:
        yield f"The baseline holds only play with a round trip of at most {baseline.max_latency_ms} ms."
    if baseline.item:
        yield f"The baseline holds only people who answered “{baseline.item}” with at least {baseline.at_least:g}."
    if imported := study.imported_rows.filter(table="votes").count():
        yield f"{imported} votes were gathered elsewhere and imported."


def report_of(study: Study, *, finished_only: bool = False, progress: Progress = quiet) -> str:
    from humanness.scoring.report.page import report_html  # Matplotlib is slow to load too
    from humanness_site.workflows.report_sections import sections

    progress("Scoring the votes", 0.1)
    scores = results.compute(study, blind=not study.is_closed)
    progress("Analysing the answers", 0.4)
    analysis = None if _has_only_intake(study) else analysis_of(study, finished_only=finished_only)
    progress("Drawing the figures", 0.7)
    return report_html(
        scores if study.protocol.gives_humanness or scores["crowd"]["votes"] or "picks" in scores else None,
        analysis,
        playstyle=comparison_of(study),
        sections=sections(study, scores, analysis),
        title=study.title,
        excluded=_excluded(study),
        also_gone=_also_gone(study),
        protocol=protocol_sentences(study),
    )
