"""What the site writes to its log: never an address, a panel's id, a token or a password.

Every line is scrubbed as it is written, since most come from libraries, and any exception can quote what it was given.
"""

import ipaddress
import logging
import os
import re
import sys
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from contextvars import ContextVar
from itertools import islice
from typing import Any
from urllib.parse import parse_qsl, unquote

from django.http.cookie import parse_cookie

HIDDEN = "[hidden]"
LONGEST = 30_000  # characters of one message
# The request's ASGI scope.
serving: ContextVar[Mapping[str, Any] | None] = ContextVar("serving", default=None)

_SHORTEST, _MOST = 4, 200  # of a request's values: shorter ones would match everywhere
_PRIVATE_HEADERS = (b"authorization", b"x-csrftoken", b"x-humanness-ticket")
_RULES = [
    (re.compile(pattern, re.ASCII | re.MULTILINE), replacement)
    for pattern, replacement in {
        r"://[^\s/]{0,500}@": f"://{HIDDEN}@",
        r"\?[\w%.\[\]-]{1,100}=[^\s'\"]*": f"?{HIDDEN}",
        r"([Bb]earer |password=|/account/link/|/pair/)[^\s'\"]+": rf"\1{HIDDEN}",
        # PostgreSQL quotes the row, the key or the statement that it refused, over any number of lines.
        r"^(DETAIL|CONTEXT|LINE \d+):.*(\n(?!\n|Traceback ).*)*": rf"\1: {HIDDEN}",
        r"^((?:django\.db|psycopg)\.[\w.]+: (?:invalid|value|malformed)[^\"\n]*)\".*": rf"\1{HIDDEN}",
        r"^((?:ValueError|TypeError|[\w.]*ValidationError): .{0,200}?(?:got|10:|float:) )['\"].*": rf"\1{HIDDEN}",
        r"\binput_value=.{0,200}(?=, input_type=)": f"input_value={HIDDEN}",
        r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(\.[\w-]+)*\.[A-Za-z]{2,}\b": HIDDEN,
        # Our codes and keys, hashes, and Prolific's ids: no word is so long without an i, l, o or u.
        r"(?<![0-9A-Za-z])([0-9a-hjkmnp-tv-z]{16,}|[0-9A-F]{24,})(?![0-9A-Za-z])": HIDDEN,
        r"\b[0-9a-hjkmnp-tv-z]{4}(-[0-9a-hjkmnp-tv-z]{4}){3,}\b": HIDDEN,
    }.items()
]
_IPV6 = re.compile(
    r"(?<![0-9A-Za-z])[0-9A-Fa-f]{0,4}(?::[0-9A-Fa-f]{0,4}){2,8}(?:(?:\.\d{1,3}){3})?", re.ASCII
)
_IPV4 = re.compile(r"(?<![\d.])\d{1,3}(?:\.\d{1,3}){3}(?!\d)", re.ASCII)


def _without_ipv6(found: re.Match[str]) -> str:
    for address in (found[0], found[0].rpartition(":")[0]):  # a port or a colon may follow
        with suppress(ValueError):
            if ipaddress.IPv6Address(address) and len(address) > 3:
                return "[address]" + found[0][len(address) :]
    return found[0]


def _site_secrets() -> Iterator[str]:
    for name, value in os.environ.items():
        if name.startswith("HUMANNESS_") and name.endswith(("_KEY", "_TOKEN")):
            yield value.strip()
        elif name.startswith("HUMANNESS_"):
            for found in re.findall(r"://[^:/]*:([^/]+)@", value) + re.findall(r"password=([^&]+)", value):
                # A password that is the project's name would take the paths out of every traceback.
                yield from {found, unquote(found)} - {"humanness"}


def _request_values() -> Iterator[str]:
    """A panel's id can have any shape, so it is known by where it comes from: the link, and then a cookie."""
    if scope := serving.get():
        yield from (value.strip() for _, value in parse_qsl(scope["query_string"].decode("latin-1")))
        for name, value in scope["headers"]:
            if name in _PRIVATE_HEADERS:
                yield value.decode("latin-1").rpartition(" ")[2]
            elif name == b"cookie":
                for cookie in parse_cookie(value.decode("latin-1")).values():
                    yield from (cookie, *re.findall(r'": "(.*?)"[,}]', cookie))


def _without(values: Iterable[str], text: str) -> str:
    long = sorted({value for value in values if len(value) >= _SHORTEST}, key=len, reverse=True)
    return re.sub("|".join(map(re.escape, long)), HIDDEN, text) if long else text


def without_secrets(text: str) -> str:
    return _without(_site_secrets(), text)


def scrub(text: str) -> str:
    if len(text) > LONGEST:  # at spaces, since half of a secret would no longer be recognised
        half = LONGEST // 2
        text = f"{text[:half].rpartition(' ')[0]} [cut] {text[-half:].partition(' ')[2]}"
    text = _without([*_site_secrets(), *islice(_request_values(), _MOST)], text)
    for pattern, replacement in _RULES:
        text = pattern.sub(replacement, text)
    return _IPV4.sub("[address]", _IPV6.sub(_without_ipv6, text))


class Scrubbing(logging.StreamHandler):
    def format(self, record: logging.LogRecord) -> str:
        return scrub(super().format(record))

    def handleError(self, record: logging.LogRecord) -> None:
        """The usual report would print the record's arguments as they are."""
        with suppress(Exception):
            self.stream.write(
                f"A message from {record.pathname}, line {record.lineno}, could not be logged.\n"
            )


def catch_strays() -> None:
    """Send warnings, and the tracebacks of threads, through the log as well."""

    def ended(fault: Any) -> None:
        if fault.exc_type is not SystemExit:
            trace = (fault.exc_type, fault.exc_value, fault.exc_traceback)
            logging.getLogger(__name__).error("Nothing caught this", exc_info=trace)

    if threading.excepthook is threading.__excepthook__:
        threading.excepthook = sys.unraisablehook = ended
        logging.captureWarnings(True)


LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": f"{__name__}.Scrubbing", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "django.security.DisallowedHost": {"level": "CRITICAL"},
        # Celery gives these handlers of its own, unless they have one.
        "celery.task": {"handlers": ["stderr"], "propagate": False},
        "multiprocessing": {"handlers": ["stderr"], "propagate": False},
    },
}
