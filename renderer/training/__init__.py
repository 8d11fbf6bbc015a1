"""Matches for the trainers of the built-in bots."""
