"""Cells that are not what they seem: a number that stands for no answer, and a scale's end written in words.

Both can be told only from the other answers to the same item.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

import pandas as pd

from humanness.scoring.errors import InputError, listing, quote
from humanness.scoring.questionnaires.catalogue import Catalogue
from humanness.scoring.questionnaires.instruments import Item
from humanness.scoring.questionnaires.responses import split_anchor, split_label
from humanness.scoring.tables.cells import is_missing, keyword, number
from humanness.scoring.tables.reading import Reading, quoted

# What Qualtrics, SoSci Survey, Unipark and users of SPSS write for an answer that was skipped or refused.
LOW_CODES = frozenset({-66, -77, -88, -97, -98, -99, -777, -888, -998, -999, -9999, -99999})
_HIGH_CODES = frozenset(-code for code in LOW_CODES)
_SMALL_CODES = frozenset({-1, -7, -8, -9})
_OFF_THE_SCALE = re.compile(
    r"i?(dont|donot)know|i?(cant|cannot)(say|tell|judge)|na|notapplicable|doesnotapply|noanswer|refused|"
    r"skipped|missing|i?prefernotto(say|answer)|weissnicht|keineangabe|(je)?nesai[st]pas|nos[ée]|nosabe"
)
_WIDEST_SCALE = 11
_TOPS = (4, 5, 6, 7, 9, 10, 11, 100)


def declared_missing(texts: Iterable[str], missing: Iterable[str]) -> set[str]:
    """The texts that `--missing` names: as words in any case, or as numbers in any spelling and with any label."""
    words = {each.strip().casefold() for each in missing} - {"none"}
    numbers = set(map(number, words)) - {None}
    return {text for text in texts if text.casefold() in words or split_label(text)[0] in numbers}


def cleaned(cells: pd.DataFrame, catalogue: Catalogue, source: str, reading: Reading) -> pd.DataFrame:
    """Empty the cells that hold a code for no answer, and put numbers in place of a scale's worded ends."""
    missing = reading.hints.missing if reading.hints else ()
    guess = "none" not in map(str.casefold, missing)
    given = {
        label: Counter(text for text in texts.tolist() if text)
        for label, texts in cells[cells["item"] != ""].groupby("item", sort=False)["value"]
    }
    changes: dict[str, dict[str, str]] = {}
    told, guessed = Counter[str](), Counter[str]()
    coded: list[str] = []
    worded: dict[str, float] = {}
    proven = {text for texts in given.values() if _has_numbers(texts) for text in _anchors(texts)}
    for label, texts in given.items():
        item, gone = catalogue.items.get(label), declared_missing(texts, missing)
        told.update({text: texts.pop(text) for text in gone})
        ends = {} if item else _ends(label, texts, proven, reading)
        codes = _codes(label, item, texts, ends, source, reading) if guess else set()
        guessed.update({text: texts[text] for text in codes})
        coded += [label] * bool(codes)
        worded |= ends
        changes[label] = dict.fromkeys(gone | codes, "") | {text: f"{end:g}" for text, end in ends.items()}
    if told:
        reading.facts.append(f"Read as no answer, by --missing: {_tally(told)}.")
    if guessed:
        reading.warnings.append(
            f"Read as a code for no answer, and left out of {quoted(coded)}: {_tally(guessed)}. {_if_real(reading)}"
        )
    if worded:
        reading.facts.append(f"Read as the number that each holds: {quoted(worded)}.")
    if not any(changes.values()):
        return cells
    pairs = zip(cells["item"].tolist(), cells["value"].tolist(), strict=True)
    values = [changes[label].get(text, text) if label else text for label, text in pairs]
    return cells.assign(value=pd.Series(values, index=cells.index, dtype=object))


def _tally(counts: Mapping[str, int]) -> str:
    return listing([f"{quote(text)} in {n:,} cell{'s' * (n > 1)}" for text, n in sorted(counts.items())])


def _if_real(reading: Reading) -> str:
    return reading.advise("If it is an answer, give the item's range in an instrument", "--missing", "none")


def _codes(
    label: str,
    item: Item | None,
    texts: Counter[str],
    ends: Mapping[str, float],
    source: str,
    reading: Reading,
) -> set[str]:
    """The texts that stand for no answer, going by how far they lie from the rest."""
    values = {text: v for text in texts if (v := ends.get(text, split_label(text)[0])) is not None}
    if item:
        lowest = item.low if item.kind == "likert" else 0
        return {
            text
            for text, value in values.items()
            if value in LOW_CODES and value < lowest and text not in item.options
        }
    declined = _declined(values)
    counts = Counter[float]()
    for text in values.keys() - declined:
        counts[values[text]] += texts[text]
    seen = set(counts)
    rest = seen - LOW_CODES - _HIGH_CODES - _SMALL_CODES
    low, high = min(rest, default=0), max(rest, default=0)
    reach = max(-low, high, _WIDEST_SCALE)
    codes = {value for value in seen & LOW_CODES if -value > 1.5 * reach or (low >= 0 and value <= -99)}
    codes |= {value for value in seen & _HIGH_CODES if rest and value > 5 * reach}
    if (low < 0 or {-1, 0} <= seen) and max(-low, high) <= 3:
        codes |= seen & {-8, -9}
    if rest and low >= 0 and not {-1, 0} <= seen:
        codes |= {value for value in seen & _SMALL_CODES if value < -1 and 4 <= high <= 7}
        if unsure := {value for value in seen - codes if value < -1 or (value == -1 and high >= 4)}:
            code = f"{min(unsure):g}"
            raise InputError(
                f"{source}: {quote(label)} holds {code} among answers from {low:g} to {high:g}, so it could be a "
                f"code for no answer. {reading.advise('If so, empty those cells', '--missing', code)} "
                + _if_real(reading)
            )
    if (stray := _stray({value: n for value, n in counts.items() if value not in codes})) is not None:
        reading.warnings.append(
            f"{quote(label)} holds {stray:g}, which is counted, but does not fit its other answers. "
            + reading.advise("If it stands for no answer, empty those cells", "--missing", f"{stray:g}")
        )
    return declined | {text for text, value in values.items() if value in codes}


