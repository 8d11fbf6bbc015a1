"""`python -m benchmarks.voting.seed VOTES CLIPS PAIRED` gives a new site a study with made-up votes and clips.

With 1 for PAIRED, its ballots show two clips each.
`python -m benchmarks.voting.seed` alone does a worker's chores, prints the CPU seconds of each, and publishes.
"""

import json
import sys
import time
from collections.abc import Callable
from typing import Any
from unittest.mock import patch

from humanness_site.cli.startup import site

SLUG = "crowd"
ORGANISER, PASSWORD = "organiser", "for a site that is thrown away"
CLIP_SECONDS, CLIPS_EACH = 1, 10
VIDEO = b"Stands for every clip's bytes. No file is stored."
STUDY = f"""format = 1
slug = "{SLUG}"
title = "A crowd"
game = "duel-v1"
bots = ["control", "scripted", "casual"]
matches = {{ per_pair = 0, max_per_pair = 0 }}
clips.seconds = {CLIP_SECONDS}
judging.clips = {CLIPS_EACH}
standings.public = true
recruitment.new_per_address = 1000
"""


def _insert(model: Any, count: int, **given: object) -> None:
    """`count` rows, numbered from 1. A given field is SQL over `n`, which counts from 0; the rest are defaults."""
    from django.db import connection

    blank, columns, values = model(), {}, []
    for field in model._meta.concrete_fields:
        if field.name in given:
            columns[field.column] = str(given[field.name]).replace("%", "%%")
        elif not (field.primary_key or field.has_db_default()):
            columns[field.column] = "%s"
            values.append(field.get_db_prep_save(field.pre_save(blank, add=True), connection))
    with connection.cursor() as cursor:
        cursor.execute(
            "WITH RECURSIVE numbers(n) AS "
            f"(SELECT CAST(0 AS BIGINT) UNION ALL SELECT n + 1 FROM numbers WHERE n < {count - 1}) "
            f"INSERT INTO {model._meta.db_table} ({', '.join(map(connection.ops.quote_name, columns))}) "
            f"SELECT {', '.join(columns.values())} FROM numbers",
            values,
        )


def _code(length: int) -> str:
    """Unique, and scattered over its index as a random code is."""
    return f"substr(CAST(n * 2654435761 % 4294967296 AS TEXT) || '{'x' * length}', 1, {length})"


