from django.urls import path

from humanness_site.console import (
    admitting,
    analysis,
    data,
    editing,
    framing,
    jobs,
    overview,
    research,
    review,
    videos,
)

urlpatterns = [
    path("", editing.studies, name="console"),
    path("new/", editing.new, name="new_study"),
    path("bots/<slug:code>/", research.bot, name="bot"),
    path("bots/<slug:code>/replay/", jobs.practice, name="practice"),
    path("jobs/<slug:code>/", jobs.job, name="job"),
    path("jobs/<slug:code>/file", jobs.file, name="job_file"),
    path("s/<slug:slug>/", overview.overview, name="overview"),
    path("s/<slug:slug>/settings/", editing.settings, name="settings"),
    path("s/<slug:slug>/videos/", videos.videos, name="videos"),
    path("s/<slug:slug>/videos/framing/", framing.framing, name="framing"),
    path("s/<slug:slug>/videos/<slug:code>/thumbnail", videos.thumbnail, name="thumbnail"),
    path("s/<slug:slug>/videos/<slug:code>/frame", framing.frame, name="frame"),
    path("s/<slug:slug>/plan/", analysis.plan, name="plan"),
    path("s/<slug:slug>/access/", admitting.admitting, name="access"),
    path("s/<slug:slug>/review/", review.review, name="review"),
    path("s/<slug:slug>/analysis/", analysis.analysis, name="analysis"),
    path("s/<slug:slug>/data/", data.data, name="data"),
    path("s/<slug:slug>/builds/", research.builds, name="builds"),
]
