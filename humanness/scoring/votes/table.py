"""The vote table: reading and checking it, and turning verdicts into one judgement a player."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import count
from typing import TypeVar

import numpy as np

from humanness.scoring.arrays import Bools, Ints
from humanness.scoring.errors import InputError, quote
from humanness.scoring.tables.cells import is_missing, keyword
from humanness.scoring.tables.columns import Column
from humanness.scoring.tables.files import Source
from humanness.scoring.tables.headers import JSPSYCH, MTURK
from humanness.scoring.tables.reader import Schema, Table, read_table, table_from_rows
from humanness.scoring.tables.reading import Hints, quoted
from humanness.scoring.votes.judgements import KINDS, Judgements, Votes

Meaning = TypeVar("Meaning")

JUDGE_HEADERS = (
    "judge id",
    "participant",
    "participant id",
    "subject",
    "rater",
    "worker",
    "worker id",
    "response id",
    "subject id",
    "respondent id",
)
PANEL_HEADERS = ("prolific pid", "prolific id")
# Release 0.1.0 did not take these for the judge, so the rows that it imported have another, or none.
_LATER_HEADERS = {keyword(word) for word in ("subject id", "respondent id", *PANEL_HEADERS)}
PLAYER_COLUMNS: Schema = {
    "player1": ("player", "player1 name"),
    "player1_kind": ("player1 type", "kind1", "player kind", "kind"),
    "player2": ("player2 name",),
    "player2_kind": ("player2 type", "kind2"),
}
COLUMNS: Schema = {
    **PLAYER_COLUMNS,
    "verdict": ("vote", "judgement", "judgment"),
    "clip": ("clip id", "video", "video id", "video url"),
    "judge": (*JUDGE_HEADERS, *PANEL_HEADERS),
    "match": ("match id",),
    "player1_match": (),
    "player2_match": (),
    "assessment": (),
}
AUTHOR_COLUMNS: Schema = {"player1_author": ("player author",), "player2_author": ()}
_PLACES = ("clip", "match", "player1_match", "player2_match")

# What a verdict says of one player.
BOT, HUMAN, UNSURE, BROKEN, NOBODY = range(5)
_MACHINE = "bot, machine, computer, ai"
_VERDICTS = {
    (HUMAN, BOT): "player1, a, p1, player 1 is human, player 1 is",
    (BOT, HUMAN): "player2, b, p2, player 2 is human, player 2 is",
    (HUMAN, HUMAN): "both, c, both human, both are human, both are humans",
    (BOT, BOT): "neither, d, none, none is human, neither is human, both are bots",
    (HUMAN, NOBODY): "human, person, a human, a person",
    (BOT, NOBODY): f"{_MACHINE}, a bot, a machine, a computer",
    (UNSURE, UNSURE): "unsure, e, not sure, don't know, I don't know, can't tell",
    (BROKEN, BROKEN): "broken, f, wrong test, something is wrong, something is wrong with this clip",
}
_KINDS = {0: _MACHINE, 1: "control, control bot", 2: "human, person"}
_ASSESSMENTS = {0: "tpa, , third person, watched", 1: "fpa, first person, played"}


def read_votes(
    path: Source, hints: Hints | None = None, *, may_be_empty: bool = False, authors: bool = False
) -> Votes:
    return votes_in(read_vote_table(path, hints, may_be_empty, vote_columns(authors)))


def vote_columns(authors: bool) -> Schema:
    return {**COLUMNS, **AUTHOR_COLUMNS} if authors else COLUMNS


def votes_in(table: Table) -> Votes:
    """Each judgement's `vote` is the index of its row."""
    votes = _checked(table)
    return replace(votes, reading=_account(table, votes), authors=_authors(table, votes))


def votes_from_rows(rows: Iterable[Mapping[str, str]]) -> Votes:
    return _checked(table_from_rows(rows, COLUMNS))


def has_later_judge(table: Table) -> bool:
    """Whether release 0.1.0 overlooked the column that names the judge."""
    return keyword(table["judge"].header) in _LATER_HEADERS


