"""The columns of every exported table, and what each means."""

from humanness.arena.contract import Measure
from humanness_site.workflows.participant_table import intake_columns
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
_MAP = {"map": "The map, or the video's group in its list."}
_EXCLUDED = {"excluded": "Why the judge, the clip or a person's play in it was set aside."}
_WATCHED = {
    name: _VOTES[name] for name in ("confidence", "cast_at", "watched", "replays", "stalls", "hidden")
}
_CHOICES = {
    "judge": _JUDGE,
    "first": f"Player 1, on the left or above. {_VOTES['player1']}",
    "second": "Player 2.",
    "winner": "Who seemed more human: first, second or tie.",
    "first_kind": _KIND,
    "second_kind": _KIND,
    "first_clip": "Player 1's clip.",
    "second_clip": "Player 2's clip.",
    "first_match": "The match that Player 1's clip came from.",
    "second_match": "The same for Player 2.",
    **_MAP,
    **_WATCHED,
    "reason": "What gave away the player who was not chosen: aim, movement, reactions or decisions.",
    "words": "The same, in the judge's own words.",
    "moment": "Seconds into the clip at which that player gave itself away.",
}
_RATINGS = {
    "judge": _JUDGE,
    "trial": "Counts the players that this judge rated, from 1.",
    "opponent": "The player who was rated. All people are pooled as human.",
    "opponent_kind": _KIND,
    "clip": "The clip that they were seen in.",
    "match": _MATCH,
    "position": "1 or 2: which player of the ballot.",
    "instrument": "The questionnaire, which is in clip_instrument.toml.",
    "item": "The question, as listed below.",
    "value": "As given: reversed items are not turned round.",
    **_MAP,
    **_WATCHED,
}
_OF_SCORES = ("votes.csv", "judgements.csv", "excluded_votes.csv", "outside_baseline.csv", "tries.csv")
_TABLES: Tables = {
    "choices.csv": ("One row a choice that counts.", _CHOICES),
    "excluded_choices.csv": ("Choices that do not count, as in choices.csv.", _CHOICES | _EXCLUDED),
    "ratings.csv": ("One row an answer about one player of a clip.", _RATINGS),
    "excluded_ratings.csv": ("Ratings that do not count, as in ratings.csv.", _RATINGS | _EXCLUDED),
    "votes.csv": ("One row a verdict that counts.", _VOTES | _AUTHORS | _MAP),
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
            **_MAP,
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
            **_MAP,
        },
    ),
    "corrections.csv": (
        "One row a label of a clip that was corrected after the study opened. The other tables have the new label.",
        {
            "corrected_at": "In UTC.",
            "clip": "The clip.",
            "label": "player1, player1_kind, player2, player2_kind, match or group.",
            "was": "Its value before. The name of someone who withdrew is left empty.",
            "now": "Its value afterwards.",
            "reason": "As the organiser gave it.",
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
            "player": f"{_VOTES['player1']} Empty if they withdrew.",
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
            "wins": "Those of them that they won. Empty in a cooperative game, and in one that is not for two.",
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
    """Those that this study's design has, with columns for its measures, intake questions and conditions."""
    protocol = study.protocol
    wanted = dict.fromkeys(_OF_SCORES, protocol.gives_humanness or protocol.live.gives_fpa)
    wanted |= dict.fromkeys(("choices.csv", "excluded_choices.csv"), protocol.is_choice)
    wanted |= dict.fromkeys(("ratings.csv", "excluded_ratings.csv"), protocol.judging.asks_ratings)
    wanted["corrections.csv"] = study.corrections.exists()
    own = {"playstyle.csv": {measure.key: _meaning(measure) for measure in measures_of(study)}}
    own["participants.csv"] = intake_columns(study)

    def condition(name: str, columns: dict[str, str]) -> dict[str, str]:
        if not protocol.conditions or name in ("tries.csv", "corrections.csv"):
            return {}
        if name == "clips.csv":
            return {"condition": "The conditions that show this clip, joined by +."}
        if "judge" in columns:
            return {"condition": "The participant's condition."}
        return {"condition": "For a participant's play, their condition."}

    return {
        name: (about, columns | own.get(name, {}) | condition(name, columns))
        for name, (about, columns) in _TABLES.items()
        if wanted.get(name, True)
    }


def _meaning(measure: Measure) -> str:
    unit = "a share, from 0 to 1" if measure.unit == "share" else measure.unit
    axis = f" {'Less' if measure.inverse else 'More'} means more {measure.axis}." if measure.axis else ""
    return f"{measure.label}{f' ({unit})' if unit else ''}.{axis}"
