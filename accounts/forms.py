from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, UserCreationForm
from django.http import HttpRequest

from accounts.credentials import recovers
from accounts.models import User
from accounts.throttle import Limit, network_of

_WINDOW = timedelta(minutes=15)
# The tight limit is on a name from one address, so that a stranger cannot lock its owner out.
_FAILURES = (
    Limit("name and address", 10, _WINDOW),
    Limit("name", 200, _WINDOW),
    Limit("address", 200, _WINDOW),
)


@contextmanager
def throttled(request: HttpRequest, name: str) -> Iterator[None]:
    """Counts a try before it is made, so that tries at once cannot pass the limit, and forgets one that works."""
    name, network = name.casefold(), network_of(request)
    limits = list(zip(_FAILURES, (f"{name} {network}", name, network), strict=True))
    if not all(limit.take(who) for limit, who in limits):
        raise forms.ValidationError("Too many tries. Wait 15 minutes, then try again.")
    yield
    for limit, who in limits:
        limit.give_back(who)


class SignInForm(AuthenticationForm):
    def clean(self) -> dict[str, Any]:
        assert self.request
        with throttled(self.request, self.cleaned_data.get("username", "")):
            if self.errors:
                raise self.get_invalid_login_error()
            return super().clean()


class SignUpForm(UserCreationForm):
    class Meta:
        model = User
        fields = ("username", "email")
        help_texts = {"email": "Optional. It is used only to reset your password."}


class RecoveryForm(forms.Form):
    username = forms.CharField(max_length=150)
    code = forms.CharField(label="Recovery code", max_length=100)

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.POST or None)
        self._request = request

    def clean(self) -> dict[str, Any]:
        name = self.cleaned_data.get("username", "")
        with throttled(self._request, name):
            user = User.objects.filter(username=name, is_active=True).first()
            if not user or not recovers(user, self.cleaned_data.get("code", "")):
                raise forms.ValidationError("That name and code do not go together.")
        return {"user": user}


class KeyForm(forms.Form):
    name = forms.CharField(max_length=100, label="What the key is for")
