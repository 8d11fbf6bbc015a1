"""The columns of every exported table, and the codebook that explains them."""

import shlex
from collections.abc import Iterator, Sequence

from humanness.arena.contract import Measure
from judging.playstyle import measures_of
from studies.models import Study

Tables = dict[str, tuple[str, dict[str, str]]]  # by file: what it holds, and what each column means

_JUDGE = "The participant's random code."
_MATCH = "The match. Clips of one match share it."
_KIND = "bot, control (a plainly robotic bot) or human."
_VOTES = {
    "assessment": "tpa (watched a clip) or fpa (was in the match).",
    "judge": _JUDGE,
    "match": f"{_MATCH} Empty where the players come from different matches.",
    "clip": "The clip, or two clips joined by +. Empty for fpa.",
    "player1": "A bot's name, person- and a participant's code, or the name under which a player was imported.",
    "player1_kind": _KIND,
    "player2": "Empty where one player was judged, or the other has withdrawn.",
    "player2_kind": _KIND,
    "verdict": "Two players: player1, player2, both, neither. One: human, bot. Either: unsure, broken.",
    "confidence": "1 (a guess) to 5 (certain), where asked.",
    "cast_at": "When the verdict was stored, in UTC.",
    "watched": "Seconds of the clip that were played, as the browser reported. So are the next three.",
    "replays": "Times that the clip was played again.",
    "stalls": "Times that playback waited for the network.",
    "hidden": "Times that the tab was left during the clip.",
    "player1_match": "Where a ballot showed two clips, the match that this player's came from.",
    "player2_match": "The same for the second player.",
}
_AUTHORS = {
    "player1_author": "For an uploaded build, its author, as in tries.csv.",
    "player2_author": "The same for the second player.",
}
_TABLES: Tables = {
    "votes.csv": ("One row a verdict that counts.", _VOTES | _AUTHORS),
    "judgements.csv": (
        "The same verdicts, one row a judge, clip and player. In R: "
        "`glmer(called_human ~ player + (1 | judge) + (1 | match), family = binomial)`.",
        {
            **{name: _VOTES[name] for name in ("assessment", "judge")},
            "match": "The match that this player was seen in.",
            "clip": "The clip that they were seen in. Empty for fpa.",
            "position": "1 or 2: which player of the row in votes.csv.",
            "player": _VOTES["player1"],
            "kind": _KIND,
            "verdict": "human, bot, unsure or broken.",
            "called_human": "1 if the verdict is human, else 0. A score is the mean of this column.",
            "confidence": _VOTES["confidence"],
            "reason": "What gave the player away: aim, movement, reactions or decisions.",
            "words": "The same, in the judge's own words.",
            "moment": "Seconds into the clip at which the player gave itself away.",
        },
    ),
    "excluded_votes.csv": (
        "Verdicts on clips that do not count, as in votes.csv.",
        {**_VOTES, "excluded": "Why the judge or the clip was set aside.", **_AUTHORS},
    ),
    "clips.csv": (
        "One row a clip. Its video, if exported, is videos/CLIP.mp4.",
        {
            "clip": "The clip.",
            "match": _MATCH,
            "kind": "bot_bot, bot_person or person_person. Where clips are paired: bot_bot for a bot's, and "
            "person_person for a person's.",
            "start": "Seconds into the match or the source video.",
            "seconds": "Its length.",
            "source": "The imported file that it was made from.",
            "excluded": "Why it was set aside.",
            "seat": "For a clip of one player, their seat in seats.csv.",
        },
    ),
    "seats.csv": (
        "One row a seat of a finished match. Its replay, if exported, is replays/MATCH.replay. "
        "There is none where a player withdrew or kept their play private.",
        {
            "match": _MATCH,
            "origin": "scheduled, live, or imported (played elsewhere, and added from a plays file).",
            "map": "The map.",
            "seed": "The seed.",
            "seat": "Counted from 0.",
            "player": "As in votes.csv. Empty if they withdrew.",
            "kind": _KIND,
            "score": "The game's own score. In a cooperative game, the team's.",
            "failed": "yes if the bot crashed, hung or broke a limit.",
            "latency_ms": "A person's median round trip.",
            "dropped": "The share of frames that a person was not sent.",
            "idle": "The share of the match, or of their turns, in which a person was idle.",
            "no_clip": "Why the match was not shown to judges.",
        },
    ),
    "playstyle.csv": (
        "One row a measured seat of a match between two. A measure is empty where there was no occasion for it.",
        {
            "match": _MATCH,
            "seat": "As in seats.csv.",
            "player": _VOTES["player1"],
            "kind": _KIND,
            "left_out": "Why the seat does not count in the comparison of bots with people.",
        },
    ),
    "trials.csv": (
        "One row a live match of one participant, as planned and as played.",
        {
            "judge": _JUDGE,
            "trial": "Counted from 1.",
            "state": "played, void (interrupted), skipped (they stopped before it, or before their verdict on "
            "it), or not reached yet.",
            "planned": "The planned opponent: a bot, or human. Of several: human if one was to be, else bots.",
            "planned_map": "The planned map.",
            "opponent": "Whom they really met. Several are joined by +.",
            "match": _MATCH,
            "waited": "Seconds in the lobby.",
            "human_available": "yes if anyone else was in the lobby.",
            "paired": "yes if an organiser paired two people by invitation.",
            "tags": "Tags made during play, as seconds:verdict.",
        },
    ),
    "picks.csv": (
        "One row an opponent in a match against several, after which the player picked one as the human.",
        {
            "judge": _JUDGE,
            "trial": "As in trials.csv.",
            "match": _MATCH,
            "seat": "As in seats.csv.",
            "player": "A bot's name, or human.",
            "kind": _KIND,
            "picked": "1 for the one that was picked, else 0.",
            "confidence": "In the pick: 1 (a guess) to 5 (certain).",
        },
    ),
    "answers.csv": (
        "One row an answer. A row without an item is a match that was begun and has no answers.",
        {
            "judge": _JUDGE,
            "trial": "As in trials.csv. Empty at intake and at the end.",
            "opponent": "Whom the answer is about. All people are pooled as human.",
            "opponent_kind": _KIND,
            "instrument": "The questionnaire.",
            "item": "The question, as listed below.",
            "value": "As given: reversed items are not turned round. For an ordering, the opponent's place.",
            "finished": "yes if the participant went through every planned match against one opponent.",
        },
    ),
    "participants.csv": (
        "One row a participant, the excluded too.",
        {
            "judge": _JUDGE,
            "consented_at": "In UTC.",
            "consent_version": "The words that they agreed to, as given below.",
            "pilot": "yes if they came during the pilot.",
            "outcome": "finished, failed_checks, unsuitable_device, or empty.",
            "finished": "yes if they played every planned match or, having none, finished judging.",
            "excluded": "Why their answers do not count.",
            "checks_answered": "Instructed-response checks.",
            "checks_failed": "Those of them that they failed.",
            "experience": "Their answer to the instrument's experience question.",
            "games": "Live matches against one opponent, played to the end.",
            "wins": "Those of them that they won. Empty in a cooperative game.",
            "opponent": "The first that they met.",
        },
    ),
    "outside_baseline.csv": (
        "People's play that the study's rules or an exclusion keep out of the human baseline.",
        {"match": _MATCH, "player": _VOTES["player1"]},
    ),
    "tries.csv": (
        "One row an author of uploaded builds. Under method 2, each further build makes the pass test stricter.",
        {
            "author": "A pseudonym, numbered in the order of the authors' first builds.",
            "builds": "Their accepted builds in this study, with or without votes.",
        },
    ),
}


