"""Every route, for the study's owner, a member, an outsider and an anonymous visitor."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import get_resolver, resolve

from clips.models import BuildCheck
from humanness_site.workflows.lifecycle import close_study
from judging import standings
from judging.publishing import publish
from live.plans import invite_pair
from tests import making

pytestmark = pytest.mark.django_db
SIGN_IN, AWAY = "sign in", 302
EVERYONE, NOBODY = (200,) * 4, (404,) * 4
SIGNED_IN, OWNER = (200, 200, 200, SIGN_IN), (200, 403, 404, SIGN_IN)
NEEDS_CONSENT = (AWAY,) * 4

# A private study with private standings and one leaderboard. The member is the author of the build.
ROUTES = {
    "GET /": EVERYONE,
    "GET /healthz": EVERYONE,
    "GET /account/": SIGNED_IN,
    "GET /account/password/": SIGNED_IN,
    "GET /account/recovery-code/": SIGNED_IN,
    "GET /account/sign-in/": EVERYONE,
    "POST /account/sign-out/": (AWAY,) * 4,
    "GET /account/link/1/wrong/": NOBODY,
    "GET /account/reset/": EVERYONE,
    "GET /account/reset/mail/": (AWAY,) * 4,
    "GET /console/": SIGNED_IN,
    "GET /console/new/": (200, 403, 200, SIGN_IN),
    "GET /console/bots/{build}/": (200, 200, 404, SIGN_IN),
    "GET /console/bots/{build}/replay/": (404, AWAY, 404, SIGN_IN),
    "GET /console/jobs/{viewer}/file?open": (404, 200, 404, SIGN_IN),
    "GET /console/bots/{builtin}/": (200, 404, 404, SIGN_IN),
    "GET /console/jobs/{export}/": (200, 404, 404, SIGN_IN),
    "POST /console/jobs/{export}/": (AWAY, 404, 404, SIGN_IN),
    "GET /console/jobs/{export}/file": (200, 404, 404, SIGN_IN),
    "GET /console/jobs/{playstyle}/": (200, 200, 404, SIGN_IN),
    "GET /console/s/test/": (200, AWAY, 404, SIGN_IN),
    "GET /console/s/test/?activity": (200, AWAY, 404, SIGN_IN),
    "POST /console/s/test/": (400, AWAY, 404, SIGN_IN),
    "GET /console/s/test/settings/": OWNER,
    "POST /console/s/test/settings/": (400, *OWNER[1:]),
    "GET /console/s/test/plan/": OWNER,
    "GET /console/s/test/videos/": (404, *OWNER[1:]),
    "GET /console/s/films/videos/": OWNER,
    "POST /console/s/films/videos/": (400, *OWNER[1:]),
    "GET /console/s/films/videos/framing/": OWNER,
    "POST /console/s/films/videos/framing/": (AWAY, *OWNER[1:]),
    "GET /console/s/films/videos/{video}/thumbnail": OWNER,
    "GET /console/s/test/videos/{video}/thumbnail": (404, *OWNER[1:]),
    "GET /console/s/films/videos/{video}/frame": OWNER,
    "GET /console/s/test/review/": OWNER,
    "POST /console/s/test/review/": (400, *OWNER[1:]),
    "GET /console/s/test/analysis/": OWNER,
    "GET /console/s/test/access/": OWNER,
    "POST /console/s/test/access/": (400, *OWNER[1:]),
    "GET /console/s/test/data/": OWNER,
    "POST /console/s/test/data/": (400, *OWNER[1:]),
    "GET /console/s/test/builds/": (200, 200, 404, SIGN_IN),
    "POST /console/s/test/builds/": (400, 400, 404, SIGN_IN),
    "GET /s/test/": EVERYONE,
    "GET /s/draft/": (200, 404, 404, 404),
    "GET /s/draft/consent/": (200, 404, 404, 404),
    "GET /s/test/consent/": EVERYONE,
    "GET /s/test/decline/": EVERYONE,
    "GET /s/test/withdraw/": EVERYONE,
    "GET /s/test/playback/": NEEDS_CONSENT,
    "GET /s/test/pair/{pair}/": NEEDS_CONSENT,
    "GET /s/test/instructions/": NEEDS_CONSENT,
    "GET /s/test/debrief/": NEEDS_CONSENT,
    "GET /s/test/judge/": NEEDS_CONSENT,
    "GET /s/test/judge/check": NEEDS_CONSENT,
    "POST /s/test/judge/deal": NEEDS_CONSENT,
    "POST /s/test/judge/x/start": NEEDS_CONSENT,
    "POST /s/test/judge/x/vote": NEEDS_CONSENT,
    "GET /s/test/play/": NEEDS_CONSENT,
    "POST /s/test/play/stop": NEEDS_CONSENT,
    "POST /s/test/play/again": NEEDS_CONSENT,
    "GET /s/test/join/": (AWAY, AWAY, 404, 404),
    "GET /s/test/join/?code={invitation}": (AWAY, AWAY, 200, 200),
    "GET /s/test/standings/": (200, 404, 404, 404),
    "GET /s/test/leaderboard/": EVERYONE,
    "GET /s/test/leaderboard/leaderboard.csv": EVERYONE,
    "GET /s/test/leaderboard/1/": EVERYONE,
    "GET /s/test/leaderboard/1/badges/mine.svg": EVERYONE,
    "GET /s/test/leaderboard/2/": NOBODY,
    "GET /s/draft/leaderboard/": NOBODY,
    "GET /api/v1/": NOBODY,
    "GET /api/v1/nothing": NOBODY,
    "GET /api/v1/openapi.json": EVERYONE,
    "GET /api/v1/studies": EVERYONE,
    "GET /api/v1/studies/test": EVERYONE,
    "GET /api/v1/studies/draft": (200, 404, 404, 404),
    "GET /api/v1/studies/test/standings": (200, 404, 404, 404),
    "GET /api/v1/studies/test/leaderboard": EVERYONE,
    "GET /api/v1/studies/test/leaderboards": EVERYONE,
    "GET /api/v1/studies/test/leaderboards/1": EVERYONE,
    "GET /api/v1/studies/test/builds": (200, 200, 404, 401),
    "POST /api/v1/studies/test/builds": (400, 400, 404, 401),
    "DELETE /api/v1/studies/test/builds": (405,) * 4,
    "GET /api/v1/builds/{build}": (404, 200, 404, 401),
    "GET /api/v1/builds/{build}/log": (404, 200, 404, 401),
    "POST /api/v1/studies/test/imports": (400, 403, 404, 401),
    "GET /api/v1/imports/{upload}": (200, 404, 404, 401),
}


@pytest.fixture
def world():
    study = making.study("standings.public = false")
    owner, member = making.user("owner", study, "organiser"), making.user("member", study)
    making.draft(slug="draft").members.create(user=owner, role="organiser")
    films = making.draft(slug="films", game="external")
    for who, role in ((owner, "organiser"), (member, "researcher")):
        films.members.create(user=who, role=role)
    frame = SimpleUploadedFile("frame", b"made up")
    names = {
        "video": films.videos.create(thumbnail=b"made up", frame=frame).code,
        "build": making.build(study, member).code,
        "builtin": study.entrants.get(name="casual").code,
        "pair": invite_pair(study)[0].code,
        "invitation": study.invitation,
        "upload": study.imports.create(user=owner, files={}).code,
        "export": study.console_jobs.create(kind="export", basis="old", state="done", file="results/x").code,
        "playstyle": study.console_jobs.create(kind="playstyle", reader=member).code,
        "viewer": study.console_jobs.create(kind="viewer", reader=member, file="results/x").code,
    }
    BuildCheck.objects.update(journal="replays/x.journal")
    publish(study)
    return study, (owner, member, making.user("outsider", role="organiser"), None), names


def test_who_gets_what(world):
    _, people, names = world
    got = {}
    for route in ROUTES:
        method, path = route.format(**names).split()
        answers = []
        for who in people:
            send = getattr(making.signed_in(who) if who else Client(), method.lower())
            files = {name: SimpleUploadedFile(name, b"?") for name in ("file", "listing", "videos")}
            answer = send(path, files) if method == "POST" else send(path)
            answers.append(SIGN_IN if "/sign-in/" in answer.get("Location", "") else answer.status_code)
            if path.startswith("/api/") and answer.status_code >= 400:
                assert answer.json()["error"].keys() == {"code", "message"}, route
        got[route] = tuple(answers)
    assert got == ROUTES


def test_no_route_is_left_out():
    def routes(patterns, prefix=""):
        for each in patterns:
            route = prefix + str(each.pattern).removeprefix("^")
            yield from routes(each.url_patterns, route) if hasattr(each, "url_patterns") else [route]

    paths = [route.split()[1].partition("?")[0].replace("{", "").replace("}", "") for route in ROUTES]
    assert set(routes(get_resolver().url_patterns)) == {resolve(path).route for path in paths}


def test_only_its_author_reads_a_builds_log(world):
    _, (owner, member, *_), names = world
    page = f"/console/bots/{names['build']}/"
    assert "a private line" in making.signed_in(member).get(page).text
    assert "a private line" not in making.signed_in(owner).get(page).text
    assert making.signed_in(owner).get("/api/v1/studies/test/builds").json() == {"items": [], "count": 0}


def test_judged_clips_open_to_their_author_when_the_study_closes(world):
    study, (_, member, *_), names = world
    good, bad = making.clip(study, "mine", "casual"), making.clip(study, "casual", "mine")
    making.vote(good, "player1").tells.create(position=2, reason="decisions", words="about the other bot")
    for reason in ("aim", "aim", "movement"):
        making.vote(bad, "neither").tells.create(position=2, reason=reason, words="<b>snap</b>", moment=5)
    making.vote(unplayable := making.clip(study, "mine", "casual"), "broken")
    author, page = making.signed_in(member), f"/console/bots/{names['build']}/"
    assert "/videos/" not in author.get(page).text
    close_study(study)
    answer = author.get(page)
    assert [reason[:2] for reason in answer.context["tells"].reasons] == [("aim", 2), ("movement", 1)]
    assert answer.text.index(bad.video_url) < answer.text.index(good.video_url)
    assert answer.text.count('<circle cx="25.0%" cy="50%" r="7"') == 3
    assert "&lt;b&gt;snap" in answer.text
    assert "about the other bot" not in answer.text
    assert unplayable.video_url not in answer.text


def test_an_author_sees_no_rank_or_baseline_while_standings_are_private(world):
    study, (owner, member, *_), names = world
    for _ in range(5):
        making.vote(making.clip(study, "mine", "person"), "both")
    standings.refresh(study)
    for who, shown in ((owner, True), (member, False)):
        page = making.signed_in(who).get(f"/console/bots/{names['build']}/").text
        assert ("100.0%" in page, "rank 1" in page, 'class="band"' in page) == (True, shown, shown)


def test_a_members_votes_are_previews(world):
    study, (_, member, outsider, _), _ = world
    clip = making.clip(study, "mine", "casual")
    browser = making.Judge(study)  # consented before signing in, so it holds an anonymous cookie too
    browser.force_login(member)
    browser.send("consent/", {"agree": "yes", "adult": "yes"})
    browser.vote("player1")
    making.Judge(study, user=outsider).vote("player2")
    assert list(clip.ballots.filter(counts=True).values_list("verdict", flat=True)) == ["player2"]
    assert publish(study).results["crowd"]["votes"] == 1


def test_a_large_upload_needs_an_account_before_it_is_read(client):
    answer = client.post("/account/sign-in/", {"file": SimpleUploadedFile("big", bytes(3_000_000))})
    assert (answer.status_code, "<h1>That upload was not taken" in answer.text) == (401, True)
    answer = client.post("/api/v1/studies/test/builds", {"file": SimpleUploadedFile("big", bytes(3_000_000))})
    assert answer.json()["error"]["code"] == "unauthorized"
