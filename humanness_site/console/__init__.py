"""The signed-in pages: an organiser runs a study, and a researcher enters bots."""
