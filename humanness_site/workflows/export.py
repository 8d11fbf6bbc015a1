"""Writes a study's data into a folder. Nothing in it names a recruiter's id."""

import csv
import json
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import product
from pathlib import Path
from typing import IO, Any

from django.db.models import Q, QuerySet
from django.db.models.fields.files import FieldFile

from clips.models import Appearance, Job, Seat
from humanness_site.workflows import export_results
from humanness_site.workflows.codebook import codebook
from humanness_site.workflows.export_columns import tables
from humanness_site.workflows.joining import settle_recruits
from humanness_site.workflows.lifecycle import finish_closing
from humanness_site.workflows.participant_table import participant_rows
from humanness_site.workflows.vote_files import DETAILS, cell, write_votes
from judging import records
from judging.comparisons import choice_rows, rating_rows
from judging.eligibility import BuildRecord, build_records
from judging.imports import Progress, quiet
from judging.models import Ballot, Tell
from judging.picks import pick_rows
from judging.playstyle import measured_seats
from live.debrief import opponent_name
from live.models import Trial
from studies.models import Entrant, Study
from studies.rewriting import as_toml

Row = Mapping[str, Any]
_UNPROVEN = "Reported a clip without having fetched it"
_OUTSIDE = "Shows a person's play that is kept out of the baseline"
_ALONE = "Shows one bot on both sides, since a label was corrected"
_CAUSES = ("participant__exclusion", "clip__exclusion", "second__exclusion")


def _write_rows(file: IO[str], columns: Iterable[str], rows: Iterable[Row]) -> int:
    columns, writer, count = list(columns), csv.writer(file), 0
    writer.writerow(columns)
    for row in rows:
        writer.writerow(map(cell, map(row.get, columns)))
        count += 1
    return count


def _with_conditions(rows: Iterable[Row], conditions: Mapping[str, str]) -> Iterator[Row]:
    for row in rows:
        who = row.get("judge") or row.get("player", "").removeprefix(Entrant.PERSON_PREFIX)
        yield {"condition": conditions.get(who), **row}


def _with_tells(study: Study, choices: Iterable[Row]) -> Iterator[Row]:
    tells = Tell.objects.filter(ballot__participant__study=study).values(
        "ballot", "position", "reason", "words", "moment"
    )
    by_place = {(each["ballot"], each["position"]): each for each in tells}
    for row in choices:
        yield {**row, **by_place.get((row["pk"], 2 if row["winner"] == "first" else 1), {})}


def _excluded(study: Study, rows_of: Callable[..., Iterator[Row]]) -> Iterator[Row]:
    """Of choices or of ratings."""
    cast = Ballot.objects.filter(participant__study=study, participant__preview=False).exclude(cast_at=None)
    for row in rows_of(study, cast.order_by("cast_at", "pk"), "pk", *DETAILS, *_CAUSES, everyone=True):
        unscored = _OUTSIDE if row["outside"] else _ALONE if row.get("alone") else ""
        if reason := next(filter(None, map(row.get, _CAUSES)), unscored):
            yield {**row, "excluded": reason}


def _with_authors(votes: Iterable[Row], builds: Mapping[str, BuildRecord]) -> Iterator[Row]:
    for vote in votes:
        shown = {side: builds.get(vote.get(side, "")) for side in ("player1", "player2")}
        yield {**vote, **{f"{side}_author": build.author for side, build in shown.items() if build}}


def _excluded_votes(study: Study) -> Iterator[Row]:
    cast = Ballot.objects.filter(clip__study=study, participant__preview=False).exclude(cast_at=None)
    clips = study.clips.exclude(exclusion="")
    set_aside = Q(participant__in=study.participants.exclude(exclusion="")) | Q(proven=False)
    ids = Ballot.objects.filter(set_aside | Q(clip__in=clips) | Q(second__in=clips)).values("pk")
    ballots = cast.filter(pk__in=ids).order_by("cast_at", "pk")
    for row in records.ballot_rows(study, ballots, *DETAILS, *_CAUSES):
        yield {**row, "excluded": next(filter(None, map(row.get, _CAUSES)), _UNPROVEN)}
    reasons = dict(study.participants.exclude(exclusion="").values_list("code", "exclusion"))
    imported = study.imported_rows.filter(table="votes").order_by("pk").values_list("cells", flat=True)
    for cells in imported.iterator() if reasons else ():
        if reason := reasons.get(cells.get("judge")):
            yield cells | {"excluded": reason}


