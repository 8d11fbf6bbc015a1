"""Trainers for the duel's bots. They are handed functions that play matches, and never load an engine."""
