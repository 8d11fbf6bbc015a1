"""The bots of `bases-v1`, and the trainer of `genetic`."""
