"""The game contract, the match loop and the games."""
