"""The user model."""
