"""`bases-v1`: the real-time strategy game of Olofsson and Andersson."""
