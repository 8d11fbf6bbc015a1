from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from accounts import views
from accounts.forms import SignInForm

urlpatterns = [
    path("", views.account, name="account"),
    path(
        "sign-in/",
        LoginView.as_view(form_class=SignInForm, template_name="accounts/login.html"),
        name="login",
    ),
    path("sign-out/", LogoutView.as_view(), name="logout"),
    path("link/<int:user_id>/<slug:token>/", views.link, name="link"),
    path("password/", views.password, name="password"),
    path("recovery-code/", views.recovery_code, name="recovery_code"),
    path("reset/", views.reset, name="reset"),
    path("reset/mail/", views.reset_by_mail, name="reset_by_mail"),
]
