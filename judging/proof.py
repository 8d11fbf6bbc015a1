"""What a verdict carries to show that its sender has fetched the videos. `static/proof.js` computes the same."""

import hashlib
import hmac
from collections.abc import Sequence


def proof_of(code: str, digests: Sequence[str]) -> str:
    """`digests` are the SHA-256 of the ballot's videos, in its order. Its code makes the proof useless for another."""
    return hashlib.sha256(" ".join([code, *digests]).encode()).hexdigest()


def is_proven(given: str, code: str, digests: Sequence[str]) -> bool | None:
    """None if it cannot be told, since a clip has no digest yet."""
    return hmac.compare_digest(given.encode(), proof_of(code, digests).encode()) if all(digests) else None
