"""What a release's folder holds. The matches are real ones between bots; every person and verdict is made up."""

import csv
import json
import random
from contextlib import chdir
from datetime import UTC, datetime

from django.apps import apps
from django.core import signing
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection

from accounts.credentials import new_key
from bots.builds import unpack_upload
from bots.builds.zips import write_zip
from bots.starters import starter_files
from clips import measuring, recording
from clips.admission import enter_build
from clips.leases import run_job
from clips.models import Job, Match, Measurement
from humanness.arena.games import GAMES
from humanness_site.upkeep.backup import LEFT_OUT, back_up
from humanness_site.workflows import labels, summaries
from humanness_site.workflows.withdrawal import withdraw
from judging import standings
from judging.ballots import recount
from judging.groups import decisions, findings
from live.models import Pick, Trial
from renderer import jobs
from studies.models import FormerRecruit, Recruit, Study
from studies.recruits import Entry, enlist
from surveys.models import Response
from tests import making
from tests.releases import designs
from tests.releases.opening import NOTE, command

TEXTS = {
    "instrument.toml": """format = 1
name = "rivalry"
version = 1
title = "Rivalry"
believability = "lifelike"
experience = "practice"
likert = { low = 1, high = 7, labels = ["Not at all", "Completely"] }
items = [
    { id = "practice", text = "I play often.", when = "intake" },
    { id = "person", text = "My opponent played like a person." },
    { id = "mechanical", text = "My opponent's moves were mechanical.", reversed = true },
    { id = "mood", text = "How was it?", kind = "choice", options = ["Calm", "Tense"], optional = true },
    { id = "remark", text = "Anything else?", kind = "text", when = "end", optional = true, max_length = 200 },
]
scales = [{ id = "lifelike", items = ["person", "mechanical"] }]
""",
    "study.toml": f"""format = 1
slug = "videos"
title = "{NOTE}"
game = "external"
public = true
instruments = ["instrument.toml"]
clips = {{ seconds = 1, size = [160, 96], rate = 10 }}
judging = {{ clips = 4, ask = ["confidence", "reason", "moment"] }}
standings = {{ public = true, batch = 1 }}
""",
    "game-study.toml": f"""format = 1
slug = "game"
title = "{NOTE}"
game = "duel-v1"
bots = ["control", "casual"]
instruments = ["instrument.toml", "soni-hingston"]
matches = {{ seconds = 5, per_pair = 1, max_per_pair = 1 }}
clips.seconds = 1
entries.open = true
standings = {{ public = true, batch = 1 }}
""",
    "pick-study.toml": f"""format = 1
slug = "picks"
title = "{NOTE}"
game = "planets-v1"
bots = ["control", "rules-simple", "fuzzy-simple"]
matches.per_pair = 0
live = {{ matches = 0, human_share = 0, pick = {{ matches = 1, opponents = 3 }} }}
standings = {{ public = true, batch = 1 }}
""",
}
PLAYERS = {"stand-in-1": "human", "stand-in-2": "human", "learner": "bot", "rails": "control"}


def write_table(path, header, rows):
    with path.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header.split(), *rows])


def write_inputs(folder, dice):
    for name, text in (TEXTS | designs.TEXTS).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    (folder / "videos").mkdir()
    listed = [(f"videos/{name}.mp4", name, kind) for name, kind in PLAYERS.items()]
    for n, (file, _, _) in enumerate(listed):
        making.video(folder / file, 40 * (n + 1), 2)
    write_table(folder / "videos.csv", "file player1 player1_kind", listed)
    judges, bots = [f"script-{n}" for n in range(8)], list(PLAYERS)[2:]
    verdicts = ("player1", "player2", "player2", "both", "neither", "unsure")
    votes = [
        (judge, f"{bot}-{n}", bot, PLAYERS[bot], f"stand-in-{n}", "human", dice.choice(verdicts))
        for judge in judges
        for bot in bots
        for n in range(1, 6)
    ]
    write_table(folder / "votes.csv", "judge clip player1 player1_kind player2 player2_kind verdict", votes)
    answers = [
        (judge, trial, bot, item, dice.randint(1, 7))
        for judge in judges
        for trial, bot in enumerate(bots, 1)
        for item in ("person", "mechanical")
    ]
    write_table(folder / "answers.csv", "judge trial opponent item value", answers)
    people = [(judge, dice.randint(1, 7), "yes") for judge in judges]
    write_table(folder / "participants.csv", "judge experience finished", people)


def write_games(folder):
    """A build against itself, so that the trace hangs on the rules alone, and on no built-in bot."""
    (folder / "games").mkdir()
    played = {}
    for game in GAMES.values():
        packed = write_zip(starter_files(game.id, "starter"))
        seconds = min(60, int(200 / game.tick_rate))
        replay = jobs.play(jobs.MatchSpec(game.id, (unpack_upload(packed),) * 2, 1, seconds))
        (folder / f"games/{game.id}.zip").write_bytes(packed)
        (folder / f"games/{game.id}.replay").write_bytes(replay.to_bytes())
        played[game.id] = {"seconds": seconds, "trace": replay.trace}
    return played


