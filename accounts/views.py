"""Signing in, getting back in, and one's own keys."""

from datetime import timedelta
from typing import Any, cast

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import PasswordChangeForm, PasswordResetForm, SetPasswordForm
from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render, resolve_url
from django.utils import timezone

from accounts import credentials, handover
from accounts.addresses import site_address
from accounts.forms import KeyForm, RecoveryForm
from accounts.models import User
from accounts.throttle import Limit, network_of

_MAILS = Limit("reset mail", 10, timedelta(hours=1))
_RESETTING, _ONWARD = "may set a password", "after the recovery code"


def signed_in(request: HttpRequest) -> User:
    """The user of a view that requires one."""
    return cast(User, request.user)


def _let_in(request: HttpRequest, user: User) -> HttpResponse:
    login(request, user)
    request.session[_RESETTING] = True
    return redirect("password")


def link(request: HttpRequest, user_id: int, token: str) -> HttpResponse:
    """Only its button spends the link, since mail and chat programs open links by themselves."""
    user = User.objects.filter(pk=user_id, is_active=True).first()
    if not user or not default_token_generator.check_token(user, token):
        return render(request, "accounts/link.html", status=404)
    if request.method == "POST":
        return _let_in(request, user)
    return render(request, "accounts/link.html", {"invited": user})


def reset(request: HttpRequest) -> HttpResponse:
    form = RecoveryForm(request)
    if form.is_valid():
        return _let_in(request, form.cleaned_data["user"])  # the code is spent when a password is saved
    return render(request, "accounts/reset.html", {"form": form, "can_mail": settings.SENDS_MAIL})


def reset_by_mail(request: HttpRequest) -> HttpResponse:
    form = PasswordResetForm(request.POST or None)
    if not settings.SENDS_MAIL:
        return redirect("reset")
    if form.is_valid():
        address = form.cleaned_data["email"]
        if _MAILS.take(network_of(request)) and _MAILS.take(address.casefold()):
            # Not the form's own list, which leaves out those who have yet to choose a password.
            for user in User.objects.filter(email__iexact=address, is_active=True):
                url = site_address(request) + credentials.sign_in_path(user)
                form.send_mail(
                    "accounts/mail_subject.txt",
                    "accounts/mail.txt",
                    {"url": url, "user": user},
                    None,
                    user.email,
                )
        messages.success(request, "If an account has that address, a link is on its way to it.")
        return redirect("login")
    return render(
        request, "accounts/form.html", {"form": form, "heading": "Reset by mail", "button": "Send a link"}
    )


@login_required
def password(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    asks_old = user.has_usable_password() and not request.session.get(_RESETTING)
    form = (PasswordChangeForm if asks_old else SetPasswordForm)(user, request.POST or None)
    if form.is_valid():
        with transaction.atomic():
            form.save()
            response = show_recovery_code(request, user, "console")
        update_session_auth_hash(request, user)
        request.session.pop(_RESETTING, None)
        return response
    context = {"form": form, "heading": "Choose a password", "button": "Save", "skip": not asks_old}
    return render(request, "accounts/form.html", context)


def show_recovery_code(request: HttpRequest, user: User, onward: str) -> HttpResponse:
    """Make a new one, and send the browser to the page that shows it."""
    request.session[_ONWARD] = resolve_url(onward)
    return handover.send(user, "recovery_code", credentials.new_recovery_code(user))


@login_required
def recovery_code(request: HttpRequest) -> HttpResponse:
    context = {"onward": request.session.get(_ONWARD) or resolve_url("console")}
    return handover.show(request, "accounts/recovery_code.html", context, "code")


@login_required
def account(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    keys = user.keys.filter(revoked_at=None).order_by("pk")
    context: dict[str, Any] = {"form": KeyForm(), "keys": keys}
    if (revoked := request.POST.get("revoke", "")).isdecimal() and len(revoked) < 19:
        keys.filter(pk=revoked).update(revoked_at=timezone.now())
        return redirect("account")
    if request.method == "POST":
        form = KeyForm(request.POST)
        if keys.count() >= credentials.MAX_KEYS:
            form.add_error(None, f"You have {credentials.MAX_KEYS} keys. Revoke one first.")
        if form.is_valid():
            return handover.send(user, "account", credentials.new_key(user, form.cleaned_data["name"]))
        context["form"] = form
    return handover.show(request, "accounts/account.html", context, "new_key")
