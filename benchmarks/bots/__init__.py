"""How well the built-in bots play."""