def tables(study: Study) -> Tables:
    """With a column for each of the game's own measures."""
    about, columns = _TABLES["playstyle.csv"]
    measures = {measure.key: _meaning(measure) for measure in measures_of(study)}
    return _TABLES | {"playstyle.csv": (about, columns | measures)}


def _meaning(measure: Measure) -> str:
    unit = "a share, from 0 to 1" if measure.unit == "share" else measure.unit
    axis = f" {'Less' if measure.inverse else 'More'} means more {measure.axis}." if measure.axis else ""
    return f"{measure.label}{f' ({unit})' if unit else ''}.{axis}"


def _on_method(study: Study) -> str:
    method = study.protocol.scoring.method
    named = f"The study is scored by method {method}."
    if method == 1:
        return f"{named} To run it again in the same way, study.toml needs method = 1 under [scoring]."
    if study.is_closed:
        return named
    return (
        f"{named} It has not closed, so its intervals are running ones, which are wider than the final ones."
    )


def _lines(study: Study, options: Sequence[str]) -> Iterator[str]:
    yield from (
        f"# Codebook: {study.title}",
        "",
        f"Protocol hash: {study.protocol_hash or 'not locked yet'}",
        "",
    )
    yield (
        "Tables are UTF-8 CSV. Read ids as text. A cell that a spreadsheet would run, such as one that begins "
        "with =, has an apostrophe put before it. study.toml is the study file, as its author wrote it."
    )
    yield from ("", _on_method(study))
    for credit in study.credits:
        yield from ("", credit)
    yield from (
        "",
        "This command prints results.json:",
        "",
        f"    humanness score votes.csv {shlex.join(options)} --json",
    )
    for name, (about, columns) in tables(study).items():
        yield from ("", f"## {name}", "", about, "", "| Column | Meaning |", "|---|---|")
        yield from (f"| {column} | {meaning} |" for column, meaning in columns.items())
    for instrument in study.questionnaires:
        yield from ("", f"## Instrument {instrument.name}, version {instrument.version}", "")
        for item in instrument.items:
            values = (
                [f"{n} {label}".strip() for n, label in item.points]
                if item.kind == "likert"
                else item.options
            )
            notes = [item.kind, f"asked at {item.when}", *["reversed in scales"] * item.reversed]
            yield f"- {item.id} ({', '.join(notes)}): {item.text} {'; '.join(values)}".rstrip()
        yield from (
            f"- The scale {scale.id} is the mean of {', '.join(scale.items)}." for scale in instrument.scales
        )
    for consent in study.consents.order_by("pk"):
        yield from (
            "",
            f"## Consent, version {consent.version}",
            "",
            *(f"> {line}" for line in consent.words.splitlines()),
        )


def codebook(study: Study, options: Sequence[str]) -> str:
    """`options` are those with which `humanness score` gives the exported results."""
    return "\n".join(_lines(study, options)) + "\n"
