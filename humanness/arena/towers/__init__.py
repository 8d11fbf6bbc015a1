"""`towers-v1`: the turn-based game of van Ham, "Human-like AI in Strategy Games"."""
