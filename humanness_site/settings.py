"""Django's settings. Everything that an operator may change comes from `humanness_site.environment`."""

import os
from urllib.parse import urlsplit

from humanness_site import environment
from humanness_site.backends import services
from humanness_site.upkeep import logs

DATA_FOLDER = environment.data_folder()
SITE_URL = environment.site_url()
SECRET_KEY = environment.secret_key(DATA_FOLDER)
DEBUG = False

ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if SITE_URL:
    _host = urlsplit(SITE_URL).hostname or ""
    ALLOWED_HOSTS.append(f"[{_host}]" if ":" in _host else _host)
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
if SITE_URL.startswith("https:"):  # a proxy in front ends TLS, and says so in X-Forwarded-Proto
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST = urlsplit(SITE_URL).netloc
    SECURE_REDIRECT_EXEMPT = [r"^healthz$", r"^metrics$"]  # asked from behind the proxy
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # These ask to bind every subdomain to HTTPS, and for good, which only the domain's owner may decide.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
# Browsers share cookies between the ports of one host, so the usual names would clash with other sites there.
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "humanness_session", "humanness_csrf"
CSRF_FAILURE_VIEW = "humanness_site.pages.errors.stale_form"

INSTALLED_APPS = [
    "humanness_site",
    "judging",
    "live",
    "clips",
    "surveys",
    "studies",
    "accounts",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "humanness_site.web.middleware.protective_headers",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "humanness_site.web.middleware.limit_uploads",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "humanness_site.web.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "judging.formats",
                "humanness_site.templatetags.confirming",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

DATABASES = {"default": services.database(DATA_FOLDER)}
BROKER = services.broker(DATA_FOLDER)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL, LOGIN_REDIRECT_URL, LOGOUT_REDIRECT_URL = "login", "console", "home"
_mail = environment.mail_settings()
SENDS_MAIL = bool(_mail)
globals().update(_mail)

DATA_UPLOAD_MAX_NUMBER_FILES = 1000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000

MEDIA_ROOT = DATA_FOLDER / "files"
STATIC_URL = "/static/"
STORAGES = {
    "default": services.storage(),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}

LANGUAGE_CODE = "en"
LOCALE_PATHS = [DATA_FOLDER / "locale"]
# Only those that this site has been translated into, or an English page would be marked as another language.
LANGUAGES = [(code, code) for code in sorted({"en", *environment.translations(LOCALE_PATHS[0])})]
TIME_ZONE = "UTC"
USE_TZ = True

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
LIVE_MATCHES = 2 * CORES  # at once; later visitors queue
LIVE_BUILDS = environment.switch("LIVE_BUILDS")
PEER_URL = environment.site_url("PEER_URL")

LOGGING = logs.LOGGING
