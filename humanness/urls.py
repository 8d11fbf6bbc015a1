from django.urls import include, path

from humanness.pages import home, journey, results
from judging import views as judging
from live import views as live

study_pages = [
    path("judge/<slug:code>/vote", judging.vote, name="vote"),
    path("judge/<slug:code>/start", judging.start, name="start"),
    path("judge/deal", judging.deal, name="deal"),
    path("judge/", journey.judge, name="judge"),
    path("", journey.front, name="front"),
    path("consent/", journey.consent, name="consent"),
    path("instructions/", journey.instructions, name="instructions"),
    path("debrief/", journey.debrief, name="debrief"),
    path("play/", live.play, name="play"),
    path("play/stop", live.stop, name="stop"),
    path("play/again", live.again, name="again"),
    path("pair/<slug:code>/", journey.pair, name="pair"),
    path("standings/", results.standings, name="standings"),
]

urlpatterns = [
    path("s/<slug:slug>/", include(study_pages)),
    path("", home.home, name="home"),
    path("healthz", home.health),
]
