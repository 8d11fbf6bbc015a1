"""What recording a clip costs."""
