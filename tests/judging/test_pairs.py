"""Ballots of two clips, and telling a judge who was who."""

import csv
import json
import random
from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone

from clips.models import Clip
from humanness.scoring.errors import InputError
from humanness_site.workflows import withdrawal
from humanness_site.workflows.export import export
from humanness_site.workflows.reporting import votes_by_kind
from humanness_site.workflows.withdrawal import withdraw
from judging import ballots, choice, quality, records
from judging.clip_load import lock
from judging.exclusions import exclude_clip, exclude_judges
from judging.imports import import_votes
from judging.models import Ballot
from judging.tells import tells_of
from judging.totals import totals
from studies.models import Participant
from tests import making
from tests.judging.test_costs import statements
from tests.making import Judge

pytestmark = pytest.mark.django_db
MAPS = ("cramped-room", "counter-circuit")
PEOPLE, PLANNER = ("person", "person"), ("planner", "planner")


def kitchen(settings="", matches=()):
    maps = f'bots = ["control", "planner"]\nmatches.maps = {json.dumps(MAPS)}\n'
    study = making.study(maps + settings, game="kitchen-v1")
    for players, map_name in matches:
        making.views(study, *players, map_name=map_name)
    return study


def stocked(settings="", each=2):
    return kitchen(settings, [(players, name) for players in (PEOPLE, PLANNER) for name in MAPS] * each)


def table(path):
    with path.open() as file:
        return list(csv.DictReader(file))


def tallies():
    return list(Clip.objects.order_by("pk").values_list("load", "votes"))


def test_the_mix_draws_the_kind_and_neither_side_nor_map_follows_it(monkeypatch):
    monkeypatch.setattr(choice, "_dice", random.Random(1))
    study = kitchen(
        matches=[(PEOPLE, MAPS[0])] * 9 + [(PEOPLE, MAPS[1])] * 2 + [(PLANNER, name) for name in MAPS * 2]
    )
    judge, clips = making.participant(study), Clip.objects.in_bulk()
    dealt = [[clips[each.pk] for each in choice.choose_clips(judge, 0, [])] for _ in range(800)]
    assert all(first.pool == second.pool and first.match_id != second.match_id for first, second in dealt)
    counts = Counter((first.kind, second.kind, first.pool) for first, second in dealt)
    assert len(counts) == 8 and all(70 < count < 130 for count in counts.values())


def test_a_judge_sees_no_match_twice_and_none_of_their_own():
    judge = Judge(study := stocked("judging.clips = 50"))
    own = making.views(study, judge.participant, "planner", map_name=MAPS[0])[0].match_id
    while judge.hand():
        judge.vote("both")
    seen = [match for pair in Ballot.objects.values_list("clip__match", "second__match") for match in pair]
    assert len(seen) == len(set(seen)) == 8 and own not in seen
    assert not ballots.has_more(judge.participant)


def test_a_map_with_one_match_makes_no_ballot():
    assert Judge(kitchen(matches=[(PEOPLE, MAPS[0]), (PLANNER, MAPS[1])])).hand() == []


def test_both_clips_are_tallied_as_a_recount_would():
    study = stocked()
    judges = [Judge(study) for _ in range(3)]
    for judge in judges:
        judge.vote("player1")
    assert [sum(column) for column in zip(*tallies(), strict=True)] == [18, 3]
    Ballot.objects.exclude(held_until=None).update(held_until=timezone.now() - timedelta(seconds=1))
    ballots.expire_holds()
    exclude_judges(study, Participant.objects.filter(pk=judges[0].participant.pk), "a test")
    kept = tallies()
    ballots.recount(study)
    assert kept == tallies() and [sum(column) for column in zip(*kept, strict=True)] == [4, 2]


def test_a_vote_takes_no_more_statements_than_nine():
    judge = Judge(stocked(each=6))
    code, coming = judge.watch(), judge.hand()[1]
    assert len(statements(lambda: judge.call(f"{code}/vote", verdict="both", next=coming))) == 9


def test_each_player_keeps_their_own_match_and_tell_in_the_export(tmp_path):
    study = kitchen('judging.ask = ["reason"]', [(PEOPLE, MAPS[0]), (PLANNER, MAPS[0])])
    judge = Judge(study)
    judge.hand()
    person, bot = (Clip.objects.filter(kind=kind).first() for kind in ("person_person", "bot_bot"))
    Ballot.objects.update(clip=person, second=bot)
    ballots.recount(study)
    judge.vote("player1", reason2="movement")
    export(study, tmp_path)
    [vote] = table(tmp_path / "votes.csv")
    assert [vote[name] for name in ("player1_match", "player2_match", "match", "player2")] == [
        person.match.code,
        bot.match.code,
        "",
        "planner",
    ]
    assert [
        (row["match"], row["clip"], row["verdict"], row["reason"])
        for row in table(tmp_path / "judgements.csv")
    ] == [
        (person.match.code, person.code, "human", ""),
        (bot.match.code, bot.code, "bot", "movement"),
    ]
    assert import_votes(study, tmp_path / "votes.csv").added == 0
    assert votes_by_kind(study)["bot beside person"] == 1
    found = tells_of(study.entrants.get(name="planner"))
    assert found.reasons == [("movement", 1, 1)]
    assert [(each.clip, each.votes, each.called_human, len(each.tells)) for each in found.worst] == [
        (bot, 1, 0, 1)
    ]
    assert (totals(judge.participant).called_human, totals(judge.participant).called_bot) == (1, 1)


