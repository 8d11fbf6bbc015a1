import pytest

from humanness.scoring.errors import InputError
from humanness.scoring.votes.table import read_vote_rows, read_votes, votes_from_rows

HEADER = "judge,clip,player1,player1_kind,player2,player2_kind,verdict,assessment,match\n"
FIRST = "j,c,a,bot,b,human,player1\n"


@pytest.mark.parametrize(
    ("verdict", "human", "answered"),
    [
        ("A", [True, False], True),
        ("Player 2 is human", [False, True], True),
        (" BOTH ", [True, True], True),
        ("None", [False, False], True),
        ("not sure", [False, False], False),
        ("Wrong test", [False, False], False),
    ],
)
def test_a_verdict_judges_both_players(write, verdict, human, answered):
    judgements = read_votes(write(f"{HEADER}j,c,a,bot,b,human,{verdict}\n")).judgements
    assert judgements.human.tolist() == human
    assert judgements.answered.tolist() == [answered] * 2


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("k,c,a,bot,b,human,maybe", "row 3, column 'verdict': unknown verdict 'maybe'"),
        ("k,c,a,bot,b,human,", "row 3, column 'verdict': the verdict is missing"),
        ("k,c,a,bot,b,human,human", "row 3, column 'verdict': .* two players"),
        ("k,d,a,bot,,,both", "row 3, column 'verdict': .* one player"),
        ("k,c,a,bot,b,bot,both", "row 3, column 'player2_kind': 'b' is a bot here, but a human in row 2"),
        ("k,c,a,alien,b,human,both", "row 3, column 'player1_kind': unknown kind"),
        ("k,c,a,bot,b,,both", "row 3, column 'player2_kind': the kind is missing"),
        ("k,c,,bot,b,human,both", "row 3, column 'player1'"),
        ("k,,a,bot,b,human,both", "row 3, column 'clip'"),
        ("k,c,a,bot,b,human,both,live", "row 3, column 'assessment'"),
        ("j,c,a,bot,b,human,both", "row 3, column 'verdict': judge 'j' already has .* in row 2"),
        ("j,x,a,bot,,,bot,fpa,m\nj,y,a,bot,,,human,fpa,m", "row 4, column 'verdict': .* match 'm', in row 3"),
    ],
)
def test_bad_rows_are_refused_with_their_place(write, row, message):
    with pytest.raises(InputError, match=message):
        read_votes(write(HEADER + FIRST + row))


def test_a_missing_column_is_named(write):
    with pytest.raises(InputError, match="no column 'verdict'"):
        read_votes(write("judge,clip,player1,player1_kind\nj,c,a,bot\n"))


@pytest.mark.parametrize("again", [FIRST, "j,c,b,human,a,bot,player2\n"])
def test_a_repeat_counts_once_with_a_warning(write, again):
    votes = read_votes(write(HEADER + FIRST + again))
    assert len(votes) == 1
    assert votes.warnings == ["Row 3 repeats an earlier row, and counts once."]


def test_rows_without_a_judge_are_each_their_own(write):
    votes = read_votes(write(HEADER + FIRST + FIRST[1:] * 3))
    assert (len(votes), votes.judges, votes.warnings) == (4, 4, [])


def test_a_first_person_judge_has_one_verdict_for_each_player_of_a_match(write):
    rows = "j,,a,bot,,,bot,fpa,m\nj,,b,bot,,,human,fpa,m\nj,m,a,bot,,,human,tpa,m\n"
    assert len(read_votes(write(HEADER + rows))) == 3


def test_na_is_a_name_only_where_it_has_a_kind(write):
    assert read_votes(write(HEADER + "j,c,a,bot,NA,NA,human\n")).names == ["a"]
    assert read_votes(write(HEADER + "j,c,a,bot,NA,bot,both\n")).names == ["a", "NA"]


def test_two_spellings_of_a_name_are_pointed_out(write):
    assert "look alike" in read_votes(write(HEADER + FIRST + "k,c,A,bot,b,human,both")).warnings[0]


def test_rows_to_store_have_the_standard_spellings(write):
    rows, _, warnings = read_vote_rows(write(HEADER + "j,c,a,Machine,b,PERSON,d\n" * 2))
    assert [
        (r["player1_kind"], r["player2_kind"], r["verdict"], r["assessment"], r["match"]) for r in rows
    ] == [("bot", "human", "neither", "tpa", "c")]
    assert len(warnings) == len(votes_from_rows(rows)) == 1


APART = "judge,clip,player1,player1_kind,player1_match,player2,player2_kind,player2_match,verdict\n"


def test_players_from_different_matches_are_clustered_each_by_their_own(write):
    rows = "j,c1,a,bot,m1,b,human,m2,both\nk,c2,b,human,m2,a,bot,m3,both\nl,c3,a,bot,,b,human,,both\n"
    votes = read_votes(write(APART + rows))
    assert [votes.match_ids[code] for code in votes.judgements.match] == ["m1", "m2", "m2", "m3", "c3", "c3"]
    assert votes.judgements.clip[1] == votes.judgements.clip[2]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("j,c1,a,bot,m1,b,human,m9,both", "already has a different match"),
        ("k,c1,a,bot,m1,,,m2,human", "there is a match but no name"),
    ],
)
def test_a_players_own_match_must_fit(write, row, message):
    with pytest.raises(InputError, match=message):
        read_votes(write(f"{APART}j,c1,a,bot,m1,b,human,m2,both\n{row}\n"))
