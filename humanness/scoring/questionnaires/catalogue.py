"""The items and scales that an answer table is read against: those of its instruments, and inferred ones."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

from humanness.scoring.questionnaires.instruments import MAX_TEXT, Instrument, Item, Scale
from humanness.scoring.questionnaires.responses import label_key, split_label
from humanness.scoring.tables.cells import is_missing, keyword

NUMBER = "number"  # The kind of a numeric item that no instrument describes, so its range is unknown.
_SEVEN = (
    "strongly disagree",
    "disagree",
    "somewhat disagree",
    "neither agree nor disagree",
    "somewhat agree",
    "agree",
    "strongly agree",
)
BELIEVABILITY = ("humanness", "believability", "humanlike", "humanlikeness", "believable")
_MOST_OPTIONS = 12
_LONGEST_OPTION = 40


@dataclass
class Catalogue:
    """Items and scales by label: the id, or "instrument/id" where two instruments share it."""

    instruments: Sequence[Instrument]
    items: dict[str, Item] = field(default_factory=dict)
    scales: dict[str, Scale] = field(default_factory=dict)
    labels: dict[tuple[str, str], str] = field(default_factory=dict)  # By (instrument, item id).
    believability: str = ""
    experience: str = ""

    def __post_init__(self) -> None:
        item_ids = Counter(item.id for each in self.instruments for item in each.items)
        scale_ids = Counter(scale.id for each in self.instruments for scale in each.scales)
        for instrument in self.instruments:
            name = instrument.name
            for item in instrument.items:
                self.labels[name, item.id] = item.id if item_ids[item.id] == 1 else f"{name}/{item.id}"
                self.items[self.labels[name, item.id]] = item
            for scale in instrument.scales:
                label = scale.id if scale_ids[scale.id] == 1 else f"{name}/{scale.id}"
                self.scales[label] = replace(
                    scale, items=tuple(self.labels[name, each] for each in scale.items)
                )
                if scale.id == instrument.believability:
                    self.believability = self.believability or label
            self.experience = self.experience or self.labels.get((name, instrument.experience), "")

    def find(self, text: str, instrument: str = "") -> list[str]:
        """The labels of the items that have this id or wording."""
        for form in (str.casefold, keyword):
            found = [
                label
                for (owner, _), label in self.labels.items()
                if (not instrument or keyword(owner) == keyword(instrument))
                and form(text) in map(form, (label, self.items[label].id, self.items[label].text))
            ]
            if found and form(text):
                return found
        return []

    def find_column(self, header: str, question: str) -> tuple[list[str], str]:
        """The item, and any opponent, in a wide table's heading.

        Grids in Google Forms are headed "question [row]", and in Qualtrics "question - row". The row is
        an item or, where the question is one, an opponent.
        """
        for text in filter(None, (header, question)):
            if found := self.find(text):
                return found, ""
            stem, row = split_heading(text)
            if row and (found := self.find(stem)):
                return found, row
            if found := self.find(row) or self.find(re.sub(r"^\d+[.)]\s*", "", text)):
                return found, ""
        return [], ""

    def add(self, item: Item) -> None:
        """Add an inferred item. A rating of opponents stands as a scale of its own."""
        self.items[item.id] = item
        if item.kind in (NUMBER, "likert") and item.when == "match" and item.id not in self.scales:
            self.scales[item.id] = Scale(item.id, item.id, (item.id,))
            if keyword(item.id) in BELIEVABILITY:
                self.believability = self.believability or item.id
        elif item.kind in (NUMBER, "likert") and keyword(item.id) == "experience":
            self.experience = self.experience or item.id


def split_heading(text: str) -> tuple[str, str]:
    if text.endswith("]") and "[" in text:
        stem, _, row = text[:-1].rpartition("[")
    else:
        stem, _, row = text.rpartition(" - ")
    return (stem.strip(), row.strip()) if stem.strip() else (text, "")


def agreement_labels(texts: Iterable[str]) -> tuple[str, ...]:
    """The agreement scale that a table's words come from: 7 points with both "agree" and "somewhat agree"."""
    used = {label_key(text) for text in texts}
    mild, plain = used & {"somewhatagree", "somewhatdisagree"}, used & {"agree", "disagree"}
    if mild and plain:
        return _SEVEN
    return tuple(label for n, label in enumerate(_SEVEN) if n not in ((1, 5) if mild else (2, 4)))


def infer_item(
    name: str,
    values: Sequence[str],
    about_opponent: bool,
    opponents: Collection[str],
    agreement: tuple[str, ...],
) -> Item:
    """Guess an item from its answers. One that is mostly numbers is numeric, so that a typo is refused."""
    when = "match" if about_opponent else "end"
    counts = Counter({value: count for value, count in Counter(values).items() if not is_missing(value)})
    total = counts.total()

    def mostly(fitting: Iterable[str]) -> bool:
        return 2 * sum(counts[value] for value in fitting) >= total > 0

    if not about_opponent and counts and all(value in opponents for value in counts):
        return Item(name, "pick", name, when)
    if mostly(value for value in counts if split_label(value)[0] is not None):
        return Item(name, NUMBER, name, when)
    keys = set(map(label_key, agreement))
    if mostly(value for value in counts if label_key(value) in keys):
        return Item(name, "likert", name, when, high=len(agreement), labels=agreement)
    if 0 < len(counts) <= min(_MOST_OPTIONS, total / 2) and max(map(len, counts)) <= _LONGEST_OPTION:
        options = {value.casefold(): value for value in sorted(set(values), reverse=True)}
        return Item(name, "choice", name, when, options=tuple(sorted(options.values())))
    return Item(name, "text", name, when, max_length=MAX_TEXT)
