"""The text of one cell: tidying it, and reading it as a keyword or a number."""

import re
import unicodedata

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u2060\x00\x1a"))
_FORMULA_STARTS = ("=", "+", "-", "@")
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d{1,2})?", re.ASCII)
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_FILE_NAME = re.compile(
    r"\S\.(mp[34g]|m4[av]|mov|mkv|webm|avi|wmv|flv|mpeg|og[gv]|wav|gif|png|jpe?g|webp|svg|csv|tsv|txt|json|xlsx?|"
    r"html?|pdf|zip|log|dem|lmp|rec|rep|replay|3gp|m2ts|m?ts)$",
    re.IGNORECASE,
)
_TRUTHS = dict.fromkeys(("true", "yes", "y", "t"), True) | dict.fromkeys(("false", "no", "n", "f"), False)
_NO_ANSWER = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", ".", "\\n"}


def tidy(text: str) -> str:
    """Drop what a person cannot see, and the apostrophe that `guard` adds."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", text.translate(_INVISIBLE))
        text = text.replace("\xa0", " ").replace("\r\n", "\n")
    text = text.strip()
    if text.startswith("'") and text.lstrip("'").startswith(_FORMULA_STARTS):
        return text[1:]
    return text


def guard(text: str) -> str:
    """Text for a CSV cell, so that a spreadsheet shows it and does not run it: =1+1 becomes '=1+1."""
    if text.lstrip().lstrip("'").startswith(_FORMULA_STARTS) and not _NUMBER.fullmatch(text):
        return "'" + text
    return text


def keyword(text: str) -> str:
    """The form in which headers and keywords are compared: "Player 1 Kind" gives "player1kind"."""
    return _NOT_ALPHANUMERIC.sub("", unicodedata.normalize("NFKC", text).casefold())


def number(text: str) -> float | None:
    """The number in a cell, with a decimal point or comma, or None where it holds anything else."""
    text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-")
    return float(text.replace(",", ".")) if len(text) < 40 and _NUMBER.fullmatch(text) else None


def is_missing(text: str) -> bool:
    """Whether a cell that should hold a number says that there is none. Never ask this of a name."""
    return text.casefold() in _NO_ANSWER


def is_file_name(text: str) -> bool:
    return bool(_FILE_NAME.search(text[-20:]))


def truth(text: str) -> bool | None:
    """Yes or no, as spreadsheets and survey tools write it, or None where a cell holds anything else."""
    if (value := number(text)) is not None:
        return bool(value) if value in (0, 1) else None
    return _TRUTHS.get(text.casefold())
