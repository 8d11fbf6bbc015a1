"""Puts what is wrong with a study beside the field that it is about, and in the form's own words."""

import re
from collections.abc import Iterable, Mapping

from pydantic_core import ErrorDetails

from humanness_site.console.forms.fields import Field
from studies.files import wanted_pattern

# A key as messages about the study file write it: in [brackets], with a value, or with a dot or a _ in its name.
_KEY = re.compile(
    r'\[{1,2}([a-z_.]+)\]{1,2}|(?<![\w.\'"“-])([a-z_]+(?:\.[a-z_]+)*)(?: = ("[^"]*"|\w+(?:\.\d+)?))?'
)


def place_of(problem: ErrorDetails) -> str:
    return ".".join(map(str, problem["loc"]))


def cause_of(problem: ErrorDetails) -> str:
    match problem["type"]:
        case "value_error":
            return str(problem["ctx"]["error"])
        case "missing" | "string_too_short":
            return "Fill this in."
        case "int_from_float":
            return "Give a whole number."
        case "string_pattern_mismatch":
            return f"This must hold {wanted_pattern(problem)}."
    return re.sub(r"^\w+ should (.*?)( after validation|$)", r"This must \1", problem["msg"])


def nearest(place: str, names: Iterable[str]) -> str:
    """The field or section that holds this place, or "" for the form as a whole."""
    return max((name for name in names if f"{place}.".startswith(f"{name}.")), key=len, default="")


def reworded(cause: str, section: str, known: Mapping[str, Field]) -> tuple[str, list[str]]:
    """With labels in place of keys, and the keys that it named. It may name those of `section` without that."""
    named = []
    bracketed = "".join(re.findall(r"\[(\w+\.\w+)\]", cause))  # whose keys it may list too

    def label(found: re.Match[str]) -> str:
        key, value = found[1] or found[2], found[3]
        is_plain_word = not (found[1] or value) and key.isalpha() and key != "slug"
        field = known.get(f"{bracketed}.{key}")
        if not (field or is_plain_word):
            field = known.get(f"{section}.{key}") or known.get(key)
        if not field:
            return found[0]
        named.append(field.key)
        return f"“{field.about.label}”" + (
            f" set to “{field.in_words(value.strip(chr(34)))}”" if value else ""
        )

    text = _KEY.sub(label, cause).rstrip(".")
    return re.sub(r"^[a-z](?=[a-z]* )", lambda first: first[0].upper(), f"{text}."), named