def _clips(study: Study) -> Iterator[Row]:
    alone = Appearance.objects.filter(clip__study=study, clip__players=1)
    cuts = {each.name: study.protocol.cut_of(each.name) for each in study.protocol.conditions}
    seats = dict(alone.values_list("clip", "seat__index"))
    for clip in study.clips.filter(state=Job.State.DONE).select_related("match").order_by("code").iterator():
        match = clip.match.code if clip.match else clip.source_match or clip.code
        # A full path would give away the folders, and often the name, of whoever imported it.
        source = Path(clip.source).name if Path(clip.source).is_absolute() else clip.source
        named = {"clip": clip.code, "match": match, "seat": seats.get(clip.pk)}
        named["map"] = clip.match.map if clip.match else clip.source_group
        named["condition"] = "+".join(name for name, cut in cuts.items() if cut == clip.cut)
        yield vars(clip) | named | {"source": source, "excluded": clip.exclusion}


def _corrections(study: Study) -> Iterator[Row]:
    for each in study.corrections.order_by("pk"):
        own = {"corrected_at": each.created_at, "reason": each.reason}
        for clip, label in product(each.clips, each.changed):
            yield own | {"clip": clip, "label": label, "was": each.before[label], "now": each.after[label]}


def _seats(study: Study) -> Iterator[Row]:
    seats = Seat.objects.filter(match__in=_matches(study)).select_related("match", "entrant")
    for seat in seats.iterator():
        who = {"player": seat.entrant.name, "kind": seat.entrant.kind} if seat.entrant else {}
        yield (
            vars(seat.match)
            | vars(seat)
            | who
            | {"match": seat.match.code, "seat": seat.index, "failed": bool(seat.fault)}
        )


def _playstyles(study: Study) -> Iterator[Row]:
    for match, seat, (player, kind, values), left_out in measured_seats(study):
        yield {**values, "match": match, "seat": seat, "player": player, "kind": kind, "left_out": left_out}


def _matches(study: Study) -> QuerySet[Any]:
    return study.matches.filter(state=Job.State.DONE).exclude(seats__entrant__participant__preview=True)


def _planned(trial: Trial) -> str:
    if not trial.opponents:
        return ""
    return Entrant.PEOPLE if not trial.planned else "bots" if trial.is_pick else trial.planned.name


def _trials(study: Study) -> Iterator[Row]:
    trials = Trial.objects.filter(participant__study=study, participant__preview=False, number__gt=0)
    for trial in trials.select_related("participant", "planned").prefetch_related(
        "seat__match__seats__entrant"
    ):
        played = {"match": trial.seat.match.code} if trial.seat else {}
        played |= {"opponent": opponent_name(trial)} if trial.seat and trial.opponents else {}
        yield (
            vars(trial)
            | played
            | {
                "judge": trial.participant.code,
                "trial": trial.number,
                "planned": _planned(trial),
                "planned_map": trial.map,
                "paired": bool(trial.pair),
                "tags": " ".join(f"{seconds}:{verdict}" for seconds, verdict in trial.tags),
            }
        )


def _copy(stored: FieldFile, path: Path) -> None:
    path.parent.mkdir(exist_ok=True)
    with stored.storage.open(str(stored.name), "rb") as source, path.open("wb") as copy:
        shutil.copyfileobj(source, copy)


