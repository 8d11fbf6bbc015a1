"""The ratings on a ballot, as a judge sends them."""

from collections.abc import Mapping

from humanness.scoring.errors import InputError, quote
from humanness.scoring.questionnaires.instruments import Instrument
from humanness.scoring.questionnaires.responses import validate_answer
from judging.models import Rating


def field_name(position: int, item: str) -> str:
    return f"rating{position}-{item}"


def checked_ratings(
    instrument: Instrument, ballot: int, players: int, posted: Mapping[str, str]
) -> list[Rating]:
    ratings = []
    for position in range(1, players + 1):
        for item in instrument.items_at("match"):
            try:
                cells = validate_answer(item, posted.get(field_name(position, item.id)))
            except InputError as error:
                raise ValueError(f"{quote(item.text, 200)}: {error}") from None
            ratings += [
                Rating(ballot_id=ballot, position=position, item=item.id, value=cell.value) for cell in cells
            ]
    return ratings
