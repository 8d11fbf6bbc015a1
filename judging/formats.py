"""Template filters for scores."""

from django import template

register = template.Library()


@register.filter
def percent(share: float | None) -> str:
    """0.467 as 46.7%. With its full stop in every language, it also places a mark in an SVG."""
    return "–" if share is None else f"{100 * share:.1f}%"


@register.filter
def points(difference: float) -> str:
    """−0.052 as −5.2."""
    return f"{100 * difference:+.1f}".replace("-", "−")
