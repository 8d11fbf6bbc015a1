"""Which columns of a wide answer table hold which answers, and the account of how one was read."""
