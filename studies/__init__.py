"""Studies, their entrants, participants and consent."""
