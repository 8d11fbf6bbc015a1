"""Participants who look alike: finding them, and what an organiser decides about them."""
