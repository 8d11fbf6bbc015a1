"""How fast games run: alone, live, and in the sandbox."""
