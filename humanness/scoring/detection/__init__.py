"""The machine judge: a classifier that tells stretches of a bot's play from people's, and what it goes by."""
