"""Fetches one file from wherever the user's pip would look for it. pip itself would run its build code."""

import ast
import logging
import os
import shutil
import ssl
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import httpx2
from unearth import PackageFinder
from unearth.auth import MultiDomainBasicAuth
from unearth.errors import URLError
from unearth.fetchers import PyPIClient

PATIENCE = 8  # seconds without an answer, so that a machine with no network is soon told so
_SECTIONS = ("global", "download", "install", ":env:")  # each overrides those before it


class NotFetched(Exception):
    """The message is the cause."""


def pip_settings() -> dict[str, str]:
    """pip knows where its files are. Some environments have no pip, and then only its variables count."""
    pip = [sys.executable, "-I", "-m", "pip"] if find_spec("pip") else [shutil.which("pip") or ""]
    listed = subprocess.run([*pip, "config", "list"], capture_output=True, text=True).stdout if pip[0] else ""
    found = {key: value for key, _, value in (line.partition("=") for line in listed.splitlines())}
    settings = {
        key.removeprefix(f"{section}."): str(ast.literal_eval(value))
        for section in _SECTIONS
        for key, value in found.items()
        if key.startswith(f"{section}.")
    }
    variables = {
        name[4:].lower().replace("_", "-"): value for name, value in os.environ.items() if name[:4] == "PIP_"
    }
    return settings | {name: value for name, value in variables.items() if value}


def _sources(settings: dict[str, str]) -> list[tuple[str, str]]:
    """Each as a keyword of PackageFinder, and a place. Those that need no network come first."""
    sources = [("find_links", os.path.expanduser(place)) for place in settings.get("find-links", "").split()]  # noqa: PTH111
    if settings.get("no-index", "").lower() not in ("1", "y", "yes", "t", "true", "on"):
        usual = PackageFinder().sources[0]["url"]
        indexes = [settings.get("index-url", usual), *settings.get("extra-index-url", "").split()]
        sources += [("index_urls", url) for url in indexes]
    return [(kind, place) for kind, place in sources if "://" in place or Path(place).exists()]


def _client(settings: dict[str, str], indexes: list[str]) -> PyPIClient:
    trusted: ssl.SSLContext | bool = True
    if cert := settings.get("cert"):
        trusted = ssl.create_default_context(**{"capath" if Path(cert).is_dir() else "cafile": cert})  # type: ignore[arg-type]
        if own := settings.get("client-cert"):
            trusted.load_cert_chain(own)
    proxy = settings.get("proxy")
    return PyPIClient(
        trusted_hosts=settings.get("trusted-host", "").split(),
        verify=trusted,
        proxy=proxy and (proxy if "://" in proxy else f"http://{proxy}"),
        auth=MultiDomainBasicAuth(prompting=False, index_urls=indexes),
        timeout=PATIENCE,
        follow_redirects=True,
    )


def fetch(package: str, file: str, most_bytes: int) -> bytes:
    """From the first place that has it."""
    logging.getLogger("unearth").setLevel(logging.ERROR)
    settings = pip_settings()
    sources = _sources(settings)
    cause = "pip's package index does not have it"
    if all(kind != "index_urls" for kind, _ in sources):
        cause = "pip is set to use no package index"
    for kind, place in sources:
        try:
            with _client(settings, [place]) as client:
                finder = PackageFinder(client, ignore_compatibility=True, **{kind: [place]})  # type: ignore[arg-type]
                for found in finder.find_all_packages(package, allow_yanked=True):
                    if found.link.filename.replace("-", "_") == file.replace("-", "_"):
                        return _download(client, found.link.normalized, most_bytes)
        except httpx2.HTTPStatusError as error:
            cause = f"pip's package index answered with status {error.response.status_code}"
        except (httpx2.HTTPError, httpx2.InvalidURL, URLError, OSError, ValueError) as error:
            cause = f"pip's package index cannot be reached ({error or type(error).__name__})"
    raise NotFetched(cause)


def _download(client: PyPIClient, url: str, most_bytes: int) -> bytes:
    content = bytearray()
    # Raw, since some servers call a .tar.gz "gzip-encoded", and it would be unpacked on the way.
    with client.get_stream(url, headers={"Accept-Encoding": "identity"}) as response:
        response.raise_for_status()
        for chunk in response.iter_raw():
            content += chunk
            if len(content) > most_bytes:
                break
    return bytes(content)
