"""A form over a study file. It writes only the keys that its user changed, so that nobody else's work is lost."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from django.core.exceptions import BadRequest
from django.http import QueryDict
from pydantic import ValidationError

from humanness.arena.errors import SetupError
from humanness.nesting import read_json, read_toml
from humanness.scoring.errors import InputError
from humanness.scoring.questionnaires.instruments import Instrument
from humanness_site.console.forms import problems, questionnaires
from humanness_site.console.forms.fields import (
    Bound,
    Field,
    Group,
    Instruments,
    Invalid,
    Number,
    Rows,
    Several,
    dig,
    holds,
)
from humanness_site.console.forms.questionnaires import OWN
from humanness_site.console.forms.schema import all_fields
from studies.files import StudyFile, parse_study
from studies.keys import About
from studies.models import Study
from studies.protocol import Protocol
from studies.rewriting import changed, with_values


class SettingsForm:
    """`asked` limits it to some keys, each perhaps followed by " if " and a condition. `in_force` shows no blanks."""

    def __init__(self, file: StudyFile, asked: Sequence[str] = (), in_force: bool = False) -> None:
        self._file, self._instruments = file, questionnaires.on_offer(file.instruments)
        own = {"own": file.instruments.get(OWN, {})}
        effective = file.protocol.model_dump() | own  # as it was understood, such as "Chase" as "chase"
        self._values = effective if in_force else read_toml(file.source) | own
        self._root = all_fields(file.protocol, self._instruments)
        self._known = {each.key: each for each in self._root.walk()}
        self._saved = {}
        for leaf in self._root.leaves:
            value, is_set = dig(effective, leaf.key), dig(self._values, leaf.key) not in (None, "")
            is_given = is_set or value == "" or leaf.shows_effect
            self._saved[leaf.key] = leaf.show(value if is_given else None)
            if isinstance(leaf, Number) and not is_set and value is not None:
                leaf.about = replace(leaf.about, blank=leaf.show(value))
        for leaf in [] if in_force else self._root.leaves:
            if not holds(leaf.when, self._saved) and dig(self._values, leaf.key) is not None:
                leaf.when = ()  # nothing that the file sets is out of sight
        self._shown = replace(self._root, members=list(map(self._asking, asked))) if asked else self._root
        self.typed = dict(self._saved)
        self.errors: dict[str, str] = {}
        self.clashes = False  # whether someone else has changed a field that was changed here too
        self.theirs: list[str] = []  # the labels of the other fields that they have changed
        self.cleared: list[str] = []  # and of those that no longer apply

    def suggest(self, key: str, placeholder: str) -> None:
        self._known[key].about = replace(self._known[key].about, blank=placeholder)

    def _asking(self, line: str) -> Field:
        key, _, condition = line.partition(" if ")
        field = self._known[key]
        field.about = replace(field.about, rare=False)
        for leaf in field.leaves if isinstance(field, Group) else [field]:
            leaf.when += (condition,) if condition else ()
        return field

    @property
    def shown(self) -> str:
        """What the fields hold before anyone types. It comes back with the form, and tells what its user changed."""
        return json.dumps(
            {leaf.key: self._saved[leaf.key] for leaf in self._shown.leaves}, ensure_ascii=False
        )

    def bound(self) -> Bound:
        return self._shown.bind("", self.typed, self.errors)

    def sections(self) -> list[Bound]:
        """The keys at the top of the file make the first. Questionnaires and one's own questions follow Judging."""
        parts = {part.name: part for part in self.bound().parts}
        large = [name for name, part in parts.items() if isinstance(part.field, Group | Rows | Instruments)]
        for name in ("own", "instruments"):
            large.remove(name)
            large.insert(large.index("judging") + 1, name)
        basics = Group(key="study", about=About("The study", ""), members=[])
        top = [part for name, part in parts.items() if name not in large]
        top.sort(key=lambda part: part.name != "title")
        return [Bound(basics, basics.key, {}, "", top), *(parts[name] for name in large)]

    def faults(self) -> list[Bound]:
        return [each for each in _within(self.bound()) if each.error]

    def fill(self, post: QueryDict) -> None:
        before = None
        with suppress(ValueError):
            before = read_json(post.get("shown", ""))
        if not isinstance(before, dict):
            raise BadRequest
        for leaf in self._shown.leaves:
            if leaf.key not in before:
                continue
            was, mine, now = before[leaf.key], leaf.read(post, leaf.key), self._saved[leaf.key]
            if mine == was:
                self.theirs += [leaf.about.label] if now != was else []
                continue
            self.typed[leaf.key] = mine
            if now not in (was, mine):
                self.clashes, theirs = True, leaf.in_words(now)
                did = f"has just saved this as “{theirs}”" if theirs else "has just cleared this"
                self.errors[leaf.key] = (
                    f"Someone else {did}. Save again to replace that with what stands here."
                )

    @property
    def has_changes(self) -> bool:
        return self.typed != self._saved

    def save(self, store: Callable[[StudyFile], Study]) -> Study | None:
        """None if there are `errors`."""
        changes = self._changes()
        own = self._own(changes)
        self._check(changes)
        if self.errors:
            return None
        instruments = self._instruments | ({OWN: own} if own else {})
        try:
            source = with_values(self._file.source, changes).encode()
            return store(
                replace(parse_study(source, "", instruments.__getitem__), replaces=self._file.replaces)
            )
        except (InputError, SetupError) as error:
            self._blame("", str(error).removeprefix(": "), changes)
        return None

    def _changes(self) -> dict[str, Any]:
        changes: dict[str, Any] = {}
        for leaf in self._root.leaves:
            typed, old = self.typed[leaf.key], dig(self._values, leaf.key)
            if not holds(leaf.when, self.typed):
                if old is not None:
                    changes[leaf.key] = None
                    self.cleared.append(leaf.about.label)
            elif typed != self._saved[leaf.key]:
                try:
                    changes[leaf.key] = leaf.value(typed, leaf.key)
                except Invalid as fault:
                    self.errors.setdefault(fault.name, fault.cause)
        values = changed(self._values, changes)
        optional = [key for key, each in self._known.items() if isinstance(each, Group) and not each.default]
        return changes | {key: None for key in optional if dig(values, key) == {}}

    def _own(self, changes: dict[str, Any]) -> Instrument | None:
        """Takes the organiser's questions out of the changes, and puts in the study's mention of them."""
        edits = {key: changes.pop(key) for key in list(changes) if key.startswith("own.")}
        values = changed(self._values, edits | changes)
        listed, on_clips = values.get("instruments", []), dig(values, "judging.instrument") == OWN
        if not values["own"].get("items"):
            if on_clips:
                self.errors.setdefault("judging.instrument", "Write a question first, or choose another.")
            if OWN in listed:
                changes["instruments"] = [each for each in listed if each != OWN]
            return None
        if OWN not in listed and not on_clips:
            if OWN in self._instruments:
                self.errors.setdefault("instruments", "Tick your own questions, or remove them below.")
            changes["instruments"] = [*listed, OWN]
        try:
            return questionnaires.written(values["own"]) if edits else None
        except ValidationError as error:
            for problem in error.errors():
                self._put(problems.place_of(problem), problems.cause_of(problem))
        except InputError as error:
            row, _, cause = str(error).partition(": ")
            found = re.search(r"(item|scale) (\d+)", row)
            self._put(f"own.{found[1]}s.{int(found[2]) - 1}" if found else "own", cause)
        return None

    def _settled(self, changes: Mapping[str, Any]) -> Protocol:
        return Protocol.model_validate(changed(self._values, {**changes, "own": None}))

    def _check(self, changes: dict[str, Any]) -> None:
        """A list or a tick that was left alone is written too, if its default would otherwise shift."""
        try:
            effective = self._settled(changes).model_dump()
            for leaf in self._shown.leaves:
                typed = self.typed[leaf.key]
                is_fixed = (
                    leaf.shows_effect and not isinstance(leaf, Several) and holds(leaf.when, self.typed)
                )
                if is_fixed and leaf.key not in self.errors and leaf.show(dig(effective, leaf.key)) != typed:
                    changes[leaf.key] = leaf.value(typed, leaf.key)
            self._settled(changes)
        except ValidationError as error:
            for problem in error.errors():
                place, cause = problems.place_of(problem), problems.cause_of(problem)
                if problem["type"] == "value_error" and isinstance(self._known.get(place, self._root), Group):
                    self._blame(place, cause, changes)
                else:
                    self._put(place, cause)

    def _causes(self, changes: Mapping[str, Any]) -> list[str]:
        try:
            self._settled(changes)
        except ValidationError as error:
            return list(map(problems.cause_of, error.errors()))
        return []

    def _blame(self, section: str, cause: str, changes: Mapping[str, Any]) -> None:
        """For a rule that spans keys: one that it names, or else a change without which it is not broken."""
        visible = [each.name for each in _within(self.bound()) if not each.hidden]
        text, named = problems.reworded(cause, section, self._known)
        is_new = cause in self._causes(changes)
        needed = [key for key in changes if is_new and cause not in self._causes(_without(changes, key))]
        suspects = [key for key in named if key in changes] + named + needed[::-1] + [section]
        self.errors.setdefault(next((key for key in suspects if key in visible), ""), text)

    def _put(self, place: str, cause: str) -> None:
        name = problems.nearest(place, (each.name for each in _within(self.bound())))
        self.errors.setdefault(name, problems.reworded(cause, "", {})[0])


def _without(changes: Mapping[str, Any], key: str) -> dict[str, Any]:
    return {each: value for each, value in changes.items() if each != key}


def _within(bound: Bound) -> Iterator[Bound]:
    for part in bound.parts:
        yield part
        yield from _within(part)
