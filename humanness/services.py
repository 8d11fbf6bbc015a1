"""The database, the broker and the storage: each in the data folder, or wherever its variable says.

A URL may hold a password, so no message repeats one.
"""

import re
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

from humanness.environment import SiteError, variable

_FORMS = {
    "DATABASE_URL": "postgresql://USER:PASSWORD@HOST:PORT/NAME",
    "BROKER_URL": "redis://:PASSWORD@HOST:PORT/NUMBER, or rediss:// for TLS",
    "STORAGE_URL": "s3://KEY:SECRET@BUCKET/PREFIX?endpoint=https://HOST:PORT&region=REGION",
}
PATIENCE = 5  # seconds to wait for a service to accept a connection


def _malformed(name: str) -> SiteError:
    return SiteError(
        f"HUMANNESS_{name} must look like {_FORMS[name]}. "
        "In a password or secret, write / as %2F, ? as %3F, # as %23 and % as %25."
    )


def _parts(name: str, schemes: tuple[str, ...], modules: tuple[str, ...]) -> SplitResult | None:
    if not (url := variable(name)):
        return None
    try:
        parts = urlsplit(url)
        # An @ after the host means that a character of the password has ended the host early.
        sound = parts.scheme in schemes and parts.port != 0 and "@" not in parts.path + parts.query
    except ValueError:
        sound = False
    if not sound or "#" in url:
        raise _malformed(name)
    if missing := next((module for module in modules if not find_spec(module)), None):
        raise SiteError(
            f"HUMANNESS_{name} needs the package {missing}. In Humanness's folder, run: pip install '.[server]'"
        )
    return parts


def database(folder: Path) -> dict[str, Any]:
    """Django's settings for it. Every process has a fixed set of threads, and each keeps one connection."""
    if not (parts := _parts("DATABASE_URL", ("postgresql", "postgres"), ("psycopg",))):
        # Without WAL, immediate transactions and a long timeout, concurrent writes to SQLite fail.
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": folder / "humanness.sqlite3",
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
                "transaction_mode": "IMMEDIATE",
                "timeout": 20,
            },
        }
    if not re.fullmatch(r"/[^/]+", parts.path):
        raise _malformed("DATABASE_URL")
    return {
        "ENGINE": "django.db.backends.postgresql",
        "NAME": unquote(parts.path[1:]),
        "USER": unquote(parts.username or ""),
        "PASSWORD": unquote(parts.password or ""),
        "HOST": unquote(parts.hostname or ""),
        "PORT": parts.port or "",
        "CONN_MAX_AGE": None,
        "CONN_HEALTH_CHECKS": True,  # or a restart of the server would fail one request in each thread
        "OPTIONS": {
            "application_name": "humanness",
            "connect_timeout": PATIENCE,
            # A server that vanishes without closing its connections is given up within half a minute.
            "keepalives_idle": 10,
            "keepalives_interval": 5,
            "keepalives_count": 3,
            "tcp_user_timeout": 25_000,
            **dict(parse_qsl(parts.query)),
        },
    }


def broker(folder: Path) -> dict[str, Any]:
    """Celery's settings for it."""
    if not (parts := _parts("BROKER_URL", ("redis", "rediss"), ("redis",))):
        queue = str(folder / "queue")
        return {
            "broker_url": "filesystem://localhost",
            "broker_transport": "humanness.file_queue:Transport",
            "broker_transport_options": {
                "data_folder_in": queue,
                "data_folder_out": queue,
                "control_folder": queue,
                "polling_interval": 0.1,
            },
        }
    options = dict(parse_qsl(parts.query))
    known = {"ssl_ca_certs"} if parts.scheme == "rediss" else set()
    if not parts.hostname or not re.fullmatch(r"(/\d*)?", parts.path) or set(options) - known:
        raise _malformed("BROKER_URL")
    settings: dict[str, Any] = {
        "broker_url": parts._replace(query="").geturl(),
        "broker_transport_options": {
            "socket_connect_timeout": PATIENCE,
            "socket_timeout": PATIENCE,
            "socket_keepalive": True,
            "max_retries": 0,  # a sender does not wait: the sweep sends again what was lost
        },
    }
    if parts.scheme == "rediss":  # by itself, kombu accepts any certificate
        settings["broker_use_ssl"] = {"ssl_cert_reqs": "required", "ssl_check_hostname": True, **options}
    return settings


def storage() -> dict[str, Any]:
    """Django's settings for it."""
    if not (parts := _parts("STORAGE_URL", ("s3",), ("storages", "boto3"))):
        return {"BACKEND": "humanness.storage.WholeFileStorage"}
    options = dict(parse_qsl(parts.query))
    if (
        not re.fullmatch(r"[\w.-]+", parts.hostname or "", re.ASCII)
        or parts.port
        or bool(parts.username) != bool(parts.password)
        or set(options) - {"endpoint", "region"}
        or not re.fullmatch(r"https?://[^\s@]+", options.get("endpoint", "https://default"))
        or not re.fullmatch(r"[a-zA-Z0-9-]+", options.get("region", "default"))
    ):
        raise _malformed("STORAGE_URL")
    settings = {
        "bucket_name": parts.hostname,
        "location": unquote(parts.path).strip("/"),
        "access_key": unquote(parts.username or ""),
        "secret_key": unquote(parts.password or ""),
        "endpoint_url": options.get("endpoint"),
        "region_name": options.get("region"),
    }
    return {"BACKEND": "humanness.bucket.BucketStorage", "OPTIONS": {k: v for k, v in settings.items() if v}}


def require_broker() -> None:
    if variable("BROKER_URL"):
        from humanness.celery import app

        try:
            with app.connection_for_write() as connection:
                connection.ensure_connection(max_retries=0)
        except Exception as error:
            raise SiteError(f"cannot use the broker that HUMANNESS_BROKER_URL names: {error}") from error


def require_storage() -> None:
    if variable("STORAGE_URL"):
        from django.core.files.storage import default_storage

        try:
            default_storage.probe()  # type: ignore[attr-defined]
        except OSError as error:
            raise SiteError(f"cannot use the bucket that HUMANNESS_STORAGE_URL names: {error}") from error
