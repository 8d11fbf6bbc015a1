"""Stored files. Their names are random, so that none says what it holds."""

from collections.abc import Iterable
from functools import partial

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction

from accounts.codes import new_code


def store(folder: str, suffix: str, content: "File[bytes]") -> str:
    return default_storage.save(f"{folder}/{new_code(26)}{suffix}", content)


def delete_on_commit(names: Iterable[str]) -> None:
    for name in filter(None, names):
        transaction.on_commit(partial(default_storage.delete, name))


def video_url(name: str) -> str:
    return f"/{name}"
