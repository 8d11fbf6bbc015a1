"""The studies that `humanness demo` starts with. They hold no votes until some come."""

import random
from collections.abc import Callable
from pathlib import Path

from django.db import DatabaseError, transaction

from accounts.codes import new_code
from accounts.models import User
from clips.plays import import_plays
from clips.scheduling import schedule
from humanness.arena.games import get_game, missing
from humanness.arena.kitchen.recordings import MATCHES
from humanness.arena.plays import RecordedPlay
from humanness.process.supervisor import MatchFailed
from humanness.scoring.errors import InputError
from humanness_site.recordings.archives import get_recordings, how_to_get
from humanness_site.recordings.package_index import NotFetched
from humanness_site.workflows.lifecycle import create_study, open_study
from studies.files import read_study_file
from studies.models import Member, Study

FOLDER = Path(__file__).parents[1] / "demo"
ORGANISER = "organiser"
_FIRST = (2, 6, 8)  # recorded matches that are queued before each bot's first match, its second and its third
_AT_ONCE = 10  # recorded matches in one import, which votes must wait for


class Demo:
    """Making one opens the studies, if they are not there yet. The first of `studies` leads.

    Jobs run in the order in which they are queued, and a judge needs both people and bots from the start. So the
    first recordings take turns with the bots' matches. The duel's costly clips follow, and `go_on` adds the other
    recordings while the site is running.
    """

    def __init__(self, say: Callable[[str], None]) -> None:
        self._say, self._file = say, read_study_file(FOLDER / "kitchen.toml")
        wanted = self._file.protocol
        kitchen = Study.objects.filter(slug=wanted.slug).first()
        is_ours = not kitchen or (kitchen.protocol.practice and kitchen.protocol.game == wanted.game)
        if not is_ours:
            say(
                f"The demo leaves out the kitchen, since this site has a study of its own called {wanted.slug}."
            )
        self._plays = self._people_for(kitchen) if is_ours else []
        with transaction.atomic():
            self.studies = [self._open_kitchen(kitchen)] if is_ours else []
            self.studies += self._open_duel()
            self.organiser = self._organiser()

    def _people_for(self, study: Study | None) -> list[RecordedPlay]:
        """Unless the study has them already. One match of each map is at the front."""
        if study and (study.is_closed or study.matches.imported().count() >= MATCHES):
            return []
        self._say("Fetching the recordings of people.")
        try:
            plays = get_recordings(self._file.protocol.game)
        except NotFetched as error:
            has_some = study and study.matches.imported().exists()
            self._say(
                f"The demo {'lacks some of its people' if has_some else 'has no people, only bots'}, because their "
                f"recordings cannot be fetched: {error}.\n"
                f"It tries again at its next start, or you can add them. {how_to_get('people.jsonl')}\n"
                f"  humanness study import-plays {self._file.protocol.slug} people.jsonl"
            )
            return []
        self._say(f"Adding {len(plays)} recorded matches. {plays[0].credit}")
        random.shuffle(plays)
        firsts = {id(play) for play in {play.map: play for play in plays}.values()}
        return sorted(plays, key=lambda play: id(play) not in firsts)

    def _add(self, study: Study, count: int) -> None:
        some, self._plays = self._plays[:count], self._plays[count:]
        if some:
            import_plays(study, some, "the recordings")

    def _open_kitchen(self, study: Study | None) -> Study:
        study = study or create_study(self._file)
        if study.state != Study.State.DRAFT:
            return study
        for matches_each, recordings in enumerate(_FIRST):
            schedule(study, matches_each)
            self._add(study, recordings)
        return open_study(study)

    def _open_duel(self) -> list[Study]:
        file = read_study_file(FOLDER / "duel.toml")
        if study := Study.objects.filter(slug=file.protocol.slug).first():
            return [study]
        if self.studies and (lack := missing(get_game(file.protocol.game))):
            self._say(f"The demo leaves out the duel. {lack}")
            return []
        return [open_study(create_study(file))]

    def _organiser(self) -> User:
        """They have no password."""
        members = Member.objects.filter(study__in=self.studies, role=Member.Role.ORGANISER).order_by("pk")
        if member := members.first():
            user = member.user
        else:
            is_taken = User.objects.filter(username__iexact=ORGANISER).exists()
            user = User.objects.create_user(
                f"{ORGANISER}-{new_code(4)}" if is_taken else ORGANISER, organises=True
            )
        for study in self.studies:
            if not members.filter(study=study).exists():
                study.members.update_or_create(user=user, defaults={"role": Member.Role.ORGANISER})
        return user

    def go_on(self) -> None:
        """Add a few more of the recordings, if any are left. A failure must not stop the site."""
        try:
            self._add(self.studies[0], _AT_ONCE)
        except (InputError, MatchFailed, DatabaseError) as error:
            self._plays = []
            self._say(f"The rest of the recordings were not added: {error}")
