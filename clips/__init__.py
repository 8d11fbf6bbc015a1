"""Matches, clips and the jobs that record them."""
