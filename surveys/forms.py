"""The questions that a study asks at one moment: showing them, checking the answers, and storing them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from django.db import transaction
from django.http import QueryDict
from django.utils.translation import gettext as _

from humanness.scoring.errors import InputError
from humanness.scoring.questionnaires.instruments import Instrument, Item
from humanness.scoring.questionnaires.responses import Cell, validate_answer
from studies.models import Participant
from surveys.models import Answer, Response


@dataclass
class Question:
    instrument: Instrument
    item: Item
    name: str  # of its form field
    given: list[str] = field(default_factory=list)
    cells: list[Cell] = field(default_factory=list)
    error: str = ""
    code_names: tuple[str, ...] = ()

    @property
    def value(self) -> str:
        return self.given[0] if self.given else ""

    @property
    def choices(self) -> list[tuple[str, str]]:
        if self.item.kind == "likert":
            return [(str(value), label) for value, label in self.item.points]
        return [(each, each) for each in self.item.options or self.code_names]

    @property
    def places(self) -> list[str]:
        """For an ordering: who has been put in each place so far."""
        return [*self.given, *[""] * len(self.code_names)][: len(self.code_names)]


class QuestionnaireForm:
    """`opponent` is whom a match's questions are about. `opponents` maps code names to real ones."""

    def __init__(
        self,
        participant: Participant,
        moment: str,
        trial: int = 0,
        opponent: str = "",
        opponents: Mapping[str, str] | None = None,
    ) -> None:
        self._participant, self._moment, self._trial = participant, moment, trial
        self._opponent, self._opponents = opponent, dict(opponents or {})
        self.questions = [
            Question(instrument, item, f"q{n}-{item.id}", code_names=tuple(self._opponents))
            for n, instrument in enumerate(participant.study.questionnaires)
            for item in instrument.items_at(moment, trial or None)
            if item.kind not in ("pick", "order") or len(self._opponents) > 1
        ]

    @property
    def credits(self) -> list[str]:
        return sorted({question.instrument.adapted_from for question in self.questions} - {""})

    @property
    def calls_partners_opponents(self) -> bool:
        """An instrument's words are not ours to change, so the page explains them."""
        says_so = any("opponent" in question.item.text.lower() for question in self.questions)
        return self._participant.study.protocol.is_cooperative and self._moment != "intake" and says_so

    @property
    def has_errors(self) -> bool:
        return any(question.error for question in self.questions)

    @property
    def is_due(self) -> bool:
        responses = self._participant.responses.filter(moment=self._moment, trial=self._trial)
        return bool(self.questions) and not responses.exists()

    def fill(self, data: QueryDict) -> bool:
        """Check posted answers. Each question keeps what was given, and any error, to be shown again."""
        for question in self.questions:
            question.given = data.getlist(question.name)
            try:
                question.cells = validate_answer(
                    question.item, question.given, opponent=self._opponent, opponents=self._opponents
                )
            except InputError as error:
                question.error = str(error) if any(question.given) else _("Please answer this question.")
        return not self.has_errors

    @transaction.atomic
    def save(self) -> None:
        """The first answers stand: a questionnaire that is sent twice is stored once."""
        for instrument in dict.fromkeys(question.instrument for question in self.questions):
            response, is_new = Response.objects.get_or_create(
                participant=self._participant,
                instrument=instrument.name,
                moment=self._moment,
                trial=self._trial,
                defaults={"version": instrument.version},
            )
            if is_new:
                Answer.objects.bulk_create(
                    Answer(response=response, item=question.item.id, opponent=cell.opponent, value=cell.value)
                    for question in self.questions
                    if question.instrument == instrument
                    for cell in question.cells
                )
