"""Django's settings. Everything that an operator may change comes from `humanness.environment`."""

import os
from urllib.parse import urlsplit

from humanness import environment

environment.refuse_outside_services()
DATA_FOLDER = environment.data_folder()
SITE_URL = environment.site_url()
SECRET_KEY = environment.secret_key(DATA_FOLDER)
DEBUG = False

ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if SITE_URL:
    _host = urlsplit(SITE_URL).hostname or ""
    ALLOWED_HOSTS.append(f"[{_host}]" if ":" in _host else _host)
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SITE_URL.startswith("https:")
# Browsers share cookies between the ports of one host, so the usual names would clash with other sites there.
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "humanness_session", "humanness_csrf"
CSRF_FAILURE_VIEW = "humanness.pages.errors.stale_form"

INSTALLED_APPS = [
    "humanness",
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
    "humanness.middleware.protective_headers",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "humanness.middleware.limit_uploads",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "humanness.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.i18n", "django.templatetags.static", "judging.formats"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

# Without WAL, immediate transactions and a long timeout, concurrent writes to SQLite fail.
DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_FOLDER / "humanness.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
        },
    }
}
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
    "default": {"BACKEND": "humanness.storage.WholeFileStorage"},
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

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "django.security.DisallowedHost": {"level": "CRITICAL"},
    },
}
