"""The bots of `kitchen-v1`."""