def _declined(values: Mapping[str, float]) -> set[str]:
    """The texts like "9 - Don't know". Inside the scale, such words are its midpoint."""
    worded = {
        text for text in values if _OFF_THE_SCALE.fullmatch(keyword(split_label(text)[1]).strip("0123456789"))
    }
    rest = [value for text, value in values.items() if text not in worded]
    lowest, highest = min([1.0, *rest]), max([4.0, *rest])
    return {text for text in worded if not lowest <= values[text] <= highest}


def _stray(counts: dict[float, int]) -> float | None:
    """A value that could be a code, though the case is too weak to act on."""
    if len(counts) < 3:
        return None
    lowest, highest = min(counts), max(counts)
    if -99 in counts and (lowest == -99 or counts[-99] == max(counts.values()) > 2):
        return -99
    if [value for value in counts if value < 0] == [-1] and highest > 5:
        return -1
    # 8 and 9, with either sign, are the usual codes on a scale of one digit. A gap tells more, the more answers.
    for end in (lowest, highest):
        near = {value: n for value, n in counts.items() if abs(value) not in (8, 9) or value * end < 0}
        if abs(end) in (8, 9) and len(near) > 2:
            gap = min(map(abs, counts.keys() - near.keys())) - max(map(abs, near))
            if gap >= 2 and sum(near.values()) >= 20 / gap:
                return end
        rest = [value for value in counts if value != end]
        gap, span = min(abs(value - end) for value in rest), max(rest) - min(rest)
        if len(rest) > 2 and max(map(abs, rest)) <= _WIDEST_SCALE and gap > 2 * span + 2:
            return end
    return None


def _has_numbers(texts: Iterable[str]) -> bool:
    return any((value := number(text)) is not None and value not in LOW_CODES for text in texts)


def _anchors(texts: Counter[str]) -> dict[str, float]:
    """The texts like "Very much 7", where no two share their words or their number, as "Player 1" would."""
    below_zero = any(-11 < (number(text) or 0) < 0 for text in texts)
    for signed in (below_zero, True):
        found = {
            text: anchor
            for text in texts
            if split_label(text)[0] is None and (anchor := split_anchor(text, signed))
        }
        pairs = {(value, keyword(words)) for value, words in found.values()}
        if len(pairs) == len({value for value, _ in pairs}) == len({words for _, words in pairs}):
            return {text: value for text, (value, _) in found.items()}
    return {}


def _ends(label: str, texts: Counter[str], proven: set[str], reading: Reading) -> dict[str, float]:
    """The number for each worded end of an item's scale. `proven` are ends that stand beside plain numbers."""
    said = Counter(
        {text: n for text, n in texts.items() if not is_missing(text) and number(text) not in LOW_CODES}
    )
    anchors, plain = _anchors(said), {text for text in said if split_label(text)[0] is not None}
    numeric = sum(said[text] for text in {*anchors, *plain})
    instead = "An instrument can say which it is."
    if not anchors or 2 * numeric < said.total():
        if len(plain) > 1 and 2 * numeric < said.total() and len(said) <= _WIDEST_SCALE:
            reading.warnings.append(
                f"{quote(label)} mixes numbers with words, such as {quote(min(set(said) - plain))}, so it has no "
                "mean. If it is a rating, put numbers in place of the words, or give them as an instrument's labels."
            )
        return {}
    if plain or set(anchors) <= proven:
        return anchors
    points = sorted(set(anchors.values()))
    low, high = points[0], points[-1]
    if len(anchors) < len(said) and len(points) < 2:
        return {}
    ends = (low in (0, 1) and high in _TOPS) or -low == high > 0
    run = len(points) > 2 and low <= 1 and high - low == len(points) - 1
    if len(anchors) == len(said) and (ends or run):
        reading.warnings.append(
            f"{quote(label)} is read as a rating, not as a choice of {quoted(anchors)}. {instead}"
        )
        return anchors
    if len(said) <= _WIDEST_SCALE and len(anchors) == len(said):
        reading.warnings.append(
            f"{quote(label)} is read as a choice of {quoted(anchors)}, not as a rating. {instead}"
        )
    return {}
