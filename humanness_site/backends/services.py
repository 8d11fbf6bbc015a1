"""The database, the broker and the storage: each in the data folder, or wherever its variable says.

A URL may hold a password, so no message repeats one.
"""

import re
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, parse_qsl, quote, unquote, urlencode, urlsplit

from humanness_site.environment import SiteError, variable

_FORMS = {
    "DATABASE_URL": "postgresql://USER:PASSWORD@HOST:PORT/NAME",
    "BROKER_URL": "redis://:PASSWORD@HOST:PORT/NUMBER, or rediss:// for TLS",
    "STORAGE_URL": "s3://KEY:SECRET@BUCKET/PREFIX?endpoint=https://HOST:PORT&region=REGION",
}
PATIENCE = 5  # seconds to wait for a service to accept a connection
# `urlsplit` cannot take a list of hosts.
_POSTGRESQL = re.compile(
    r"(?i:postgres(?:ql)?)://(?:(?P<who>[^/?#]*)@)?(?P<where>[^/?#@]*(?:/[^/?#@]*)?)(?:\?(?P<query>[^#@]*))?"
)
_TLS_FILES = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile")


def _malformed(
    name: str, advice: str = "In a password or secret, write / as %2F, ? as %3F, # as %23 and % as %25."
) -> SiteError:
    return SiteError(f"HUMANNESS_{name} must look like {_FORMS[name]}. {advice}")


def _require(name: str, modules: tuple[str, ...]) -> None:
    if missing := next((module for module in modules if not find_spec(module)), None):
        raise SiteError(
            f"HUMANNESS_{name} needs the package {missing}. In Humanness's folder, run: pip install '.[server]'"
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
    _require(name, modules)
    return parts


def _libpq_parameters(url: str) -> dict[str, str]:
    """libpq reads the URL, once its parts are escaped as strictly as it needs: it ends a password at the first @."""
    if not (parts := _POSTGRESQL.fullmatch(url)):
        raise _malformed("DATABASE_URL")
    _require("DATABASE_URL", ("psycopg",))
    from psycopg import ProgrammingError
    from psycopg.conninfo import conninfo_to_dict

    user, _, password = map(unquote, (parts["who"] or "").partition(":"))
    pairs = [("user", user), ("password", password), *parse_qsl(parts["query"] or "")]
    try:
        found = conninfo_to_dict(f"postgresql://{parts['where']}?{urlencode(pairs, quote_via=quote)}")
    except ProgrammingError as error:
        if unknown := re.search(r'query parameter: "(\w+)"', str(error)):
            raise _malformed("DATABASE_URL", f"PostgreSQL has no option {unknown[1]}.") from None
        raise _malformed("DATABASE_URL") from None  # its message may quote the URL
    parameters = {key: str(value) for key, value in found.items() if value}
    ports = filter(None, parameters.get("port", "").split(","))
    if not all(re.fullmatch(r"[0-9]{1,5}", port) and 0 < int(port) < 2**16 for port in ports):
        raise _malformed("DATABASE_URL")
    if not parameters.keys() & {"dbname", "service"}:
        raise _malformed("DATABASE_URL", "The database's name is missing.")
    return parameters


def database(folder: Path) -> dict[str, Any]:
    """Django's settings for it. Every process has a fixed set of threads, and each keeps one connection."""
    if not (url := variable("DATABASE_URL")):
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
    parameters = _libpq_parameters(url)
    port = parameters.pop("port", "")
    return {
        "ENGINE": "django.db.backends.postgresql",
        "NAME": parameters.pop("dbname", ""),
        "USER": parameters.pop("user", ""),
        "PASSWORD": parameters.pop("password", ""),
        "HOST": parameters.pop("host", ""),  # like the port, a list with commas if there are several
        "PORT": int(port) if port.isdecimal() else port,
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
            **parameters,
        },
    }


def _redis_tls(options: dict[str, str]) -> dict[str, Any]:
    """By itself, kombu accepts any certificate."""
    # To a client, an optional certificate is a required one.
    if options.pop("ssl_cert_reqs", "required").lower().removeprefix("cert_") not in ("required", "optional"):
        raise _malformed(
            "BROKER_URL",
            "The certificate is always checked, so ssl_cert_reqs must be required. For one that is self-signed, or "
            "from your own authority, add ssl_ca_certs=FILE.",
        )
    checks_name = {"true": True, "false": False}.get(options.pop("ssl_check_hostname", "true").lower())
    if checks_name is None or options.keys() - set(_TLS_FILES):
        known = ", ".join(("ssl_cert_reqs", *_TLS_FILES))
        raise _malformed("BROKER_URL", f"Its options are {known}, and ssl_check_hostname=true or false.")
    for option, file in options.items():
        if not Path(file).is_file():
            raise SiteError(f"the {option} of HUMANNESS_BROKER_URL is {file}, and there is no such file.")
    return {"ssl_cert_reqs": "required", "ssl_check_hostname": checks_name, **options}


def broker(folder: Path) -> dict[str, Any]:
    """Celery's settings for it."""
    if not (parts := _parts("BROKER_URL", ("redis", "rediss"), ("redis",))):
        queue = str(folder / "queue")
        return {
            "broker_url": "filesystem://localhost",
            "broker_transport": "humanness_site.backends.file_queue:Transport",
            "broker_transport_options": {
                "data_folder_in": queue,
                "data_folder_out": queue,
                "control_folder": queue,
                "polling_interval": 0.1,
            },
        }
    options = dict(parse_qsl(parts.query))
    if not parts.hostname or not re.fullmatch(r"(/\d*)?", parts.path):
        raise _malformed("BROKER_URL")
    if options and parts.scheme == "redis":
        raise _malformed("BROKER_URL", "Only rediss:// takes options.")
    settings: dict[str, Any] = {
        "broker_url": parts._replace(query="").geturl(),
        "broker_transport_options": {
            "socket_connect_timeout": PATIENCE,
            "socket_timeout": PATIENCE,
            "socket_keepalive": True,
            "max_retries": 0,  # a sender does not wait: the sweep sends again what was lost
        },
    }
    if parts.scheme == "rediss":
        settings["broker_use_ssl"] = _redis_tls(options)
    return settings


def storage() -> dict[str, Any]:
    """Django's settings for it."""
    if not (parts := _parts("STORAGE_URL", ("s3",), ("storages", "boto3"))):
        return {"BACKEND": "humanness_site.backends.storage.WholeFileStorage"}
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
    return {
        "BACKEND": "humanness_site.backends.bucket.BucketStorage",
        "OPTIONS": {k: v for k, v in settings.items() if v},
    }


def require_broker() -> None:
    if variable("BROKER_URL"):
        from humanness_site.backends.celery import app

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