def _fill(study: int, bots: int, votes: int, clips: int, pools: list[str]) -> None:
    """Of every four matches, one has two bots, two a bot and a person, and one two people.

    With `pools`, each clip shows its match's first seat alone, and ballots pair them.
    """
    from clips.digests import digest_of
    from clips.models import Appearance, Clip, Match, Seat
    from judging.models import Ballot
    from studies.models import Entrant, Participant

    players, now, done = clips // 4, "CURRENT_TIMESTAMP", {"study": study, "state": "'done'"}
    codes = {"code": _code(12), "token_hash": _code(64), "withdrawal_code": _code(16)}
    _insert(Participant, votes // CLIPS_EACH, study=study, **codes)
    name = f"'{Entrant.PERSON_PREFIX}' || {_code(12)}"
    _insert(Entrant, players, study=study, code=_code(20), name=name, kind="'human'", participant="n + 1")
    _insert(Match, clips, code=_code(20), seed="n", seconds=60, **done)
    is_person = "n % 8 IN (3, 4, 6, 7)"
    entrant = f"CASE WHEN {is_person} THEN {bots + 1} + n % {players} ELSE 1 + n % {bots} END"
    _insert(Seat, 2 * clips, match="n / 2 + 1", index="n % 2", entrant=entrant)
    kind = "CASE n % 4 WHEN 0 THEN 'bot_bot' WHEN 3 THEN 'person_person' ELSE 'bot_person' END"
    shown = {"video": f"'videos/' || {_code(26)} || '.mp4'", "seconds": CLIP_SECONDS, "on_show": "TRUE"}
    shown["digest"] = f"'{digest_of(VIDEO)}'"
    tallies = {"load": votes // clips, "votes": votes // clips, "lot": "n * 7919 % 10007 / 10007.0"}
    second = {}
    if pools:
        kind = "CASE WHEN n % 4 < 2 THEN 'bot_bot' ELSE 'person_person' END"
        maps = " ".join(f"WHEN {number} THEN '{name}'" for number, name in enumerate(pools))
        shown["pool"] = f"CASE n / 4 % {len(pools)} {maps} END"
        tallies["load"] = 2 * votes // clips
        second["second"] = f"(n * 7919 + {4 * len(pools)}) % {clips} + 1"
    each = 1 if pools else 2
    _insert(Clip, clips, code=_code(20), match="n + 1", kind=kind, players=each, **done, **shown, **tallies)
    seat = f"n * {2 // each}"
    placed = {"clip": f"n / {each} + 1", "position": f"n % {each} + 1", "seat": f"{seat} + 1"}
    _insert(Appearance, each * clips, entrant=entrant.replace("n %", f"({seat}) %"), **placed)
    verdict = "CASE n * 2654435761 % 1009 % 4 WHEN 0 THEN 'player1' WHEN 1 THEN 'player2' WHEN 2 THEN 'both' "
    _insert(
        Ballot,
        votes,
        code=_code(20),
        participant=f"n / {CLIPS_EACH} + 1",
        clip=f"n * 7919 % {clips} + 1",
        verdict=verdict + "ELSE 'neither' END",
        started_at=now,
        cast_at=now,
        **second,
    )


def seed(votes: int, clips: int, paired: int) -> None:
    from django.db import connection, transaction

    from accounts.models import User
    from benchmarks.voting.yardstick import Row
    from humanness.scoring.questionnaires.instruments import load_instrument
    from humanness_site.workflows.lifecycle import create_study, open_study
    from studies.files import parse_study

    text = f"{STUDY}clips.paired = {'true' if paired else 'false'}"
    owner = User.objects.create_user(ORGANISER, password=PASSWORD)
    study = open_study(create_study(parse_study(text.encode(), "crowd.toml", load_instrument), owner))
    with connection.schema_editor() as editor:
        editor.create_model(Row)
    Row(number=1).save()
    # Foreign keys go unchecked meanwhile. Afterwards, each database is left as its own upkeep would leave it.
    before, after = {
        "sqlite": (
            ["PRAGMA foreign_keys = OFF", "PRAGMA cache_size = -500000"],
            ["PRAGMA wal_checkpoint(TRUNCATE)"],
        ),
        "postgresql": (["SET session_replication_role = replica"], ["VACUUM ANALYZE", "CHECKPOINT"]),
    }[connection.vendor]
    with connection.cursor() as cursor:
        for statement in before:
            cursor.execute(statement)
        with transaction.atomic():
            _fill(study.pk, study.entrants.count(), votes, clips, study.protocol.matches.maps * paired)
        for statement in after:
            cursor.execute(statement)


def do_chores() -> dict[str, float]:
    from judging import ballots, publishing, results, standings
    from studies.models import Study

    def timed(chore: Callable[[], object]) -> float:
        began = time.process_time()
        chore()
        return round(time.process_time() - began, 3)

    study = Study.objects.get()
    print(flush=True)  # the imports are over
    costs = {
        "refresh": timed(standings.refresh_due),
        "look_for_change": timed(lambda: standings.basis_of(study)),
        "expire_holds": timed(ballots.expire_holds),
    }
    stored = study.standings.results
    assert stored
    with patch.object(results, "compute", return_value=stored):  # which it has only just done
        publishing.publish(study)
    return costs


if __name__ == "__main__":
    with site():
        if sys.argv[1:]:
            seed(*map(int, sys.argv[1:]))
        else:
            print(json.dumps(do_chores()))
