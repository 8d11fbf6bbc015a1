"""The table of people's play that is to be left out of the baseline, by match and player."""

from collections.abc import Collection

from humanness.scoring.errors import quote
from humanness.scoring.tables.files import Source
from humanness.scoring.tables.reader import read_table
from humanness.scoring.votes.judgements import Votes
from humanness.scoring.votes.table import COLUMNS


def read_outside_baseline(source: Source) -> list[tuple[str, str]]:
    table = read_table(source, {"match": COLUMNS["match"], "player": ()})
    table.require("match", "player")
    for column in ("match", "player"):
        table.refuse(table[column].holds(""), column, "the cell is empty.")
    return [(row["match"], row["player"]) for row in table.records()]


def stray_plays(votes: Votes, plays: Collection[tuple[str, str]]) -> list[str]:
    """A warning, if any of these (match, player) is not a person's play that has a vote."""
    if not plays:
        return []
    people = votes.judgements.take(votes.of_kind("human"))
    judged = {
        (votes.match_ids[match], votes.names[player])
        for match, player in set(zip(people.match.tolist(), people.player.tolist(), strict=True))
    }
    if not (strays := [play for play in plays if play not in judged]):
        return []
    match, player = map(quote, strays[0])
    return [
        f"Rows of play to leave out of the baseline that fit no vote on a person, and so change nothing: "
        f"{len(strays)}. The first is {player} in the match {match}."
    ]
