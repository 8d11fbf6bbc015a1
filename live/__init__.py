"""People playing: the lobby, trials, the play page and its socket."""
