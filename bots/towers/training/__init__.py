"""`humanness train hrl`."""
