"""Learns `clone`, and the rhythm of `hesitant`, from recorded play."""
