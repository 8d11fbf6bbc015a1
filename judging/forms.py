"""A vote, as the judging page posts it."""

from collections.abc import Collection, Mapping
from typing import Any

from django import forms

from judging.ballots import Vote
from judging.models import Tell

WATCHING = ("watched", "replays", "stalls", "hidden")
MAX_COUNT = 9999
_POSITIONS = (1, 2)

# Fields without a form, which would copy each of them for every vote.
_COUNT = forms.IntegerField(min_value=0, max_value=MAX_COUNT, required=False)
_SECONDS = forms.FloatField(min_value=0, required=False)
_ALWAYS: dict[str, forms.Field] = {
    "verdict": forms.CharField(max_length=8),
    "proof": forms.CharField(max_length=64, required=False),
    "watched": _SECONDS,
    "delay": _SECONDS,
    **dict.fromkeys(("replays", "stalls", "hidden"), _COUNT),
}
_ASKED: dict[str, dict[str, forms.Field]] = {
    "confidence": {"confidence": forms.IntegerField(min_value=1, max_value=5, required=False)},
    "reason": {f"reason{n}": forms.ChoiceField(choices=Tell.Reason, required=False) for n in _POSITIONS}
    | {f"words{n}": forms.CharField(max_length=Tell.MAX_WORDS, required=False) for n in _POSITIONS},
    "moment": {f"moment{n}": _SECONDS for n in _POSITIONS},
}


def read_vote(posted: Mapping[str, Any], ask: Collection[str]) -> Vote:
    """It takes only what the study asks."""
    given, errors = {}, []
    for fields in (_ALWAYS, *(_ASKED[question] for question in ask)):
        for name, field in fields.items():
            try:
                given[name] = field.clean(posted.get(name))
            except forms.ValidationError as error:
                errors.append(f"{name}: {error.messages[0]}")
    if errors:
        raise ValueError(" ".join(errors))
    tells = []
    for n in _POSITIONS:
        reason, words, moment = (
            given.get(f"reason{n}", ""),
            given.get(f"words{n}", ""),
            given.get(f"moment{n}"),
        )
        if reason or words or moment is not None:
            tells.append(Tell(position=n, reason=reason, words=words, moment=moment))
    details = {name: given.get(name) for name in ("confidence", *WATCHING)}
    return Vote(given["verdict"], details, tells, given["proof"], given["delay"] or 0, posted)
