from django.urls import include, path, re_path

from humanness_site.api.routes import api, unknown
from humanness_site.console import research
from humanness_site.pages import entry, home, journey, results
from judging import views as judging
from live import views as live

study_pages = [
    path("judge/<slug:code>/vote", judging.vote, name="vote"),
    path("judge/<slug:code>/start", judging.start, name="start"),
    path("judge/deal", judging.deal, name="deal"),
    path("judge/check", judging.check, name="check"),
    path("judge/", journey.judge, name="judge"),
    path("", entry.front, name="front"),
    path("consent/", entry.consent, name="consent"),
    path("decline/", entry.decline, name="decline"),
    path("playback/", entry.playback, name="playback"),
    path("pair/<slug:code>/", entry.pair, name="pair"),
    path("instructions/", journey.instructions, name="instructions"),
    path("debrief/", journey.debrief, name="debrief"),
    path("withdraw/", journey.withdraw, name="withdraw"),
    path("play/", live.play, name="play"),
    path("play/stop", live.stop, name="stop"),
    path("play/again", live.again, name="again"),
    path("join/", research.join, name="join"),
    path("standings/", results.standings, name="standings"),
    path("leaderboard/", results.leaderboard, name="latest"),
    path("leaderboard/<int:number>/", results.leaderboard, name="leaderboard"),
    path("leaderboard/<int:number>/<path:name>", results.leaderboard_file),
    re_path(r"^leaderboard/(?P<name>\D.*)$", results.leaderboard_file),
]

urlpatterns = [
    path("s/<slug:slug>/", include(study_pages)),
    path("", home.home, name="home"),
    path("healthz", home.health),
    path("account/", include("accounts.urls")),
    path("console/", include("humanness_site.console.urls")),
    path("api/v1/", unknown),
    path("api/v1/", api.urls),
    path("api/v1/<path:rest>", unknown),
]
