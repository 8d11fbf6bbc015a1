"""Whether a cost grows faster than its work."""
