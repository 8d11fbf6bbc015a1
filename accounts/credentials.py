"""API keys, recovery codes and one-time sign-in links. None can be read back from the database."""

import re

from django.contrib.auth.tokens import default_token_generator
from django.http import HttpRequest
from django.urls import reverse
from django.utils.crypto import constant_time_compare

from accounts.codes import digest, new_code
from accounts.models import ApiKey, User

MAX_KEYS = 50


def new_key(user: User, name: str) -> str:
    key = f"hum_{new_code(40)}"
    user.keys.create(name=name, start=key[:10], hash=digest(key))
    return key


def bearer(request: HttpRequest) -> User | None:
    scheme, _, key = request.headers.get("Authorization", "").partition(" ")
    keys = ApiKey.objects.filter(hash=digest(key.strip()), revoked_at=None, user__is_active=True)
    found = keys.select_related("user").first() if scheme.lower() == "bearer" else None
    return found.user if found else None


def in_groups(code: str) -> str:
    return "-".join(re.findall(".{1,4}", code))


def as_typed(code: str) -> str:
    """Forgives case, spaces, dashes, and the letters that codes leave out for looking like digits."""
    return re.sub(r"[\W_]", "", code.lower()).translate(str.maketrans("oil", "011"))


def new_recovery_code(user: User) -> str:
    """It takes the place of any earlier one."""
    code = new_code(24)
    user.recovery_hash = digest(code)
    user.save(update_fields=["recovery_hash"])
    return in_groups(code)


def recovers(user: User, code: str) -> bool:
    return bool(user.recovery_hash) and constant_time_compare(user.recovery_hash, digest(as_typed(code)))


def sign_in_path(user: User) -> str:
    """The token covers the time of the last sign-in, so using the link spends it."""
    return reverse("link", args=[user.pk, default_token_generator.make_token(user)])
