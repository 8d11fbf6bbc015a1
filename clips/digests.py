"""The hash of each clip's video, against which `judging.proof` checks a verdict. No page or table may give one out."""

import hashlib
import logging
import random
import time

from django.core.files.storage import default_storage

from clips.models import Clip
from studies.models import Study

log = logging.getLogger(__name__)

_SECONDS_A_TURN = 5  # then the other chores have theirs
_CHOICE = 2000  # clips that workers draw from, so that they part ways
_SECONDS_UNTIL_RETRY = 600
_unreadable: dict[int, float] = {}  # by clip: when to try it again


def digest_of(mp4: bytes) -> str:
    return hashlib.sha256(mp4).hexdigest()


def fill_digests() -> None:
    """For clips that release 0.1.0 stored. Those of a closed study take no more verdicts, and need none."""
    began = time.monotonic()
    running = Study.objects.exclude(state=Study.State.CLOSED)
    lacking = Clip.objects.filter(study__in=running, digest="").exclude(video="")
    resting = [pk for pk, until in _unreadable.items() if until > began]
    found = list(lacking.exclude(pk__in=resting).values_list("pk", "video")[:_CHOICE])
    random.shuffle(found)
    for pk, name in found:
        if time.monotonic() > began + _SECONDS_A_TURN:
            return
        try:
            with default_storage.open(name, "rb") as file:
                lacking.filter(pk=pk, video=name).update(digest=digest_of(file.read()))
        except (FileNotFoundError, PermissionError) as error:
            _unreadable[pk] = began + _SECONDS_UNTIL_RETRY
            log.warning("Could not read %s, so verdicts on it are taken without a proof: %s", name, error)
