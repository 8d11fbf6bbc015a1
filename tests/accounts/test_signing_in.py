import re

import pytest
from django.test import Client

from accounts.credentials import new_recovery_code, sign_in_path
from accounts.models import ApiKey, Attempt
from tests import making

pytestmark = pytest.mark.django_db
PASSWORD, NEW = (
    "a long enough phrase",
    {"new_password1": "another long phrase", "new_password2": "another long phrase"},
)


def sign_in(password, address="192.0.2.1"):
    return Client(REMOTE_ADDR=address).post("/account/sign-in/", {"username": "ada", "password": password})


def test_sign_in_is_throttled_without_locking_the_owner_out():
    making.user("ada")
    assert all(sign_in(PASSWORD).status_code == 302 for _ in range(12))
    assert all("correct username and password" in sign_in("wrong").text for _ in range(10))
    assert "Too many tries" in sign_in(PASSWORD).text
    assert sign_in(PASSWORD, "192.0.2.2").status_code == 302
    assert "192.0.2" not in str(list(Attempt.objects.values()))


def test_a_link_works_once_and_only_by_its_button(client):
    path = sign_in_path(making.user("ada"))
    assert Client().get(path).status_code == 200
    assert client.post(path).url == "/account/password/"
    assert Client().post(path).status_code == 404
    assert "Keep your recovery code" in client.post("/account/password/", NEW, follow=True).text
    assert "old_password" in client.get("/account/password/").text


def test_a_recovery_code_resets_a_password_once_without_mail(client):
    code = new_recovery_code(making.user("ada"))
    assert "do not go together" in client.post("/account/reset/", {"username": "ada", "code": "x"}).text
    client.post("/account/reset/", {"username": "ada", "code": f" {code.upper()} "})
    client.post("/account/password/", {**NEW, "new_password2": "a slip"})
    later = Client()  # they closed the tab before a password was saved
    assert later.post("/account/reset/", {"username": "ada", "code": code}).url == "/account/password/"
    later.post("/account/password/", NEW)
    assert "do not go together" in Client().post("/account/reset/", {"username": "ada", "code": code}).text
    assert client.get("/account/password/").url.startswith("/account/sign-in/")
    assert sign_in(NEW["new_password1"]).status_code == 302


def test_reset_by_mail(client, settings, mailoutbox):
    settings.SENDS_MAIL = True
    ada = making.user("ada")
    ada.email = "ada@example.org"
    ada.set_unusable_password()  # as `user add` leaves it
    ada.save()
    answers = [client.post("/account/reset/mail/", {"email": to}).url for to in (ada.email, "no@example.org")]
    assert answers[0] == answers[1]
    (mail,) = mailoutbox
    assert client.post(re.search(r"/account/\S+", mail.body)[0]).url == "/account/password/"


def test_a_key_is_stored_as_a_hash_and_can_be_revoked(client):
    client.force_login(making.user("ada"))
    key = client.post("/account/", {"name": "laptop"}, follow=True).context["new_key"]
    assert key not in str([*ApiKey.objects.values(), *client.session.items()])
    assert key not in client.get("/account/").text
    api = Client(headers={"Authorization": f"Bearer {key}"})
    assert api.get("/api/v1/studies").status_code == 200
    making.signed_in(making.user("eve")).post("/account/", {"revoke": ApiKey.objects.get(name="laptop").pk})
    assert api.get("/api/v1/studies").status_code == 200
    assert client.post("/account/", {"revoke": "9" * 5000}).status_code == 200
    client.post("/account/", {"revoke": ApiKey.objects.get(name="laptop").pk})
    assert api.get("/api/v1/studies").status_code == 401


def test_a_new_key_is_not_shown_to_the_next_user_of_the_browser(client):
    client.force_login(making.user("ada"))
    client.post("/account/", {"name": "laptop"})
    client.force_login(making.user("eve"))
    assert "hum_" not in client.get("/account/").text