def read_vote_rows(path: Source) -> tuple[list[dict[str, str]], list[dict[str, str]], list[str]]:
    """A checked file as rows to store, in the standard spellings and without repeats, then its warnings.

    Between the two come the same rows as release 0.1.0 stored them, if that differs.
    """
    table = read_vote_table(path, schema=vote_columns(authors=True))
    votes = _checked(table)
    spellings = {
        "verdict": _lookup({words.split(",")[0]: words for words in _VERDICTS.values()}),
        "assessment": _lookup({words.split(",")[0]: words for words in _ASSESSMENTS.values()}),
    }
    kinds = dict(zip(votes.names, votes.kinds, strict=True))
    columns = {name: table[name] for name in COLUMNS}
    two = read_players(table)[2][:, 1] >= 0
    rows = []
    for index in np.unique(votes.judgements.vote).tolist():
        row = {name: column[index] for name, column in columns.items()}
        row |= {name: words[keyword(row[name])] for name, words in spellings.items()}
        row["player2"] = row["player2"] if two[index] else ""
        row |= {f"{side}_kind": kinds.get(row[side], "") for side in ("player1", "player2")}
        apart = row["player1_match"] and (row["player2_match"] or not two[index])
        rows.append(row if apart else row | {"match": row["match"] or row["clip"]})
    former = [row | {"judge": ""} for row in rows] if has_later_judge(table) else []
    return rows, former, votes.warnings + _unused_authors(table)


def _unused_authors(table: Table) -> list[str]:
    if not any(table[name].filled() for name in AUTHOR_COLUMNS):
        return []
    return [
        "The columns of authors are not imported. A study counts as tries only the builds that were uploaded to "
        "it, and tests any other bot as its author's only one. To count those too, use humanness score."
    ]


def read_players(table: Table) -> tuple[list[str], list[str], Ints]:
    """Check the four player columns. Gives names, their kinds, and two codes a row (-1 for nobody)."""
    names, players = _shared_codes(table["player1"], table["player2"])
    kinds = np.stack([_keywords(table, f"player{n}_kind", _KINDS, blank=-1) for n in (1, 2)], axis=1)
    # R and databases write NA or NULL in both cells of an absent player. With a kind, NA is a name.
    absent = np.array([is_missing(name) for name in table["player2"].values], bool)[table["player2"].codes]
    players[absent & (kinds[:, 1] < 0), 1] = -1
    table.refuse(players[:, 0] < 0, "player1", "the player has no name.")
    table.refuse((players[:, 1] < 0) & (kinds[:, 1] >= 0), "player2", "there is a kind but no name.")
    for side in (0, 1):
        unknown = (players[:, side] >= 0) & (kinds[:, side] < 0)
        table.refuse(unknown, f"player{side + 1}_kind", "the kind is missing. Use bot, control or human.")
    cells = np.flatnonzero(players >= 0)
    who, what = players.ravel()[cells], kinds.ravel()[cells]
    first = np.full(len(names), len(cells))
    np.minimum.at(first, who, np.arange(len(cells)))
    if len(clashes := np.flatnonzero(what != what[first[who]])):
        here, there = clashes[0], first[who[clashes[0]]]
        raise table.error(
            cells[here] // 2,
            f"player{cells[here] % 2 + 1}_kind",
            f"{quote(names[who[here]])} is a {KINDS[what[here]]} here, but a {KINDS[what[there]]} in row "
            f"{table.numbers[cells[there] // 2]}. One name has one kind.",
        )
    used = first < len(cells)
    players.ravel()[cells] = (np.cumsum(used) - 1)[who]
    return [names[n] for n in np.flatnonzero(used)], [KINDS[kind] for kind in what[first[used]]], players


def read_kinds(table: Table, column: str) -> list[str]:
    """The kind in each row of a column, or "" where there is none."""
    return [KINDS[code] if code >= 0 else "" for code in _keywords(table, column, _KINDS, blank=-1).tolist()]


def read_vote_table(
    path: Source, hints: Hints | None = None, may_be_empty: bool = False, schema: Schema = COLUMNS
) -> Table:
    table = read_table(path, schema, hints=hints)
    if "verdict" not in table and table.tool in (JSPSYCH, MTURK):
        table = _with_verdicts(table)
    table.require("player1", "player1_kind", "verdict")
    tasks = [each for each in table.others if keyword(each.header) == "hitid"]
    if tasks and "clip" not in table:
        table = replace(table, named=table.named | {"clip": tasks[0]})
    if "match" not in table:
        table.require("clip")
    if table.tool == JSPSYCH:
        idle = [~table[name].among(filter(None, table[name].values)) for name in ("player1", "verdict")]
        table = table.without(idle[0] | idle[1], "no player was judged on that screen")
    if not len(table):
        cause = " ".join([f"{path} has a header but no votes.", *table.reading.warnings])
        if not may_be_empty:
            raise InputError(cause)
        table.reading.warnings[:] = [cause]
    return table


