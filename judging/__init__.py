"""Ballots, the choice of the next clip, and standings."""
