"""The child's side of a live match."""
