"""What a practice study's front page shows in place of words."""

from pathlib import Path

from django import template
from django.templatetags.static import static

from studies.models import Study

register = template.Library()
# A match between bots that is in no study, so that no judge meets it again on a ballot.
_EXAMPLES = Path(__file__).parents[1] / "static" / "examples"


@register.filter
def example_clip(study: Study) -> str:
    """Its address, if the study has one. A real study shows nothing before consent."""
    protocol, name = study.protocol, f"{study.protocol.game}.mp4"
    is_for_all = not protocol.has_panel and protocol.recruitment.access == "anyone"
    is_shown = protocol.practice and study.is_open and is_for_all and (_EXAMPLES / name).exists()
    return static(f"examples/{name}") if is_shown else ""


@register.filter
def has_recordings(study: Study) -> bool:
    return study.matches.of_recorded_people().exists()
