"""The bot protocol and the built-in bots."""
