from typing import Literal, get_args, get_origin

from studies.keys import About, Section, about
from studies.protocol import Protocol


def kinds(annotation):
    return [annotation, *(kind for each in get_args(annotation) for kind in kinds(each))]


def keys(section=Protocol, prefix=""):
    for name, info in section.model_fields.items():
        yield prefix + name, info
        for kind in kinds(info.annotation):
            if isinstance(kind, type) and issubclass(kind, Section):
                yield from keys(kind, f"{prefix}{name}.")


def test_every_key_has_a_label_and_a_line_of_help():
    found = dict(keys())
    assert {"title", "scoring.baseline.item", "conditions.name"} <= found.keys()
    for name, info in found.items():
        assert any(isinstance(each, About) for each in info.metadata), f"Declare {name} with key()"
        said = about(info)
        assert said.label and said.help.endswith((".", "?")) and len(said.help) <= 110, name
        assert not said.when or said.when.partition("=")[0].rstrip("!") in found, name
        words = [v for kind in kinds(info.annotation) if get_origin(kind) is Literal for v in get_args(kind)]
        assert name == "format" or list(said.choices) == words, name
