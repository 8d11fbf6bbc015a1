"""An answer table that rates clips: which columns say what was shown."""

from dataclasses import replace

import numpy as np
import pandas as pd

from humanness.scoring.errors import quote
from humanness.scoring.questionnaires.catalogue import Catalogue
from humanness.scoring.tables.cells import is_missing, keyword
from humanness.scoring.tables.columns import Column
from humanness.scoring.tables.reader import Schema, Table

CLIP_COLUMNS: Schema = {"clip": (), "match": ("match id",), "position": ()}
_LIKE_CLIPS = ("clip", "clipid", "clipname", "video", "videoid", "videoname", "videourl")


def with_clips(table: Table, catalogue: Catalogue) -> Table:
    """Only the heading `clip` makes a table one of clips, since it changes every interval."""
    free = [each for each in table.others if each.filled() and not catalogue.find(each.name)]
    found: dict[str, Column] = {}
    for name, aliases in CLIP_COLUMNS.items():
        fitting = [each for each in free if keyword(each.name) in map(keyword, (name, *aliases))]
        fitting = [each for each in fitting if each.origin == "user"] or fitting
        if len(fitting) == 1:
            found[name] = fitting[0]
    if "position" in found and "item" not in table and len(found["position"].filled()) > 2:
        del found["position"]  # It could be a rating, such as a place in an order.
    others = [each for each in table.others if each not in found.values()]
    if "clip" in found and (others or "value" in table):
        return replace(table, named=table.named | found, others=others)
    if like := next((each for each in free if keyword(each.name) in _LIKE_CLIPS), None):
        edit = (
            f"The intervals do not allow for clips. If {quote(like.header)} names the clip that was rated, "
        )
        table.reading.facts.append(
            table.reading.advise(f"{edit}head it alone 'clip'", "--column", f"{like.letter}=clip")
        )
    return table


def _ids(column: Column) -> np.ndarray:
    return np.array(["" if is_missing(text) else text for text in column.values], object)[column.codes]


def shown_in(table: Table) -> pd.Series:
    """What tells apart the ratings of one trial, for each row: its clip and the player's position in it."""
    clips = _ids(table["clip"])
    return pd.Series(np.where(clips == "", "", "\n" + clips + "\n" + _ids(table["position"])), dtype=object)


def clips_of(table: Table, frame: pd.DataFrame) -> pd.DataFrame:
    """The answers with their clips and matches, if any rating names a clip."""
    rows, rated = frame["row"].to_numpy(int), (frame["trial"] != "").to_numpy()
    clip, match = (np.where(rated, _ids(table[name])[rows], "") for name in ("clip", "match"))
    if not clip.any():
        return frame
    if (lacking := rated & (clip == "")).any():
        table.reading.warnings.append(
            f"Some ratings name no clip, first in row {table.numbers[rows[lacking].min()]}. "
            "Each counts as a clip of its own."
        )
        clip[lacking] = ("\n" + frame["judge"] + "\n" + frame["trial"] + "\n" + frame["opponent"])[lacking]
    # A clip's match need be given only once. The prefix keeps match 7 apart from clip 7.
    told = dict(zip(clip[match != ""], "match " + match[match != ""], strict=True))
    match = np.where(match != "", "match " + match, np.array([told.get(each, each) for each in clip], object))
    if table.source:
        way = f"the matches in {quote(table['match'].header)}" if told else "those clips"
        table.reading.facts.append(
            f"These are ratings of the clips in {quote(table['clip'].header)}. Intervals allow for judges and {way}."
        )
    return frame.assign(
        clip=np.where(rated, match + "\n" + clip, ""), match=match
    )  # Clips may be numbered within matches.
