"""The studies that `humanness demo` starts with. They hold no votes until some come."""

import random
from collections.abc import Callable
from pathlib import Path

from django.db import transaction

from accounts.codes import new_code
from accounts.models import User
from arena.games import get_game, missing
from arena.plays import RecordedPlay
from clips.models import Match
from clips.plays import import_plays
from humanness.package_index import NotFetched
from humanness.recordings import get_recordings, how_to_get
from humanness.workflows.lifecycle import create_study, open_study
from studies.files import StudyFile, read_study_file
from studies.models import Member, Study

FOLDER = Path(__file__).parents[1] / "demo"
ORGANISER = "organiser"
_FIRST_VISIT = 20  # recorded matches: as many as ten ballots can show

Say = Callable[[str], None]


def _people_for(file: StudyFile, study: Study | None, say: Say) -> list[RecordedPlay]:
    """Those that the study still lacks, with one match of each map at the front."""
    if study and (study.is_closed or study.matches.filter(origin=Match.Origin.IMPORTED).exists()):
        return []
    say("Fetching the recordings of people.")
    try:
        plays = get_recordings(file.protocol.game)
    except NotFetched as error:
        say(
            f"The demo has no people, only bots, because their recordings cannot be fetched: {error}.\n"
            f"It tries again at its next start, or you can add them. {how_to_get('people.jsonl')}\n"
            f"  humanness study import-plays {file.protocol.slug} people.jsonl"
        )
        return []
    say(f"Replaying {len(plays)} recorded matches. {plays[0].credit}")
    random.shuffle(plays)
    firsts = {id(play) for play in {play.map: play for play in plays}.values()}
    return sorted(plays, key=lambda play: id(play) not in firsts)


def _organiser(studies: list[Study]) -> User:
    members = Member.objects.filter(study__in=studies, role=Member.Role.ORGANISER).order_by("pk")
    if member := members.first():
        user = member.user
    else:
        is_taken = User.objects.filter(username__iexact=ORGANISER).exists()
        user = User.objects.create_user(
            f"{ORGANISER}-{new_code(4)}" if is_taken else ORGANISER, organises=True
        )
    for study in studies:
        if not members.filter(study=study).exists():
            study.members.create(user=user, role=Member.Role.ORGANISER)
    return user


def ensure_demo(say: Say = lambda words: None) -> tuple[list[Study], User]:
    """The studies, of which the first leads, and their organiser, who has no password."""
    file, duel_file = (read_study_file(FOLDER / name) for name in ("kitchen.toml", "duel.toml"))
    kitchen, duel = (Study.objects.filter(slug=each.protocol.slug).first() for each in (file, duel_file))
    if kitchen and not (kitchen.protocol.practice and kitchen.protocol.game == file.protocol.game):
        say(f"The demo leaves out the kitchen, since this site has a study of its own called {kitchen.slug}.")
        with transaction.atomic():
            duel = duel or open_study(create_study(duel_file))
            return [duel], _organiser([duel])
    plays = _people_for(file, kitchen, say)

    def add(some: list[RecordedPlay]) -> None:
        if some and kitchen:
            import_plays(kitchen, some, "the recordings")

    # Jobs run in the order in which they are queued. A judge needs people and bots from the start, and then
    # enough people for one visit. The duel's costly clips and the other recordings follow.
    with transaction.atomic():
        kitchen = kitchen or create_study(file)
        maps = len(kitchen.protocol.matches.maps)
        add(plays[:maps])
        if kitchen.state == Study.State.DRAFT:
            kitchen = open_study(kitchen)
        add(plays[maps:_FIRST_VISIT])
        if not duel and (lack := missing(get_game(duel_file.protocol.game))):
            say(f"The demo leaves out the duel. {lack}")
        else:
            duel = duel or open_study(create_study(duel_file))
        add(plays[_FIRST_VISIT:])
        studies = [study for study in (kitchen, duel) if study]
        return studies, _organiser(studies)
