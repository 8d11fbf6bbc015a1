"""How often each player is taken for a person: shares, their intervals, judge weights and Results."""
