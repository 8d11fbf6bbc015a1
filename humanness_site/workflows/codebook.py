"""The codebook of an export: its commands, columns, questions and words of consent."""

import shlex
from collections.abc import Iterator, Mapping, Sequence

from humanness.scoring.questionnaires.instruments import Instrument, Item
from humanness_site.workflows.export_columns import tables
from studies.models import Study

Commands = Mapping[str, Sequence[str]]  # by the file that each prints


def _on_method(study: Study) -> str:
    method = study.protocol.scoring.method
    named = f"The study is scored by method {method}."
    if method == 1:
        return f"{named} To run it again in the same way, study.toml needs method = 1 under [scoring]."
    if study.is_closed:
        return named
    return (
        f"{named} It has not closed, so its intervals are running ones, which are wider than the final ones."
    )


def _questions(instrument: Instrument, items: Sequence[Item], when: str = "") -> Iterator[str]:
    yield from ("", f"## Instrument {instrument.name}, version {instrument.version}", "")
    for item in items:
        values = (
            [f"{n} {label}".strip() for n, label in item.points] if item.kind == "likert" else item.options
        )
        notes = [item.kind, when or f"asked at {item.when}", *["reversed in scales"] * item.reversed]
        yield f"- {item.id} ({', '.join(notes)}): {item.text} {'; '.join(values)}".rstrip()
    asked = {item.id for item in items}
    for scale in instrument.scales:
        if scale.items[0] in asked:
            yield f"- The scale {scale.id} is the mean of {', '.join(scale.items)}."


def _lines(study: Study, commands: Commands) -> Iterator[str]:
    yield from (
        f"# Codebook: {study.title}",
        "",
        f"Protocol hash: {study.protocol_hash or 'not locked yet'}",
        "",
    )
    yield (
        "Tables are UTF-8 CSV. Read ids as text. A cell that a spreadsheet would run, such as one that begins "
        "with =, has an apostrophe put before it. study.toml is the study file, as its author wrote it."
    )
    yield from ("", _on_method(study))
    for credit in study.credits:
        yield from ("", credit)
    for name, words in commands.items():
        yield from ("", f"This command prints {name}:", "", f"    humanness {shlex.join(words)} --json")
    if commands:
        compared = "the conditions, add --by condition. To compare " * bool(study.protocol.conditions)
        yield from (
            "",
            f"To compare {compared}maps, add --by map. To compare participants by a column of participants.csv, "
            "add --participants participants.csv --by COLUMN.",
        )
    for name, (about, columns) in tables(study).items():
        yield from ("", f"## {name}", "", about, "", "| Column | Meaning |", "|---|---|")
        yield from (f"| {column} | {meaning} |" for column, meaning in columns.items())
    for instrument in study.questionnaires:
        yield from _questions(instrument, instrument.items)
    if on_clips := study.clip_instrument:
        yield from _questions(on_clips, on_clips.items_at("match"), "asked after each clip")
    for consent in study.consents.order_by("pk"):
        yield from (
            "",
            f"## Consent, version {consent.version}",
            "",
            *(f"> {line}" for line in consent.words.splitlines()),
        )


def codebook(study: Study, commands: Commands) -> str:
    return "\n".join(_lines(study, commands)) + "\n"