def _with_verdicts(table: Table) -> Table:
    """A form's field may have any name. If only one holds nothing but verdicts, that is the one."""
    known = _lookup(_VERDICTS)
    fitting = [
        each
        for each in table.others
        if each.origin == "answer" and each.filled() and all(keyword(v) in known for v in each.filled())
    ]
    if len(fitting) != 1:
        return table
    table.reading.warnings.append(
        f"No column is named 'verdict', so {quote(fitting[0].header)} is read as that: it holds only verdicts."
    )
    return replace(table, named=table.named | {"verdict": fitting[0]})


def _account(table: Table, votes: Votes) -> list[str]:
    used = [
        name if column.header == name else f"{name} from {quote(column.header)}"
        for name, column in table.named.items()
    ]
    table.reading.facts.append(f"Columns: {', '.join(used)}.")
    for kind, title in zip(KINDS, ("Bots", "Controls", "People"), strict=True):
        if names := [name for name, each in zip(votes.names, votes.kinds, strict=True) if each == kind]:
            table.reading.facts.append(f"{title}: {quoted(names, 20)}.")
    for column in table.others + table.unread:
        if column not in table.named.values():
            table.reading.leave_out(column, "as no part of a vote")
    return table.reading.sentences()


def _authors(table: Table, votes: Votes) -> dict[str, str]:
    """An empty cell names no author, so a bot's author need be given only once."""
    bots = {name for name, kind in zip(votes.names, votes.kinds, strict=True) if kind == "bot"}
    found: dict[str, tuple[str, int]] = {}
    for column in (each for each in AUTHOR_COLUMNS if each in table):
        players, authors = table[column.removesuffix("_author")], table[column]
        pairs = players.codes.astype(np.int64) * len(authors.values) + authors.codes
        for index in np.sort(np.unique(pairs, return_index=True)[1]).tolist():
            name, author = players[index], authors[index]
            if name in bots and not is_missing(author):
                earlier, there = found.setdefault(name, (author, index))
                if earlier != author:
                    cause = f"{quote(name)} is by {quote(author)} here, but by {quote(earlier)} in row"
                    raise table.error(
                        index, column, f"{cause} {table.numbers[there]}. One name has one author."
                    )
    return {name: author for name, (author, _) in found.items()}


def _checked(table: Table) -> Votes:
    names, kinds, players = read_players(table)
    said = _said(table, players)
    fpa = _keywords(table, "assessment", _ASSESSMENTS) == 1
    match_ids, places = _shared_codes(*(table[name] for name in _PLACES))
    clip, match, own = places[:, 0], places[:, 1], places[:, 2:]
    table.refuse((players[:, 1] < 0) & (own[:, 1] >= 0), "player2", "there is a match but no name.")
    no_clip = (clip < 0) & ~(fpa & (match >= 0))
    table.refuse(no_clip, "clip", "the clip is missing. Only an fpa row with a match may have none.")
    match = np.where(match < 0, clip, match)
    # A first-person verdict is about a match, whatever its clip is called.
    clip = np.where(fpa, len(match_ids) + match, clip)
    judge = table["judge"].codes.astype(np.int64)
    unnamed = table["judge"].holds("")
    judge[unnamed] = len(table["judge"].values) + np.arange(unnamed.sum())

    repeats = _repeats(table, judge, clip, match, fpa, players, said, own)
    cells = np.flatnonzero((players >= 0) & ~repeats)
    vote, said = cells >> 1, said.take(cells)
    # A player with a match of their own had a clip of their own, whatever was shown beside it.
    apart = own.take(cells)
    judgements = Judgements(
        vote=vote,
        judge=judge[vote],
        clip=np.where((apart < 0) | fpa[vote], clip[vote], apart),
        match=np.where(apart < 0, match[vote], apart),
        player=players.take(cells),
        fpa=fpa[vote],
        human=said == HUMAN,
        answered=said <= HUMAN,
    )
    total = int(np.count_nonzero(np.bincount(vote)))
    judges = int(np.count_nonzero(np.bincount(judge)))
    return Votes(judgements, names, kinds, match_ids, total, judges, _warnings(table, names, repeats))


def _said(table: Table, players: Ints) -> Ints:
    verdicts = _keywords(table, "verdict", dict(enumerate(_VERDICTS.values())))
    said = np.array(list(_VERDICTS)).take(verdicts, axis=0)
    alone = players[:, 1] < 0
    for wrong, cause in (
        (~alone & (said[:, 1] == NOBODY), "two players are shown. Use player1, player2, both or neither."),
        (alone & (said[:, 1] <= HUMAN), "one player is shown. Use human or bot."),
    ):
        if wrong.any():
            index = int(wrong.argmax())
            raise table.error(index, "verdict", f"{quote(table['verdict'][index])} does not fit: {cause}")
    said[alone, 1] = NOBODY
    return said


