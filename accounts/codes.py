"""Random codes for addresses, and hashes of the secrets that we must recognise but not keep."""

import hashlib
import secrets

_ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz"  # nothing that reads as another letter
_LETTERS = _ALPHABET.encode() * 8  # one for each value of a byte, so all are equally likely


def new_code(length: int = 20) -> str:
    return secrets.token_bytes(length).translate(_LETTERS).decode()


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
