import pytest

from humanness_site import environment


@pytest.mark.parametrize(
    ("name", "value", "read"),
    [
        ("URL", "example.org", environment.site_url),
        ("URL", "https://example.org/path", environment.site_url),
        ("MAIL_URL", "smtp://example.org", environment.mail_settings),
        ("PEER_URL", "web:8000", lambda: environment.site_url("PEER_URL")),
        ("LIVE_BUILDS", "never", lambda: environment.switch("LIVE_BUILDS")),
    ],
)
def test_a_setting_that_cannot_work_is_named(monkeypatch, name, value, read):
    monkeypatch.setenv(f"HUMANNESS_{name}", value)
    with pytest.raises(environment.SiteError, match=f"HUMANNESS_{name}"):
        read()


@pytest.mark.parametrize(("word", "on"), [("", True), ("yes", True), (" No ", False), ("0", False)])
def test_a_switch_is_on_unless_turned_off(monkeypatch, word, on):
    monkeypatch.setenv("HUMANNESS_LIVE_BUILDS", word)
    assert environment.switch("LIVE_BUILDS") is on


def test_mail_settings(monkeypatch):
    monkeypatch.setenv("HUMANNESS_MAIL_URL", "smtp://me:p%40ss@mail.example.org/site@example.org")
    given = environment.mail_settings()
    assert (given["EMAIL_PORT"], given["EMAIL_USE_TLS"], given["EMAIL_HOST_PASSWORD"]) == (587, True, "p@ss")
    assert given["DEFAULT_FROM_EMAIL"] == "site@example.org"
