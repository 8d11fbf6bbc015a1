"""How each bot plays beside people, without judges."""
