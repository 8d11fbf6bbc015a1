"""Who took part, and what they said of themselves at intake."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev

from humanness.scoring.errors import listing
from humanness.scoring.groups import JUDGE, MAX_GROUPS
from humanness.scoring.questionnaires.instruments import Instrument, Item
from humanness.scoring.questionnaires.layouts.bookkeeping import no_answers
from humanness.scoring.questionnaires.participants import reason_of
from humanness.scoring.report.markup import Page
from humanness.scoring.report.result_tables import counted
from humanness.scoring.report.text_table import NOTHING, TextTable, decimal
from humanness.scoring.tables.cells import is_missing, keyword, number, truth
from humanness.scoring.tables.columns import Column
from humanness.scoring.tables.files import Source
from humanness.scoring.tables.reader import read_table

Section = Callable[[Page], list[str]]
Row = Mapping[str, str]  # of a participant table: `condition`, `finished`, `excluded` and the answers
_MOST_POINTS, _MOST_OPTIONS, _LONGEST_OPTION, _MOST_REASONS = 11, 12, 60, 20
# An export's own columns, and those that would name a person.
_NO_ANSWERS = {
    *map(keyword, JUDGE["judge"]),
    *("consentedat", "consentversion", "pilot", "outcome", "checksanswered", "checksfailed"),
    *("games", "wins", "opponent", "name", "email"),
}


@dataclass(frozen=True)
class Attendance:
    people: Sequence[Row]
    items: Mapping[str, Item]  # by column
    withdrew: int | None = None  # None where that is not known
    conditions: Sequence[str] = ()
    caption: str = ""  # of the answers

    def section(self, page: Page) -> list[str]:
        came = len(self.people) + (self.withdrew or 0)
        page.add("h2", "Participants")
        if not came:
            page.add("p", "Nobody has taken part.")
            return []
        page.table(self.flow())
        if (answers := self.intake()).rows:
            page.table(answers)
        ends = [f"{sum(map(_finished, self.people)):,} finished"] * self._knows_who_finished()
        ends += [f"{self.withdrew:,} withdrew"] if self.withdrew else []
        return [f"{counted(came, 'person', 'people')} took part{f', of whom {listing(ends)}' * bool(ends)}."]

    def _knows_who_finished(self) -> bool:
        return any(truth(each.get("finished", "")) is not None for each in self.people)

    def _groups(self, people: Sequence[Row]) -> list[Sequence[Row]]:
        return [people, *([each for each in people if each["condition"] == name] for name in self.conditions)]

    def flow(self) -> TextTable:
        def row(label: str, holds: Callable[[Row], object], more: int = 0) -> list[str]:
            everyone, *rest = map(len, self._groups([each for each in self.people if holds(each)]))
            return [label, *(f"{count:d}" for count in (everyone + more, *rest))]

        def excluded(label: str, reasons: set[str]) -> list[str]:
            return row(label, lambda each: each["excluded"] in reasons)

        reasons = [why for why, _ in Counter(each["excluded"] for each in self.people).most_common() if why]
        rows = [row("Took part", lambda each: True, self.withdrew or 0)]
        if self.withdrew is not None:
            rows.append(["Withdrew", str(self.withdrew), *[NOTHING] * len(self.conditions)])
        if self._knows_who_finished():
            rows += [row("Finished", _finished), row("Did not finish", lambda each: not _finished(each))]
        rows.append(excluded("Excluded, in all", set(reasons)))
        rows += [excluded(f"Excluded: {why}", {why}) for why in reasons[:_MOST_REASONS]]
        if rarer := set(reasons[_MOST_REASONS:]):
            rows.append(excluded("Excluded for other reasons", rarer))
        rows.append(excluded("Remaining", {""}))
        caption = "Those who remain are not excluded, whether or not they finished."
        if self.withdrew:
            caption += " Those who withdrew were erased, so they are only in the first two rows"
            caption += ", and in no condition." if self.conditions else "."
        return TextTable("Who took part", ["People", "All", *self.conditions], rows, caption=caption)

    def intake(self) -> TextTable:
        groups = self._groups([each for each in self.people if not each["excluded"]])
        rows = []
        for column, item in self.items.items():
            given = [[each[column] for each in group if each[column]] for group in groups]
            lines = list(_summary(item, given))
            if len(given[0]) < len(groups[0]):
                silent = (len(group) - len(answers) for group, answers in zip(groups, given, strict=True))
                lines.append(["No answer", *map(str, silent)])
            rows += [[item.text if n == 0 else "", *line] for n, line in enumerate(lines)]
        caption = "Of those who remain. Percentages are of those who answered, and free text is only counted."
        header = ["Question", "Answer", "All", *self.conditions]
        return TextTable("Intake answers", header, rows, 2, f"{caption} {self.caption}".strip())


def _finished(person: Row) -> bool:
    return bool(truth(person.get("finished", "")))


def _summary(item: Item, given: list[list[str]]) -> Iterator[list[str]]:
    """`given` holds everyone's answers, and then each condition's."""
    if not given[0]:
        return
    if item.kind == "choice":
        options = list(dict.fromkeys([*item.options, *given[0]]))
        yield from _shares(dict(zip(options, options, strict=True)), given)
        return
    named = {label.casefold(): value for value, label in item.points if label}
    read = [[named.get(text.casefold(), number(text)) for text in answers] for answers in given]
    numbers = [[value for value in values if value is not None] for values in read]
    if 2 * len(numbers[0]) <= len(given[0]):
        yield ["Answered in words", *(str(len(answers)) for answers in given)]
        return
    points = {f"{value}": f"{value}: {label}" if label else f"{value}" for value, label in item.points}
    shown = [[f"{value:g}" for value in values] for values in numbers]
    if item.kind == "likert" and len(points) <= _MOST_POINTS and set(shown[0]) <= set(points):
        yield from _shares(points, shown)
    yield ["Mean (SD)", *map(_mean, numbers)]
    if len(numbers[0]) < len(given[0]):
        yield ["Not a number", *(str(values.count(None)) for values in read)]


def _shares(labels: Mapping[str, str], given: list[list[str]]) -> Iterator[list[str]]:
    counts = [Counter(answers) for answers in given]
    for answer, label in labels.items():
        yield [label, *(f"{n[answer]} ({n[answer] / n.total():.0%})" if n else NOTHING for n in counts)]


def _mean(values: Sequence[float]) -> str:
    if not values:
        return NOTHING
    return f"{decimal(fmean(values))} ({decimal(stdev(values) if len(values) > 1 else None)})"


def participants_file_section(
    source: Source, missing: Sequence[str] = (), instrument: Instrument | None = None
) -> Section:
    """From a participant table, whose further columns are taken for intake answers."""
    schema = {**JUDGE, "condition": (), "finished": ("completed",), "excluded": ()}
    table = read_table(source, schema, keep_others=True)
    table.require("judge")
    known = {keyword(item.id): item for item in (instrument.items_at("intake") if instrument else ())}
    columns, items = dict(table.named), {}
    for each in table.others:
        column = each.holding("" if _is_gap(text, missing) else text for text in each.texts())
        word = keyword(column.name)
        if column.filled() and (word in known or not (word in _NO_ANSWERS or no_answers(column))):
            key = str(column.place)
            columns[key], items[key] = column, known.get(word) or _item_like(column)
    people = {}
    for index, judge in enumerate(table["judge"].texts()):
        cells = {name: column[index] for name, column in columns.items()}
        people[judge] = {"condition": "", **cells, "excluded": reason_of(cells.get("excluded", ""))}
    people.pop("", None)
    conditions = sorted(name for name in table["condition"].values if not _is_gap(name, missing))
    caption = "A column that no instrument describes is summarised by what it holds."
    shown = conditions if 1 < len(conditions) <= MAX_GROUPS else []
    return Attendance(list(people.values()), items, None, shown, caption).section


def _is_gap(text: str, missing: Sequence[str]) -> bool:
    return text in missing or (is_missing(text) and text.casefold() != "none")


def _item_like(column: Column) -> Item:
    """A scale if it holds small whole numbers, a choice if a few short answers recur, and else text."""
    texts, wording = sorted(filter(None, column.values)), column.question or column.name
    values = [value for value in map(number, texts) if value is not None]
    if len(values) == len(texts):
        if all(value in range(_MOST_POINTS) for value in values):
            return Item("", "likert", wording, low=int(min(values)), high=int(max(values)))
    elif (
        len(texts) <= _MOST_OPTIONS
        and max(map(len, texts)) <= _LONGEST_OPTION
        and column.among(texts).sum() >= 2 * len(texts)
    ):
        return Item("", "choice", wording, options=tuple(texts))
    return Item("", "text", wording)
