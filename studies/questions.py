"""The section of a study file on what judges are asked."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from humanness.arena.keywords import Keyword
from humanness.scoring.errors import InputError
from humanness.scoring.questionnaires.instruments import Instrument, parse_instrument
from studies.keys import Line, Section, key


class Mix(Section):
    """The weights with which a judge is shown each kind of clip."""

    bot_bot: float = key(0.25, "Two bots", "A relative weight.", ge=0, blank="0.25, or 1 in a choice")
    bot_person: float = key(
        0.5, "A bot and a person", "A relative weight.", ge=0, blank="0.5, or 1 in a choice"
    )
    person_person: float = key(0.25, "Two people", "A relative weight.", ge=0, blank="0.25, or 0 in a choice")

    @model_validator(mode="after")
    def _something_is_shown(self) -> Self:
        if not any(self.model_dump().values()):
            raise ValueError("at least one kind of clip needs a weight above 0")
        return self


class Rating(Section):
    """An organiser's own question about each player of a clip."""

    text: Annotated[Line, Field(min_length=1)] = key(
        ..., "Question", "Such as: How natural is this movement?"
    )
    low: int = key(1, "Lowest point", "The number at one end of the scale.")
    high: int = key(7, "Highest point", "The number at the other end.")
    labels: list[Line] = key([], "Labels", "One on each line: two for the ends, or one for every point.")

    @property
    def instrument(self) -> Instrument:
        item = {"id": "rating", **self.model_dump()}
        return parse_instrument({"format": 1, "name": "rating", "title": self.text, "items": [item]}, "")

    @model_validator(mode="after")
    def _is_a_scale(self) -> Self:
        try:
            _ = self.instrument
        except InputError as error:
            raise ValueError(str(error).partition(": ")[2]) from None
        return self


class Judging(Section):
    question: Annotated[Literal["verdict", "choice", "rating"], Keyword] = key(
        "verdict",
        "What judges are asked",
        "Only the first gives a humanness score, and says whether a bot passes.",
        choices={
            "verdict": "Is this a person or a bot?",
            "choice": "Which of these two is more human?",
            "rating": "Only a rating, on a scale",
        },
    )
    tie: bool = key(
        False, "Allow a tie", "A judge may say that both seem equally human.", when="judging.question=choice"
    )
    instrument: Line = key(
        "",
        "Questionnaire after each clip",
        "Its questions about a player are asked after every clip.",
        blank="None",
    )
    rating: Rating | None = key(
        None,
        "A rating of your own after each clip",
        "One question on a scale, in place of a questionnaire. Leave it empty for none.",
    )
    clips: int = key(
        10, "Clips for each judge", "Weighting judges by their attention needs about 20.", ge=1, le=500
    )
    mix: Mix = key(
        Mix(),
        "How often each kind of clip is shown",
        "A kind of which there is no clip is passed over.",
        rare=True,
    )
    allocation: Annotated[Literal["even", "widest", "best"], Keyword] = key(
        "even",
        "Which bots get the votes",
        "Votes can go where they are needed most.",
        rare=True,
        when="judging.question=verdict",
        choices={
            "even": "All alike",
            "widest": "Those whose scores are least certain",
            "best": "The leader and its challengers",
        },
    )
    ask: list[Annotated[Literal["confidence", "reason", "moment"], Keyword]] = key(
        [],
        "Also ask",
        "Each makes a verdict take a little longer.",
        when="judging.question!=rating",
        choices={
            "confidence": "How sure they are",
            "reason": "What gave a bot away",
            "moment": "The moment that gave it away",
        },
    )
    reveal: bool = key(
        False, "Tell judges who was who", "After each verdict. Only a practice study may.", rare=True
    )

    @property
    def asks_ratings(self) -> bool:
        return bool(self.instrument or self.rating)

    @model_validator(mode="after")
    def _fits_the_question(self) -> Self:
        if self.rating:
            self.fill(question="rating")
        if self.question == "choice":
            self.mix = self.mix.model_copy()
            self.mix.fill(bot_bot=1.0, bot_person=1.0, person_person=0.0)
        is_choice, is_rating = self.question == "choice", self.question == "rating"
        for wrong, cause in (
            (self.rating and self.instrument, "give either an instrument or [judging.rating], not both"),
            (
                is_rating and not self.asks_ratings,
                'question = "rating" needs an instrument, or [judging.rating]',
            ),
            (self.tie and not is_choice, 'tie is for question = "choice"'),
            (
                is_choice and self.mix.person_person,
                "a choice between two people changes no strength, so mix.person_person must be 0",
            ),
            (not any(dict(self.mix).values()), "mix.bot_bot or mix.bot_person needs a weight above 0"),
            (
                self.question != "verdict" and self.allocation != "even",
                f'allocation goes by humanness scores, which question = "{self.question}" does not give',
            ),
            (
                is_rating and {"reason", "moment"} & set(self.ask),
                "a reason and a moment are asked about a player who was called a bot, which a rating does not say",
            ),
        ):
            if wrong:
                raise ValueError(cause)
        return self