def judge_videos(folder, dice):
    command("study", "create", folder / "study.toml", "--owner", making.user("organiser", role="organiser"))
    for table in ("videos", "votes", "answers"):
        command("study", f"import-{table}", "videos", folder / f"{table}.csv")
    command("study", "open", "videos")
    study = Study.named("videos")
    study.imports.create(user=study.members.get().user, listing="videos.csv", files={}, state=Job.State.DONE)
    consent = study.consents.create(version="made-up", words=NOTE)
    judges = [making.participant(study, consent=consent) for _ in range(5)]
    for n, judge in enumerate(judges):
        enlist(judge, Entry(f"MADE-UP-{n}"))
        judge.checks.create(number=1, passed=True)
        for clip in study.clips.all():
            ballot = making.vote(
                clip, dice.choice(("human", "bot", "unsure")), judge, confidence=3, watched=1
            )
        ballot.tells.create(position=1, reason="movement", words=f"=1+1, \N{SNOWMAN}\n{NOTE}", moment=0.5)
    Recruit.objects.update(erase_at=datetime(2200, 1, 1, tzinfo=UTC))
    study.listed_ids.create(panel_id="MADE-UP-WAITING", erase_at=datetime(2200, 1, 1, tzinfo=UTC))
    study.links.create(batch=1)
    withdraw(judges[0])
    FormerRecruit.objects.update(erase_at=datetime(2200, 1, 1, tzinfo=UTC))
    recount(study)
    video = study.videos.earliest("pk")
    labels.edit_videos(study, {video.code: labels.Edit(labels.cells_of(video), {"match": "first"})}, NOTE)
    group = signing.Signer(salt=f"group {study.pk}").sign_object([0, [judges[1].pk], []])
    decisions.decide(study, group, NOTE, exclude=True)
    standings.refresh(study)
    findings.find_groups(study)
    summaries.summary_of(study)


def give_replay(match, packed):
    default_storage.delete(match.replay.name)
    default_storage.save(match.replay.name, ContentFile(packed))


def play_game(folder):
    """It is left as a stopped site is: with jobs that wait."""
    command("study", "create", folder / "game-study.toml")
    command("study", "open", "game")
    study = Study.named("game")
    scheduled = study.matches.get()
    run_job(Match, scheduled.pk, recording.play)
    run_job(Measurement, Measurement.objects.get().pk, measuring.measure)
    scheduled.refresh_from_db()
    assert scheduled.replay, scheduled.error

    new_key(author := making.user("author", study), "made up")
    enter_build(study, author, (folder / "games/duel-v1.zip").read_bytes())
    player = making.participant(study, shares_play=True)
    trial = making.trial(player, "casual", "bot", tags=[[1.5, "bot"]])
    trial.cutoffs.create(seat=trial.seat, own=False)
    live = trial.seat.match
    give_replay(live, (folder / "games/duel-v1.replay").read_bytes())
    study.invitations.create(pair="made-up", participant=player)
    response = Response.objects.create(
        participant=player, instrument="rivalry", version=1, moment="match", trial=1
    )
    for item, value in {"person": 2, "mechanical": 6}.items():
        response.answers.create(item=item, opponent="casual", value=str(value))


def pick_the_human(folder):
    command("study", "create", folder / "pick-study.toml")
    command("study", "open", "picks")
    study = Study.named("picks")
    player, bots = making.participant(study), study.protocol.bots
    live = making.match(study, player, *bots, origin=Match.Origin.LIVE)
    spec = jobs.MatchSpec(live.game, (bots[0], *bots), 1, 5, study.protocol.pick_maps[0])
    give_replay(live, jobs.play(spec).to_bytes())
    own, *others = live.seats.all()
    trial = player.trials.create(
        number=1, opponents=len(bots), seat=own, map=spec.map, state=Trial.State.PLAYED, revealed=True
    )
    Pick.objects.create(trial=trial, seat=others[1], confidence=4)


def count_rows():
    passing = (*LEFT_OUT, "clips.arrival")  # which has a row only during an import
    models = [each for each in apps.get_models() if each._meta.label_lower not in passing]
    ours = [each for each in models if each._meta.app_label not in ("auth", "contenttypes")]
    assert {each._meta.db_table for each in ours} <= set(connection.introspection.table_names())
    return {each._meta.db_table: each._base_manager.count() for each in ours}


def fill(folder):
    dice = random.Random(1)
    write_inputs(folder, dice)
    games = write_games(folder)
    judge_videos(folder, dice)
    play_game(folder)
    pick_the_human(folder)
    designs.choose_between_clips(folder, dice)
    designs.write_plays(folder)
    designs.hold_a_competition(folder)
    (folder / "results.json").write_text(command("score", folder / "votes.csv", "--json"))
    command("study", "publish", "videos", "--note", NOTE)
    (folder / "leaderboard.json").write_text(Study.named("videos").leaderboards.get().document)
    studies = dict(Study.objects.exclude(state=Study.State.DRAFT).values_list("slug", "protocol_hash"))
    for slug in studies:
        command("study", "export", slug, folder / "exports" / slug, "--videos", "--replays")
    (folder / "ranking.json").write_text(command("rank", folder / "exports/choices/choices.csv", "--json"))
    with chdir(folder):  # since it names its file
        (folder / "detection.json").write_text(command("detect", "plays.jsonl", "--json"))
    back_up(folder / "backup.zip")
    facts = {"note": NOTE, "studies": studies, "games": games, "rows": count_rows()}
    (folder / "release.json").write_text(json.dumps(facts, indent=2) + "\n")
