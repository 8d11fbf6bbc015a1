"""`duel-v1`: a two-player deathmatch in ViZDoom."""