def export(
    study: Study, folder: Path, *, videos: bool = False, replays: bool = False, progress: Progress = quiet
) -> None:
    study.require_unsealed()
    finish_closing(study)
    settle_recruits(study)
    outside = sorted(records.outside_baseline(study))
    builds = build_records(study, records.counted_ballots(study))
    tries = {build.author: build.tried for build in builds.values()}
    counted, columns = records.counted_ballots(study), {name: each[1] for name, each in tables(study).items()}
    sources: dict[str, Iterable[Row]] = {
        "choices.csv": _with_tells(study, choice_rows(study, counted, "pk", *DETAILS)),
        "excluded_choices.csv": _with_tells(study, _excluded(study, choice_rows)),
        "ratings.csv": rating_rows(study, counted, *DETAILS),
        "excluded_ratings.csv": _excluded(study, rating_rows),
        "excluded_votes.csv": _with_authors(_excluded_votes(study), builds),
        "clips.csv": _clips(study),
        "corrections.csv": _corrections(study),
        "seats.csv": _seats(study),
        "playstyle.csv": _playstyles(study),
        "trials.csv": _trials(study),
        "picks.csv": pick_rows(study),
        "answers.csv": records.answer_rows(study),
        "participants.csv": participant_rows(study),
        "outside_baseline.csv": ({"match": match, "player": player} for match, player in outside),
        "tries.csv": ({"author": author, "builds": count} for author, count in tries.items()),
    }
    folder.mkdir(parents=True, exist_ok=True)

    def opened(name: str) -> IO[str]:
        return (folder / name).open("w", encoding="utf-8", newline="")

    progress("Writing the votes", 0.1)
    counts, conditions = {}, records.conditions_of(study)
    if "votes.csv" in columns:
        authors = {name: build.author for name, build in builds.items()}
        with opened("votes.csv") as votes_file, opened("judgements.csv") as judgements:
            counts["votes.csv"] = write_votes(study, authors, conditions, votes_file, judgements)
    progress("Writing the other tables", 0.5)
    for name in sources.keys() & columns.keys():
        with opened(name) as file:
            rows = _with_conditions(sources[name], conditions) if study.protocol.conditions else sources[name]
            counts[name] = _write_rows(file, columns[name], rows)

    progress("Scoring the votes", 0.7)
    flagged = [name for name, build in builds.items() if build.flags]
    texts, printed = {"study.toml": study.source}, {}
    if "votes.csv" in counts:
        votes = folder / "votes.csv" if counts["votes.csv"] else None
        printed["results.json"] = export_results.scores(study, votes, outside, flagged, tries)
    if counts.get("choices.csv") and (ranking := export_results.ranking(study, folder, flagged)):
        printed["ranking.json"] = ranking
    if instrument := study.clip_instrument:
        texts[export_results.INSTRUMENT] = as_toml(instrument.as_dict())
        if counts["ratings.csv"]:
            printed["ratings.json"] = export_results.ratings(instrument, folder)
    texts |= {name: json.dumps(each.document, indent=2) + "\n" for name, each in printed.items()}
    texts["codebook.md"] = codebook(study, {name: each.command for name, each in printed.items()})
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    if videos or replays:
        progress("Copying videos and replays", 0.8)
    private = study.matches.filter(seats__entrant__participant__shares_play=False)
    for clip in study.clips.exclude(video="").exclude(match__in=private) if videos else ():
        _copy(clip.video, folder / "videos" / f"{clip.code}.mp4")
    # A replay can be drawn as a video, so it stays private where a player asked that of their clips.
    shared = _matches(study).exclude(replay="").exclude(pk__in=private)
    for match in shared if replays else ():
        _copy(match.replay, folder / "replays" / f"{match.code}.replay")


def write_recruiter_ids(study: Study, file: IO[str]) -> None:
    """The private file, which links participants' codes to a panel's ids."""
    settle_recruits(study)
    rows = (
        vars(recruit) | {"judge": recruit.participant.code, "outcome": recruit.participant.outcome}
        for recruit in study.recruits.select_related("participant").order_by("pk")
    )
    _write_rows(file, ("judge", "panel_id", "panel_study", "panel_session", "outcome", "erase_at"), rows)
