"""How many builds each bot's author has tried. Each try is one more chance to pass by luck."""

from collections import Counter
from collections.abc import Mapping

from humanness.scoring.errors import quote
from humanness.scoring.tables.cells import keyword, number
from humanness.scoring.tables.files import Source
from humanness.scoring.tables.reader import read_table
from humanness.scoring.tables.reading import quoted

MAX_BUILDS = 1_000_000
COLUMNS = {"author": ("author id", "author name"), "builds": ("tries", "builds tried")}


def read_tries(source: Source) -> dict[str, int]:
    """The table of `--tries`: builds, by author."""
    table = read_table(source, COLUMNS)
    table.require("author", "builds")
    table.refuse(table["author"].holds(""), "author", "the author is missing.")
    builds: dict[str, int] = {}
    for index, row in enumerate(table.records()):
        count, (whole, mark, rest) = number(row["builds"]), row["builds"].replace(",", ".").partition(".")
        if count is None or not count.is_integer() or not 0 <= count <= MAX_BUILDS:
            cause = (
                f"{quote(row['builds'])} is not a number of builds. Write a whole number up to {MAX_BUILDS}."
            )
            raise table.error(index, "builds", cause)
        if mark and len(rest) == 3:
            cause = f"{quote(row['builds'])} could be {whole} or {whole}{rest}. Write one of those."
            raise table.error(index, "builds", cause)
        if builds.setdefault(row["author"], int(count)) != count:
            cause = f"{quote(row['author'])} already has a different row. Keep one of the two."
            raise table.error(index, "author", cause)
    return builds


def tries_by_bot(
    authors: Mapping[str, str], builds: Mapping[str, int] | None
) -> tuple[dict[str, int], list[str]]:
    """`authors` is by bot, and `builds` by author. Gives warnings too.

    An author whom `builds` does not list has tried the bots that have votes.
    """
    voted, warnings = Counter(authors.values()), []
    spellings: dict[str, list[str]] = {}
    for author in voted:
        spellings.setdefault(keyword(author) or author, []).append(author)
    for alike in (each for each in spellings.values() if len(each) > 1):
        warnings.append(f"The authors {quoted(alike)} look alike, but their tries are counted apart.")
    if builds and not voted:
        warnings.append(
            "The table of tries changes nothing, because the votes name no bot's author. "
            "Give them the columns player1_author and player2_author."
        )
    if builds is not None and (unlisted := [author for author in voted if author not in builds]):
        warnings.append(
            f"The table of tries lacks {quoted(unlisted)}, so only their bots with votes are counted."
        )
    counts = {**voted, **(builds or {})}
    if short := [author for author in voted if counts[author] < voted[author]]:
        warnings.append(
            f"The table of tries gives {quoted(short)} fewer builds than they have bots with votes."
        )
    return {bot: max(counts[author], 1) for bot, author in authors.items()}, warnings
