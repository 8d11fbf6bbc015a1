"""How players were rated: instruments, the answer table, and its statistics."""
