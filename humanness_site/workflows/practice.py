"""A build's practice match, in the replay viewer."""

from bots.builtin import CONTROL
from humanness.arena.errors import SetupError
from humanness.scoring.errors import InputError
from humanness_site.workflows.detection import practice_moments, verdict_for
from renderer.jobs import Progress
from renderer.viewer.page import viewer_html
from studies.models import Entrant, Member


def practice_viewer(entrant: Entrant, progress: Progress) -> str:
    if not (journal := entrant.build_check.read_journal()):
        raise InputError("This build's practice match was not kept.")
    names = [entrant.name, *[CONTROL] * (len(journal.seats) - 1)]
    moments, notice = [], ""
    if entrant.admitted:
        from humanness.scoring.report.detection import viewer_notice

        blind = entrant.study.role_of(entrant.author) != Member.Role.ORGANISER  # as on the bot's page
        verdict = verdict_for(entrant, progress, blind=blind)
        moments, notice = practice_moments(entrant, verdict), viewer_notice([verdict])
    try:
        return viewer_html(journal, names, moments=moments, notice=notice, progress=progress)
    except SetupError as error:
        raise InputError(f"It cannot be shown: {error}") from error
