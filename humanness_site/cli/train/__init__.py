"""`humanness train` and its trainers."""
