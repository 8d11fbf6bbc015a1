"""The bots of any game folder."""
