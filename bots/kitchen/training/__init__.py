"""Learns `clone`, `mimic` and the rhythm of `hesitant`, from recorded play."""
