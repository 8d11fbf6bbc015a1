"""What a vote costs."""
