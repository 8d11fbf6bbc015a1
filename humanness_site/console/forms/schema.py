"""Makes a field for every key, from its type and its description."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from django.conf import settings
from pydantic import AwareDatetime
from pydantic.fields import FieldInfo

from bots.builtin import known_bots
from humanness.arena.games import get_game
from humanness.scoring.questionnaires.instruments import Instrument
from humanness_site.console.forms import fields, questionnaires
from humanness_site.console.forms.fields import Field, Group, dig
from studies.games import available
from studies.keys import About, Section, Text, about
from studies.protocol import EXTERNAL, Protocol

Lists = Mapping[str, Mapping[str, str]]  # by key: the words for each value that it may have


def _of_the_game(protocol: Protocol) -> Lists:
    game = None if protocol.is_external else get_game(protocol.game)
    bots, maps, views = (known_bots(game.id), game.maps, game.views) if game else ((), (), ())
    names = {"bots": [*bots, *protocol.agents], "matches.maps": maps}
    names |= {"clips.view": views, "conditions.view": views}
    return {key: {name: name for name in each} for key, each in names.items()}


def _bare(kind: Any) -> Any:
    """Without its limits, and without None."""
    if get_origin(kind) in (Annotated, Union, UnionType):
        return _bare(next(each for each in get_args(kind) if each is not NoneType))
    return kind


def _is_section(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Section)


def _numbers(**common: Any) -> Field:
    said, default = common["about"], common.get("default")
    parts = [
        fields.Number(key=str(n), about=About(label, ""), default=default and default[n])
        for n, label in enumerate(said.parts)
    ]
    return fields.Numbers(parts=parts, **common)


def _members(section: type[Section], lists: Lists, key: str, path: str, when: tuple[str, ...]) -> list[Field]:
    """`key` starts anew in each row of a list, and `path` does not."""
    return [
        _field(info, lists, key + name, path + name, when)
        for name, info in section.model_fields.items()
        if name != "format" and lists.get(path + name) != {}
    ]


def _field(info: FieldInfo, lists: Lists, key: str, path: str, when: tuple[str, ...]) -> Field:
    said, kind = about(info), _bare(info.annotation)
    when = (*when, *filter(None, [said.when]))
    common: dict[str, Any] = {
        "key": key,
        "about": said,
        "when": when,
        "default": None if info.is_required() else info.default,
    }
    member: Any = _bare(get_args(kind)[0]) if get_origin(kind) is list else None
    if _is_section(kind):
        return Group(members=_members(kind, lists, f"{key}.", f"{path}.", when), **common)
    if _is_section(member):
        row = Group(key="", about=said, members=_members(member, lists, "", f"{path}.", ()))
        return fields.Rows(row=row, **common)
    if said.parts:
        return fields.Rows(row=_numbers(key="", about=said), **common) if member else _numbers(**common)
    if choices := lists.get(path, said.choices):
        return (fields.Several if member else fields.Choice)(choices=choices, **common)
    if kind is bool:
        return (fields.YesOrNo if said.blank else fields.Tick)(**common)
    if kind is str and info.annotation == Text | None:
        return fields.ParagraphsOrNone(**common)
    if kind is str:
        return (fields.Paragraphs if get_args(Text)[1] in info.metadata else Field)(**common)
    others = {int: fields.Number, float: fields.Number, datetime: fields.Moment, AwareDatetime: fields.Moment}
    return (fields.Lines if member is str else others[kind])(**common)


@cache
def described() -> dict[str, Field]:
    """By key, for their labels."""
    root = Group(key="", about=About("", ""), members=_members(Protocol, {}, "", "", ()))
    return {each.key: each for each in root.walk()}


def all_fields(protocol: Protocol, instruments: Mapping[str, Instrument]) -> Group:
    """For a study with these settings, which may use these instruments."""
    titles = {name: each.title for name, each in instruments.items()}
    at_intake = [item for each in instruments.values() for item in each.items_at("intake")]
    of_the_game = _of_the_game(protocol)
    lists = {
        **of_the_game,
        "game": {EXTERNAL: "My own videos"}
        | {name: f"{name}: {game.title}" for name, game in available().items()},
        "language": dict(settings.LANGUAGES),
        "instruments": titles,
        "judging.instrument": titles | {questionnaires.OWN: questionnaires.OWN_TITLE},
        "scoring.baseline.item": {item.id: item.text for item in at_intake if item.kind == "likert"},
    }
    members = _members(Protocol, lists, "", "", ()) + _members(questionnaires.Written, lists, "", "", ())
    root, values = Group(key="", about=About("", ""), members=members), protocol.model_dump()
    for leaf in root.leaves:
        if leaf.key in of_the_game:
            leaf.when += (f"game={protocol.game}",)
        if isinstance(leaf, fields.Choice) and leaf.key in lists and (now := dig(values, leaf.key)):
            # What the file set stays on offer, and in its own order.
            chosen = {each: leaf.choices.get(each, each) for each in now} if isinstance(now, list) else {}
            leaf.choices = {**chosen, **leaf.choices} if chosen else {**leaf.choices, now: leaf.in_words(now)}
    return replace(root, members=[_with_previews(each, instruments) for each in members])


def _with_previews(member: Field, instruments: Mapping[str, Instrument]) -> Field:
    if member.key != "instruments":
        return member
    previews = {
        name: questionnaires.preview(each, f"preview{n}")
        for n, (name, each) in enumerate(instruments.items())
    }
    return fields.Instruments(previews=previews, **vars(member))
