"""Forced choices: which of two is more human? Bradley and Terry's strengths, with clustered intervals."""
