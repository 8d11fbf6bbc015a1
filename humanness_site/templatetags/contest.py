"""What pages show of a competition's end."""

from datetime import UTC, datetime
from typing import Any

from django import template
from django.utils.formats import date_format
from django.utils.html import format_html

from clips.admission import unchecked_builds
from clips.models import Job
from humanness_site.workflows.builds import final_of, finalists, opened_final
from humanness_site.workflows.finals import why_no_final
from studies.models import Study

register = template.Library()
register.filter(opened_final)


@register.filter
def local_time(moment: datetime) -> str:
    """In UTC, until `local_time.js` has put it into the reader's zone."""
    utc = moment.astimezone(UTC)
    shown = date_format(utc, "j F Y, H:i")
    return format_html(
        '<time datetime="{}" data-local>{} UTC</time>', utc.isoformat(timespec="seconds"), shown
    )


@register.simple_tag
def contest_of(study: Study) -> dict[str, Any] | None:
    """None for a study that has neither builds nor a deadline."""
    chosen = finalists(study)
    if not (chosen or study.protocol.entries.deadline or study.qualifier_id):
        return None
    unchecked = list(unchecked_builds(study).select_related("build_check")) if not study.is_closed else []
    return {
        "finalists": list(chosen.values()),
        "final": final_of(study),
        "obstacle": why_no_final(study),
        "unchecked": unchecked,
        "has_failed_checks": any(each.build_check.state == Job.State.FAILED for each in unchecked),
    }