def test_excluding_either_clip_sets_the_ballot_aside(tmp_path):
    judge = Judge(study := stocked())
    judge.vote("both")
    cast, waiting = Ballot.objects.order_by("pk")[:2]
    for ballot in (cast, waiting):
        exclude_clip(ballot.second, "It stutters")
    assert waiting.code not in judge.hand()
    export(study, tmp_path)
    assert table(tmp_path / "votes.csv") == []
    assert [row["excluded"] for row in table(tmp_path / "excluded_votes.csv")] == ["It stutters"]


def test_a_begun_ballot_that_is_taken_back_has_still_been_seen():
    judge = Judge(study := stocked("judging.clips = 50", each=3))
    begun = Ballot.objects.get(code=judge.watch())
    exclude_clip(begun.second, "It stutters")
    while judge.hand():
        judge.vote("both")
    assert not ballots.has_more(judge.participant)
    judged = {row[f"player{side}_match"] for row in records.vote_rows(study) for side in (1, 2)}
    assert len(judged) >= 8 and not judged & {begun.clip.match.code, begun.second.match.code}
    kept = tallies()
    ballots.recount(study)
    assert kept == tallies()


def test_a_withdrawal_takes_all_its_locks_on_clips_at_once(monkeypatch):
    judge, taken = Judge(stocked()), []
    judge.vote("both")
    monkeypatch.setattr(
        withdrawal, "lock", lambda rows: taken.append((rows.model, lock(rows))) or taken[-1][1]
    )
    shown = {clip for pair in Ballot.objects.values_list("clip", "second") for clip in pair}
    withdraw(judge.participant)
    assert [ids for model, ids in taken if model is Clip] == [sorted(shown)]


def test_a_withdrawal_leaves_the_verdict_on_the_other_clip():
    study = kitchen()
    leaver = making.participant(study)
    theirs = making.views(study, leaver, "control", map_name=MAPS[0])[0]
    other = making.views(study, *PLANNER, map_name=MAPS[0])[0]
    making.vote(theirs, "player2", second=other)
    withdraw(leaver)
    [row] = records.vote_rows(study)
    assert (row["player1"], row["player1_match"], row["verdict"]) == ("planner", other.match.code, "human")
    assert "player2" not in row and "player2_match" not in row


def test_a_control_is_placed_and_caught_on_either_side():
    study = stocked("judging.clips = 1\nquality = { controls = 1, max_controls_called_human = 0 }")
    making.views(study, "control", "control", map_name=MAPS[0])
    for _ in range(6):
        (judge := Judge(study)).vote("both")
        assert quality.broken_rule(judge.participant) == "Called a control human more than 0 times"


def test_a_report_counts_for_both_clips():
    Judge(study := stocked()).vote("broken")
    page = making.signed_in(making.user("olga", study, "organiser")).get("/console/s/test/review/")
    assert page.text.count("1 report that") == 2


@pytest.mark.parametrize(
    ("game", "settings", "cause"),
    [
        ("kitchen-v1", "bots = []\njudging.reveal = true", "judging.reveal needs practice = true"),
        ("duel-v1", "clips = { paired = true, players = 1 }", "clips.players must be 2"),
        ("external", "clips.paired = true", "is for matches of a built-in game"),
    ],
)
def test_settings_that_cannot_work(game, settings, cause):
    with pytest.raises(InputError, match=cause):
        making.draft(settings, game=game)


def test_nobody_is_told_who_was_who_unless_the_study_says_so():
    assert "reveal" not in Judge(stocked("practice = true")).vote("both").json()


def test_a_practice_study_can_tell_who_was_who():
    judge = Judge(
        stocked("practice = true\njudging.reveal = true\njudging.mix = { bot_bot = 0, person_person = 0 }")
    )
    code = judge.hand()[0]
    assert "reveal" not in judge.call(f"{code}/vote", verdict="both").json()  # it has not been watched
    for verdict, right, score in (("both", [True, False], "1 of 2"), ("unsure", [None, None], "1 of 2")):
        told = judge.vote(verdict, next=judge.hand()[1]).json()
        players = sorted(told["reveal"]["players"], key=lambda each: each["who"])
        assert [each["who"] for each in players] == ["A person, from a recording", "The bot “planner”"]
        assert [each["right"] for each in players] == right and score in told["reveal"]["score"]
        assert "wait" not in told["ballots"][0]  # its clock must not run while the judge reads
    assert "1 of 2" in judge.page("debrief/").text
