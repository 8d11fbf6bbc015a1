"""A vote, as the judging page posts it."""

from typing import Any

from django import forms

from judging.ballots import Vote
from judging.models import Tell

WATCHING = ("watched", "replays", "stalls", "hidden")
MAX_COUNT = 9999


class VoteForm(forms.Form):
    """Has fields for only what the study asks."""

    verdict = forms.CharField(max_length=8)
    watched = forms.FloatField(min_value=0, required=False)
    replays = forms.IntegerField(min_value=0, max_value=MAX_COUNT, required=False)
    stalls = forms.IntegerField(min_value=0, max_value=MAX_COUNT, required=False)
    hidden = forms.IntegerField(min_value=0, max_value=MAX_COUNT, required=False)

    def __init__(self, data: Any, ask: list[Any]) -> None:
        super().__init__(data)
        if "confidence" in ask:
            self.fields["confidence"] = forms.IntegerField(min_value=1, max_value=5, required=False)
        for position in (1, 2):
            if "reason" in ask:
                self.fields[f"reason{position}"] = forms.ChoiceField(choices=Tell.Reason, required=False)
                self.fields[f"words{position}"] = forms.CharField(max_length=Tell.MAX_WORDS, required=False)
            if "moment" in ask:
                self.fields[f"moment{position}"] = forms.FloatField(min_value=0, required=False)

    def vote(self) -> Vote:
        if not self.is_valid():
            raise ValueError(" ".join(f"{name}: {errors[0]}" for name, errors in self.errors.items()))
        given = self.cleaned_data
        tells = [
            Tell(
                position=n,
                reason=given.get(f"reason{n}", ""),
                words=given.get(f"words{n}", ""),
                moment=given.get(f"moment{n}"),
            )
            for n in (1, 2)
        ]
        told = [tell for tell in tells if tell.reason or tell.words or tell.moment is not None]
        return Vote(given["verdict"], given.get("confidence"), told, {name: given[name] for name in WATCHING})