def _repeats(
    table: Table, judge: Ints, clip: Ints, match: Ints, fpa: Bools, players: Ints, said: Ints, own: Ints
) -> Bools:
    """Which judgements repeat earlier ones. A second verdict that differs is refused."""
    repeats = np.zeros(players.shape, bool)
    occasion = judge * (clip.max(initial=0) + 1) + clip
    ordered = np.sort(occasion.astype(np.uint32))  # Quicker, and the rest settles any that only seem alike.
    if not (ordered[1:] == ordered[:-1]).any():
        return repeats
    content = ((own + 1) * (players.max() + 2) + players + 1) * (NOBODY + 1) + said

    def later(rows: Ints, key: Ints, meaning: Ints, subject: str) -> Bools:
        _, first, group = np.unique(key, return_index=True, return_inverse=True)
        earlier = first[group]
        differs = (meaning != meaning[earlier]).any(axis=1)
        if differs.any():
            here, there = rows[differs.argmax()], rows[earlier[differs.argmax()]]
            place = table[subject][here] or table["clip"][here]
            moved = match[here] != match[there] or sorted(own[here]) != sorted(own[there])
            column = "match" if moved else "verdict"
            raise table.error(
                here,
                column,
                f"judge {quote(table['judge'][here])} already has a different {column} for {subject} "
                f"{quote(place)}, in row {table.numbers[there]}. Keep one of the two.",
            )
        return earlier != np.arange(len(rows))

    rows = np.flatnonzero(~fpa)
    meaning = np.column_stack([np.sort(content[rows], axis=1), match[rows]])
    repeats[rows] = later(rows, occasion[rows], meaning, "clip")[:, None]
    rows, sides = np.nonzero(fpa[:, None] & (players >= 0))
    key = np.unique(occasion[rows], return_inverse=True)[1] * (players.max() + 1) + players[rows, sides]
    repeats[rows, sides] = later(rows, key, content[rows, sides, None], "match")
    return repeats


def _warnings(table: Table, names: list[str], repeats: Bools) -> list[str]:
    warnings = [*table.reading.warnings]
    if len(rows := table.numbers[repeats[:, 0] | repeats[:, 1]]):
        warnings.append(repeat_warning(rows.tolist()))
    if len(table) and not any(table["judge"].values):
        warnings.append("No row names its judge, so each counts as a judge of its own.")
    return warnings + lookalike_warnings(names)


def lookalike_warnings(names: Iterable[str]) -> list[str]:
    """Names stay as they are written, so two spellings of one name would silently split its results."""
    spelt: dict[str, str] = {}
    for name in names:
        if (first := spelt.setdefault(keyword(name) or name, name)) != name:
            return [f"{quote(first)} and {quote(name)} look alike, but count as two players."]
    return []


def repeat_warning(rows: list[int]) -> str:
    if len(rows) == 1:
        return f"Row {rows[0]} repeats an earlier row, and counts once."
    listed = ", ".join(map(str, rows[:5])) + (", …" if len(rows) > 5 else "")
    return f"{len(rows):,} rows repeat earlier rows, and count once (rows {listed})."


def _shared_codes(*columns: Column) -> tuple[list[str], Ints]:
    """Code several columns from one list of values. An empty cell is -1."""
    codes: dict[str, int] = defaultdict(count().__next__, {"": -1})
    sides = [np.fromiter(map(codes.__getitem__, c.values), np.int64).take(c.codes) for c in columns]
    return list(codes)[1:], np.stack(sides, axis=1)


def _lookup(spellings: Mapping[Meaning, str]) -> dict[str, Meaning]:
    return {keyword(word): meaning for meaning, words in spellings.items() for word in words.split(",")}


def _keywords(table: Table, name: str, spellings: Mapping[int, str], blank: int | None = None) -> Ints:
    """The meaning of each cell in a column of keywords. `blank` is that of a cell with nothing to say."""
    column, known = table[name], _lookup(spellings)
    meanings = []
    for code, text in enumerate(column.values):
        meaning = blank if blank is not None and is_missing(text) else known.get(keyword(text))
        if meaning is None:
            choices = ", ".join(words.split(",")[0] for words in spellings.values())
            cause = f"unknown {name.split('_')[-1]} {quote(text)}" if text else f"the {name} is missing"
            raise table.error(int((column.codes == code).argmax()), name, f"{cause}. Use one of: {choices}.")
        meanings.append(meaning)
    return np.array(meanings, np.int64).take(column.codes)
