"""Template filters for scores."""

from django import template

from humanness.scoring.choices.document import Ranked
from humanness.scoring.report.text_table import decimal
from humanness.scoring.votes.document import Share

register = template.Library()


@register.filter
def percent(share: float | None) -> str:
    """0.467 as 46.7%. With its full stop in every language, it also places a mark in an SVG."""
    return "–" if share is None else f"{100 * share:.1f}%"


@register.filter
def points(difference: float) -> str:
    """−0.052 as −5.2."""
    return f"{100 * difference:+.1f}".replace("-", "−")


def signed(strength: float) -> str:
    return "+" * (round(strength, 2) > 0) + decimal(strength)


@register.filter
def places(share: Share | Ranked) -> str:
    """A rank as "2", or as "1–3" where the votes leave it open."""
    best, worst = share["rank_low"], share["rank_high"]
    return str(best) if best == worst else f"{best}–{worst}"


@register.filter
def under(cells: list[str], header: list[str]) -> list[tuple[str, str]]:
    """Each cell with the title of its column."""
    return list(zip(header, cells, strict=True))
