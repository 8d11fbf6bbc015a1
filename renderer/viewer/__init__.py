"""The replay viewer: one HTML file that shows a match tick by tick, from its bots' side."""
