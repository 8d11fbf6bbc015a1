"""Reads the `HUMANNESS_*` variables, and prepares the data folder."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote, urlsplit

from platformdirs import user_data_path


class SiteError(Exception):
    """The site cannot start as it is configured."""


def variable(name: str) -> str:
    return os.environ.get(f"HUMANNESS_{name}", "").strip()


def data_folder() -> Path:
    folder = Path(variable("DATA") or user_data_path("humanness")).expanduser().absolute()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise SiteError(
            f"cannot write to the data folder {folder}: {error.strerror}. Set HUMANNESS_DATA to another."
        ) from error
    return folder


def secret_key(folder: Path) -> str:
    if key := variable("SECRET_KEY"):
        return key
    if variable("DATABASE_URL") and variable("STORAGE_URL"):
        raise SiteError(
            "set HUMANNESS_SECRET_KEY, to the same value for every process: a site whose database and files are "
            "elsewhere cannot keep its key in one machine's data folder. To make one: openssl rand -hex 32"
        )
    path = folder / "secret"
    if not path.exists():
        # Linked into place, so that processes which start together all read the same, whole key.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(48))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text().strip()


def switch(name: str) -> bool:
    """On unless it is turned off. A word that could mean either is refused."""
    word = variable(name).lower()
    if word not in ("", "yes", "true", "1", "no", "false", "0"):
        raise SiteError(f"HUMANNESS_{name} must be yes or no, not {word!r}.")
    return word not in ("no", "false", "0")


def site_url(name: str = "URL") -> str:
    """An address of the site, or "" if none is given."""
    url = variable(name).rstrip("/")
    try:
        parts = urlsplit(url)
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not parts.path
    except ValueError:
        sound = False
    if url and not sound:
        raise SiteError(f"HUMANNESS_{name} must look like https://example.org, without a path, not {url!r}.")
    return url


def mail_settings() -> dict[str, object]:
    """Django's settings for `smtp://USER:PASSWORD@HOST:587/FROM_ADDRESS`, or smtps://. Empty without mail."""
    if not (url := variable("MAIL_URL")):
        return {}
    try:
        parts = urlsplit(url)
        if parts.scheme not in ("smtp", "smtps") or not parts.hostname or "@" not in unquote(parts.path):
            raise ValueError
        port = parts.port or (465 if parts.scheme == "smtps" else 587)
    except ValueError:
        raise SiteError(
            "HUMANNESS_MAIL_URL must look like smtp://USER:PASSWORD@HOST:587/FROM_ADDRESS."
        ) from None
    return {
        "EMAIL_BACKEND": "humanness_site.backends.mail.Backend",
        "EMAIL_HOST": parts.hostname,
        "EMAIL_PORT": port,
        "EMAIL_HOST_USER": unquote(parts.username or ""),
        "EMAIL_HOST_PASSWORD": unquote(parts.password or ""),
        "EMAIL_USE_SSL": parts.scheme == "smtps",
        "EMAIL_USE_TLS": parts.scheme == "smtp" and bool(parts.password),
        "EMAIL_TIMEOUT": 20,
        "DEFAULT_FROM_EMAIL": unquote(parts.path[1:]),
    }


def translations(folder: Path) -> list[str]:
    return [path.parts[-3].lower().replace("_", "-") for path in folder.glob("*/LC_MESSAGES/django.mo")]
