"""A name in a file that a person typed, in which capitals and the spaces around it mean nothing."""

from pydantic import BeforeValidator

Keyword = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
